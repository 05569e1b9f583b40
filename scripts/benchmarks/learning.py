"""What `plr-train adapt`, and so the device's learner, gains on drifting gas sensors and on new faces."""

import random
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from .bench import Bench, table, writes

# No constant was chosen on these draws. Each trains a model of its own, with the draw as its seed.
GAS_DRAWS = range(200, 230)
FACE_DRAWS = range(5)
BATCHES = (6, 8, 9)
SHOWN = 5
Evaluations = Sequence[dict[str, Any]]


def row(name: str, before: Evaluations, after: Evaluations, floor: float = 0) -> list[str]:
    accuracy, unsure, error = (mean(each[key] for each in after) for key in ("accuracy", "unsure", "calibration_error"))
    if accuracy < floor:
        sys.exit(f"{name}: {accuracy:.1%} is below the floor of {floor:.0%}")
    at_first = f"{mean(each['accuracy'] for each in before):.1%}" if before else ""
    return [name, at_first, f"{accuracy:.1%}", f"{unsure:.1%}", f"{error:.3f}"]


def drift(bench: Bench, work: Path) -> list[list[str]]:
    gas, shown, rest, adapted = bench.data("gas"), work / "shown.dat", work / "rest.dat", work / "adapted.plr"
    before: dict[int, list[dict[str, Any]]] = {batch: [] for batch in BATCHES}
    after: dict[int, list[dict[str, Any]]] = {batch: [] for batch in BATCHES}
    for draw in GAS_DRAWS:
        flags = ["--hidden", 32, "--seed", draw, "--adaptable", "--holdout", 0]
        factory = bench.train(gas / "batch1.dat", gas / "batch2.dat", *flags).model
        for batch in BATCHES:
            lines = (gas / f"batch{batch}.dat").read_text().splitlines(keepends=True)
            classes: dict[str, list[str]] = {}
            for line in random.Random(draw).sample(lines, len(lines)):
                classes.setdefault(line.split()[0].split(";")[0], []).append(line)
            shown.write_text("".join(line for rows in classes.values() for line in rows[:SHOWN]))
            rest.write_text("".join(line for rows in classes.values() for line in rows[SHOWN:]))
            bench.json("adapt", factory, shown, "-o", adapted)
            before[batch].append(bench.json("eval", factory, rest))
            after[batch].append(bench.json("eval", adapted, rest))
    all_before, all_after = ([each for batch in BATCHES for each in results[batch]] for results in (before, after))
    rows = [row(f"Gas sensors, batch {batch}", before[batch], after[batch]) for batch in BATCHES]
    return [*rows, row("Gas sensors, mean", all_before, all_after, floor=0.91)]


def new_people(bench: Bench, work: Path, flags: str) -> list[list[str]]:
    orl, new, old = bench.data("orl"), [], []
    for draw in FACE_DRAWS:
        faces, chance = Path(tempfile.mkdtemp(dir=work)), random.Random(draw)
        for place, person in enumerate(chance.sample(range(1, 41), 40)):
            for rank, picture in enumerate(chance.sample(range(1, 11), 10)):
                part = ("new" if place < 5 else "old") + ("-shown" if rank < SHOWN else "-rest")
                (faces / part / f"s{person}").mkdir(parents=True, exist_ok=True)
                shutil.copy(orl / f"s{person}" / f"{picture}.pgm", faces / part / f"s{person}")
        factory, adapted = work / "factory.plr", work / "adapted.plr"
        bench.json("train", faces / "old-shown", *flags.split(), "--adaptable", "--holdout", 0, "-o", factory)
        bench.json("adapt", factory, faces / "new-shown", "-o", adapted)
        new.append(bench.json("eval", adapted, faces / "new-rest"))
        old.append(bench.json("eval", adapted, faces / "old-rest"))
    name = f"Faces with `{flags}`" if flags else "Faces"
    return [row(f"{name}, the 5 new people", [], new, floor=0.80), row(f"{name}, the first 35", [], old, floor=0.96)]


@writes("learning.md", "adapting")
def adapting(bench: Bench) -> str:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        rows = [*drift(bench, work), *new_people(bench, work, ""), *new_people(bench, work, "--hidden 64")]
    return table(["Case", "Before", "After", "Unsure", "Error"], rows)
