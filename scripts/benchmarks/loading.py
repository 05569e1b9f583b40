"""Times CSV loading against pandas, and how time and memory grow with the size of a set."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

from .bench import Bench, Run, run, table, writes

ROWS, PIXELS = 60_000, 784
REPEATS = 5

# pandas is timed from inside, so its start and its import do not count.
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
table = pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start)
"""


def load(program: Path, path: Path, rows: int) -> Run:
    cost = run([program, "inspect", "--json", path])
    if json.loads(cost.output)["samples"] != rows:
        sys.exit(f"{path} was not read whole")
    return cost


def load_with_pandas(path: Path) -> Run:
    cost = run([sys.executable, "-c", PANDAS, path])
    return cost._replace(seconds=float(cost.output))


def write_table(fashion: Path, path: Path, rows: int, cells: list[str]) -> None:
    """Fashion-MNIST with a header and the label first. `cells` spells each pixel value."""
    with (
        gzip.open(fashion / "train-images-idx3-ubyte.gz") as pictures,
        gzip.open(fashion / "train-labels-idx1-ubyte.gz") as labels,
        path.open("w") as out,
    ):
        pictures.seek(16)
        out.write(",".join(["label", *(f"pixel{at}" for at in range(PIXELS))]) + "\n")
        for label in labels.read()[8 : 8 + rows]:
            row = [cells[pixel] for pixel in pictures.read(PIXELS)]
            out.write(f"{label},{','.join(row)}\n")


def compare(bench: Bench, folder: Path, name: str, cells: list[str]) -> list[str]:
    program, fashion = bench.program, bench.data("fashion-mnist")
    whole, tenth = folder / "whole.csv", folder / "tenth.csv"
    write_table(fashion, whole, ROWS, cells)
    write_table(fashion, tenth, ROWS // 10, cells)
    # The contestants take turns, so that a busy moment hits them alike.
    rounds = [
        (load(program, whole, ROWS), load(program, tenth, ROWS // 10), load_with_pandas(whole))
        for _ in range(REPEATS)
    ]
    ours, small, theirs = (min(costs[place] for costs in rounds) for place in range(3))
    speed = ours.seconds / theirs.seconds
    growth = ours.seconds / small.seconds, ours.megabytes / small.megabytes
    if speed > 1 or max(growth) > 12:
        sys.exit(f"{name}: {speed:.2f} times the time of pandas; ten times the rows cost {max(growth):.1f} times as much")
    return [name, f"{speed:.2f}", f"{ours.megabytes / theirs.megabytes:.2f}", *(f"{each:.1f}" for each in growth)]


@writes("performance.md", "loading")
def csv(bench: Bench) -> str:
    spellings = {
        "Whole numbers": [str(value) for value in range(256)],
        "Fractions": [str(round(value / 255, 4)) for value in range(256)],
    }
    with tempfile.TemporaryDirectory() as folder:
        rows = [compare(bench, Path(folder), *spelling) for spelling in spellings.items()]
    header = ["Cells", "Time against pandas", "Memory against pandas", "Time against a tenth", "Memory against a tenth"]
    return table(header, rows)
