"""Times plr-train beside scikit-learn in one run."""

import json
import platform
import sys
import tempfile
from pathlib import Path

from .bench import Bench, Run, run, table, writes

REPEATS = 5
MODEL = ["--front-end", "pixels", "--hidden", 64, "--bits", 8]

# These programs run apart, because a child's peak memory starts from its parent's.
LOAD = """
import gzip, pathlib, sys, time, warnings, numpy
def read_idx(path):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    shape = numpy.frombuffer(data, ">u4", count=data[3], offset=4)
    return numpy.frombuffer(data, numpy.uint8, offset=4 + 4 * data[3]).reshape(shape)
def load(part):
    return [read_idx(next(pathlib.Path(sys.argv[1]).glob(f"{part}-{kind}*"))) for kind in ("images", "labels")]
"""

# Only `fit` is timed: loading counts against plr-train alone.
SCIKIT = LOAD + """
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits
training, test = ((X.reshape(len(y), -1).astype("float32") / 255, y) for X, y in map(load, ("train", "t10k")))
with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
    start = time.perf_counter()
    network = MLPClassifier((64,), max_iter=20, random_state=0).fit(*training)
    print(time.perf_counter() - start, network.score(*test))
"""

SUBSET = LOAD + """
pictures, labels = load("train")
numpy.savez(sys.argv[3], X=pictures[: int(sys.argv[2])], y=labels[: int(sys.argv[2])])
"""


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())


def median(runs: list[Run]) -> Run:
    return sorted(runs)[len(runs) // 2]


def compare_threads(command: list[object]) -> tuple[Run, Run]:
    """The median runs on one thread and on two. They take turns, so that a drift hits both."""
    with tempfile.TemporaryDirectory() as scratch:
        models = [Path(scratch, f"{threads}.plr") for threads in (1, 2)]
        pairs = [[run([*command, "--threads", model.stem, "-o", model]) for model in models] for _ in range(REPEATS)]
        if models[0].read_bytes() != models[1].read_bytes():
            sys.exit("one thread and two gave different models")
    return median([pair[0] for pair in pairs]), median([pair[1] for pair in pairs])


@writes("performance.md", "trainer")
def against_scikit_learn(bench: Bench) -> str:
    program, folder = bench.program, bench.data("fashion-mnist")
    pictures = {part: bench.data(f"fashion-mnist/{part}-images*") for part in ("train", "t10k")}
    one, two = compare_threads([program, "train", pictures["train"], "--test", pictures["t10k"], *MODEL, "--json"])
    gain = f"Two threads are {one.seconds / two.seconds:.2f} times as fast as one."

    fits = [run([sys.executable, "-c", SCIKIT, folder]) for _ in range(2)]
    fit = min(Run(float(each.output.split()[0]), each.megabytes, each.output) for each in fits)
    rows = [["scikit-learn's `MLPClassifier`, 64 units, 20 epochs, f32", 1, f"{fit.seconds:.1f} s", "1",
             f"{fit.megabytes:.0f} MB", f"{float(fit.output.split()[1]):.2%}"]]
    with tempfile.TemporaryDirectory() as scratch:

        def subset(count: int) -> Path:
            path = Path(scratch, f"{count}.npz")
            run([sys.executable, "-c", SUBSET, folder, count, path])
            return path

        def record(name: str, threads: int, result: Run) -> Run:
            rows.append([name, threads, f"{result.seconds:.1f} s", f"{result.seconds / fit.seconds:.2f}",
                         f"{result.megabytes:.0f} MB", f"{json.loads(result.output)['accuracy']:.2%}"])
            return result

        def train(name: str, data: object, threads: int, flags: list[object], repeats: int) -> Run:
            command = [program, "train", data, "--test", pictures["t10k"], *flags, "--threads", threads]
            command += ["--json", "-o", Path(scratch, "model.plr")]
            return record(name, threads, median([run(command) for _ in range(repeats)]))

        record("`plr-train`, 784-64-10", 1, one)
        record("`plr-train`, 784-64-10", 2, two)
        tenth = train("The same on a tenth of the pictures", subset(6000), 1, MODEL, REPEATS)
        for budget in ("2k", "32k"):
            train(f"`--budget {budget}`", pictures["train"], 2, ["--budget", budget], 1)
        train("`--budget 8k` on 1,000 pictures", subset(1000), 2, ["--budget", "8k"], 1)

    return f"""\
## The trainer

Fashion-MNIST, in one run of `scripts/benchmark trainer` on {processor()}. The times of `plr-train`
include loading, calibration, export and the test; scikit-learn's is its `fit` alone. Short runs are
the median of {REPEATS}.

{table(["Job", "Threads", "Time", "In scikit-learn fits", "Peak memory", "Accuracy"], rows)}

{gain} Ten times the pictures take \
{one.seconds / tenth.seconds:.1f} times the time and {one.megabytes / tenth.megabytes:.1f} times the memory."""
