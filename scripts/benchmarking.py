"""What the benchmark scripts share."""

import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
FASHION = Path("/usr/share/datasets/fashion-mnist")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(command: Sequence[object]) -> Run:
    """The wall time, the peak memory and the output of a command that must succeed."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        child = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=messages, text=True)
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            messages.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{messages.read().decode()[-1000:]}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def release_build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked", "-p", "plr-train"], cwd=ROOT, check=True)
    return ROOT / "target/release/plr-train"


def read_idx(path: Path) -> NDArray[np.uint8]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    shape = np.frombuffer(data, ">u4", count=data[3], offset=4)
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(shape)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def rewrite(page: Path, section: str, text: str) -> None:
    """Replaces what stands between `<!-- section -->` and `<!-- /section -->`."""
    pattern = re.compile(f"(?<=<!-- {section} -->\n).*?(?=<!-- /{section} -->)", re.DOTALL)
    new, count = pattern.subn(lambda _: text + "\n", page.read_text())
    if count != 1:
        sys.exit(f"{page} has no section {section}")
    draft = page.with_suffix(".draft")
    draft.write_text(new)
    draft.replace(page)
