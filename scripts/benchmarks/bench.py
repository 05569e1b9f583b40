"""What a benchmark is given, and how it says which tables it writes.

Import numpy and other packages inside the functions that use them, so that a benchmark runs
without the packages of the others.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

ROOT = Path(__file__).resolve().parents[2]
# Where Debian's dataset-fashion-mnist lies.
SYSTEM_DATA = Path("/usr/share/datasets")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Trained(NamedTuple):
    model: Path
    facts: dict[str, Any]
    seconds: float
    megabytes: float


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


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


@dataclass
class Bench:
    data_folders: list[Path]
    given_program: Path | None
    rows: list[str]
    seeds: int

    @cached_property
    def program(self) -> Path:
        if self.given_program:
            return self.given_program.resolve()
        subprocess.run(["cargo", "build", "--release", "--locked", "-p", "plr-train"], cwd=ROOT, check=True)
        return ROOT / "target/release/plr-train"

    @cached_property
    def kept(self) -> Path:
        """A folder for this build's results, so that an interrupted run goes on where it stopped."""
        with self.program.open("rb") as program:
            folder = ROOT / "target/benchmark" / hashlib.file_digest(program, "sha256").hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def data(self, pattern: str) -> Path:
        """The first file or folder that matches `pattern` in a folder of data sets."""
        found = (path for folder in [*self.data_folders, SYSTEM_DATA] for path in sorted(folder.glob(pattern)))
        return next(found, None) or sys.exit(f"no folder of --data has {pattern}; see docs/accuracy.md")

    def idx(self, name: str) -> list[object]:
        """The arguments that train and test on a set of IDX files."""
        return [self.data(f"{name}/train-images*"), "--test", self.data(f"{name}/t[1e]*-images*")]

    def lines(self, *arguments: object) -> list[Any]:
        """Each object that plr-train prints with --json."""
        return [json.loads(line) for line in run([self.program, *arguments, "--json"]).output.splitlines()]

    def json(self, *arguments: object) -> Any:
        return json.loads(run([self.program, *arguments, "--json"]).output)

    def train(self, *arguments: object, threads: int = 1) -> Trained:
        """Trains once for each build and set of arguments. So the data at a path must not change."""
        words = [str(word) for word in (*arguments, "--threads", threads)]
        model = self.kept / f"{hashlib.sha256(' '.join(words).encode()).hexdigest()[:16]}.plr"
        record = model.with_suffix(".json")
        if not record.exists():
            record.write_text(json.dumps(run([self.program, "train", *words, "--json", "-o", model])))
        seconds, megabytes, output = json.loads(record.read_text())
        print(f"train {' '.join(words)}: {seconds:.0f} s", file=sys.stderr)
        return Trained(model, json.loads(output), seconds, megabytes)


class Benchmark(NamedTuple):
    name: str
    page: Path
    sections: tuple[str, ...]
    measure: Callable[[Bench], str | list[str]]

    def is_named(self, name: str) -> bool:
        return name in (self.name, self.name.partition(".")[0])


BENCHMARKS: list[Benchmark] = []
Measure = TypeVar("Measure", bound=Callable[[Bench], str | list[str]])


def writes(page: str, *sections: str) -> Callable[[Measure], Measure]:
    """Marks a benchmark, which returns the text of each of these sections of a page in docs/."""

    def register(measure: Measure) -> Measure:
        name = f"{measure.__module__.rpartition('.')[2]}.{measure.__name__}"
        BENCHMARKS.append(Benchmark(name, ROOT / "docs" / page, sections, measure))
        return measure

    return register
