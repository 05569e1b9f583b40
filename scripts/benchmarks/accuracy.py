"""Accuracy on public sets of pictures, within budgets and without, beside the peers."""

import os
import re
import statistics
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from .bench import ROOT, Bench, Trained, run, table, writes

PAGE = ROOT / "docs/accuracy.md"
MNIST, CLOTHES, USPS, DIGITS = "MNIST", "Fashion-MNIST", "USPS", "UCI digits"
YALE, FEW_FACES, ORL, CIFAR = "Yale B, 32 a person", "Yale B, 10 a person", "ORL, 5 a person", "CIFAR-10"
FACES = (YALE, FEW_FACES, ORL)
BUDGETS = {
    MNIST: [2, 8, 12], CLOTHES: [2, 8, 32], CIFAR: [8, 32], USPS: [2], DIGITS: [4],
    YALE: [32], FEW_FACES: [8, 16], ORL: [32],
}
ROWS = [(name, budget) for name, budgets in BUDGETS.items() for budget in budgets]


class Peer(NamedTuple):
    data: str
    name: str
    kilobytes: float
    percent: float


PEERS = [
    Peer(MNIST, "BitNetMCU 2-bit dense", 1.1, 94.22),
    Peer(MNIST, "BitNetMCU small CNN", 3.2, 98.92),
    Peer(MNIST, "BitNetMCU wide CNN", 11.0, 99.55),
    Peer(MNIST, "BitNetMCU 4-bit dense", 12.3, 99.02),
    Peer(MNIST, "ProtoNN", 63.4, 95.88),
    Peer(MNIST, "Bonsai", 84, 97.01),
    Peer(CLOTHES, "MLP 256-128-100", 1000, 88.33),
    Peer(CIFAR, "MLPerf Tiny's ResNet, by its quality target", 96, 85.0),
    Peer(USPS, "Bonsai", 31.7, 94.37),
    Peer(USPS, "ProtoNN", 63.8, 94.92),
]
PIXELS = "--front-end pixels --hidden 64 --bits 8"
WITHOUT_SEARCH = [
    (CLOTHES, ""),
    (CLOTHES, PIXELS),
    (CLOTHES, f"{PIXELS} --activation sigmoid"),
    (CLOTHES, f"{PIXELS} --solver paper"),
    ("UCI digits as a table", ""),
    (ORL, ""),
]
ABLATIONS = {
    "The defaults: edges, `alm`, 96 units or more, 8 bits": "",
    "Pixels in place of edges": "--front-end pixels",
    "Without the low-rank term": "--alpha 0",
    "One-hot targets in place of relaxed ones": "--targets one-hot",
    "`paper` in place of `alm`": "--solver paper",
    "2-bit weights": "--bits 2",
    "Local contrast in place of edges": "--front-end contrast",
    "Local contrast, without the low-rank term": "--front-end contrast --alpha 0",
    "Local contrast, 26 units, 2 bits": "--front-end contrast --hidden 26 --bits 2",
    "The same, without the low-rank term": "--front-end contrast --hidden 26 --bits 2 --alpha 0",
}


def arguments(bench: Bench, data: str) -> list[object]:
    """What names a set and its protocol on the command line."""
    if data in (YALE, FEW_FACES):
        protocol = ["--shape", "32x32", "--column-major", "--train-per-class", 32 if data == YALE else 10]
        return [bench.data("yaleb/*.mat"), *protocol]
    if data == ORL:
        return [bench.data("orl"), "--train-per-class", 5]
    if data == CIFAR:
        return [bench.data("cifar.npz")]
    if data.startswith(DIGITS):
        shape = ["--shape", "8x8"] if data == DIGITS else []
        return [bench.data("optdigits/*.tra"), "--test", bench.data("optdigits/*.tes"), *shape]
    return bench.idx(data.lower())


def train_each(bench: Bench, jobs: Sequence[Sequence[object]]) -> list[Trained]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda job: bench.train(*job), jobs))


def train_seeds(bench: Bench, data: str, flags: str) -> list[Trained]:
    """Each seed's result, worst first. The face sets are split at random, and get five seeds."""
    seeds = range(5 if data in FACES else bench.seeds)
    results = train_each(bench, [[*arguments(bench, data), *flags.split(), "--seed", seed] for seed in seeds])
    return sorted(results, key=lambda result: result.facts["accuracy"])


def accuracy(results: Sequence[Trained]) -> float:
    """The median of three seeds, or the mean of five."""
    shares: list[float] = [result.facts["accuracy"] for result in results]
    return statistics.mean(shares) if len(shares) == 5 else statistics.median(shares)


def middle(results: Sequence[Trained]) -> Trained:
    return results[len(results) // 2]


def describe(model: dict[str, Any]) -> str:
    grid = "×".join(map(str, [*model["grid"], *filter(None, [model["directions"]])]))
    remarks = {
        " of contrast": model["contrast"] and model["directions"],
        " at two scales": model["scales"] == 2,
        " with colour edges": model["colour_edges"],
        " normalized": model["normalize"],
        " by cell": model["normalize_cells"],
        " with gamma": model["gamma"],
        ", colour counts": model["colour_counts"],
        ", patterns": model["patterns"],
    }
    options = "".join(remark for remark, holds in remarks.items() if holds)
    return f"{model['front_end']} {grid}{options}, r = {model['hidden']}, {model['bits']} bits"


def rows_on_page() -> dict[tuple[str, int], list[str]]:
    """The cells of the table of budgets, as the page has them."""
    lines = re.findall(r"^\| (.+ \| \d+k \| \*\*.+) \|$", PAGE.read_text(), re.MULTILINE)
    return {(cells[0], int(cells[1][:-1])): cells for cells in (line.split(" | ") for line in lines)}


@writes("accuracy.md", "budgets")
def budgets(bench: Bench) -> str:
    """The rows that --rows leaves out stay as they are."""

    def row(data: str, budget: int) -> list[str]:
        results = train_seeds(bench, data, f"--budget {budget}k")
        facts, worst, best = middle(results).facts, results[0].facts, results[-1].facts
        choice = describe(facts["model"]) + "".join(f", {w}" for w in ("jitter", "mirror") if f"--{w}" in facts["flags"])
        spread = f"{worst['accuracy']:.2%} to {best['accuracy']:.2%}" if len(results) > 1 else "one seed"
        return [data, f"{budget}k", f"**{accuracy(results):.2%}**", spread, f"{facts['bytes']:,}", choice]

    header = ["Data", "Budget", "Accuracy", "Seeds", "Bytes", "The middle seed's choice"]
    asked = [key for key in ROWS if f"{key[0]} {key[1]}k".startswith(tuple(bench.rows or [""]))]
    rows = rows_on_page() | {key: row(*key) for key in asked}
    return table(header, (rows[key] for key in ROWS if key in rows))


@writes("accuracy.md", "peers")
def peers(_: Bench) -> str:
    """Also draws the plot, from the page's table of budgets."""
    plot()
    rows = ([peer.data, peer.name, f"{peer.kilobytes:,g} kB", f"{peer.percent}%"] for peer in PEERS)
    return table(["Data", "System", "Size", "Accuracy"], rows)


def plot() -> None:
    from matplotlib import pyplot, ticker

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "plr", "font.size": 9})
    figure, panels = pyplot.subplots(1, 3, figsize=(11, 3.6), layout="constrained")
    for panel, data in zip(panels, (MNIST, CLOTHES, USPS), strict=True):
        ours = [cells for (name, _), cells in rows_on_page().items() if name == data]
        sizes = [int(cells[4].replace(",", "")) / 1024 for cells in ours]
        panel.plot(sizes, [float(cells[2].strip("*%")) for cells in ours], "o-", color="#1f5fbf", label="PLR")
        for peer in (peer for peer in PEERS if peer.data == data):
            point, is_right = (peer.kilobytes, peer.percent), peer.kilobytes > 30
            panel.plot(*point, "s", color="#777777")
            offset, side = ((-6, -3), "right") if is_right else ((6, -3), "left")
            if "small" in peer.name:
                offset, side = (0, -14), "center"
            panel.annotate(peer.name, point, xytext=offset, textcoords="offset points", ha=side)
        panel.set(title=data, xscale="log", xlim=(0.8, 1500 if data == CLOTHES else 200), xlabel="model size, kB")
        panel.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("test accuracy, %")
    panels[1].legend()
    figure.savefig(PAGE.with_suffix(".svg"), metadata={"Date": None, "Creator": None})


@writes("accuracy.md", "verdicts")
def verdicts(bench: Bench) -> str:
    import numpy as np

    random = np.random.default_rng(0)
    levels, strengths = random.uniform(0, 255, (1000, 1, 1)), random.uniform(1, 100, (1000, 1, 1))
    junk = {
        "flat": np.arange(256).reshape(-1, 1, 1) * np.ones((28, 28)),
        "uniform": random.integers(0, 256, (1000, 28, 28)),
        "gaussian": np.clip(levels + strengths * random.standard_normal((1000, 28, 28)), 0, 255),
    }
    for kind, frames in junk.items():
        np.save(bench.kept / f"{kind}.npy", frames.astype(np.uint8))

    def figures(data: str, model: Path) -> list[float]:
        answers = [bench.lines("predict", model, bench.kept / f"{kind}.npy") for kind in junk]
        missed = [statistics.mean(answer["novelty"] < 255 for answer in kind) for kind in answers]
        real = arguments(bench, data)[2]
        rejected = statistics.mean(answer["novelty"] == 255 for answer in bench.lines("predict", model, real))
        return [*missed, rejected, bench.json("eval", model, real)["calibration_error"]]

    def row(data: str) -> list[str]:
        results = train_seeds(bench, data, "--budget 8k")
        *missed, rejected, error = np.max([figures(data, result.model) for result in results], axis=0)
        return [data, *(f"{1 - share:.1%}" for share in missed), f"{rejected:.2%}", f"{error:.3f}"]

    header = ["Data", "Flat frames", "Uniform noise", "Gaussian noise", "Real test pictures", "Calibration error"]
    return table(header, map(row, (MNIST, CLOTHES)))


def split_faces(bench: Bench, seed: int) -> list[object]:
    """Writes a split of Yale B with 10 pictures a person, so that scikit-learn can share it."""
    import numpy as np
    from scipy.io import loadmat

    faces, random = loadmat(str(bench.data("yaleb/*.mat"))), np.random.default_rng(seed)
    pictures, labels = faces["fea"].reshape(-1, 32, 32).transpose(0, 2, 1).astype(np.uint8), faces["gnd"].ravel()
    is_training = np.zeros(len(labels), bool)
    for person in np.unique(labels):
        is_training[random.choice(np.flatnonzero(labels == person), 10, replace=False)] = True
    paths = [bench.kept / f"faces-{seed}-{part}.npz" for part in ("train", "test")]
    for path, chosen in zip(paths, (is_training, ~is_training), strict=True):
        np.savez(path, X=pictures[chosen], y=labels[chosen])
    return [paths[0], "--test", paths[1]]


def scikit_accuracy(bench: Bench, data: list[object], result: Trained) -> float:
    import numpy as np
    from sklearn.neural_network import MLPClassifier

    def features_and_labels(path: object) -> tuple[Any, list[str]]:
        features = np.array([line["features"] for line in bench.lines("predict", result.model, path, "--features")], np.float32)
        rows = run([bench.program, "inspect", "--csv", path]).output.splitlines()
        return features, [row.partition(",")[0] for row in rows]

    (train, labels), (test, truths) = (features_and_labels(data[at]) for at in (0, 2))
    mean, epochs = train.mean(axis=0), 20 if len(labels) > 10_000 else 500
    scale = 0.3 / (train - mean).std()
    network = MLPClassifier((result.facts["model"]["hidden"],), max_iter=epochs, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return float(network.fit((train - mean) * scale, labels).score((test - mean) * scale, truths))


def on_edges(flags: str) -> list[str]:
    """Without a front end, `train` might choose another one for each row."""
    return (flags if "--front-end" in flags else f"--front-end edges {flags}").split()


@writes("accuracy.md", "ablation")
def ablation(bench: Bench) -> str:
    columns = [[arguments(bench, CLOTHES)], [split_faces(bench, seed) for seed in range(3)]]

    def cell(column: list[list[object]], flags: str) -> str:
        facts = [result.facts for result in train_each(bench, [[*data, *on_edges(flags)] for data in column])]
        return f"{statistics.mean(one['accuracy'] for one in facts):.2%} at {facts[0]['bytes'] / 1024:.0f} kB"

    def scikit_cell(column: list[list[object]]) -> str:
        shares = (scikit_accuracy(bench, data, bench.train(*data, *on_edges(""))) for data in column)
        return f"{statistics.mean(shares):.2%}"

    rows = [[name, *(cell(column, flags) for column in columns)] for name, flags in ABLATIONS.items()]
    rows.append(["scikit-learn's MLP, as wide, on the same edges, in floats", *map(scikit_cell, columns)])
    return table(["Model", CLOTHES, FEW_FACES], rows)


@writes("accuracy.md", "defaults")
def defaults(bench: Bench) -> str:
    def row(data: str, flags: str) -> list[str]:
        results = train_seeds(bench, data, flags)
        in_floats = statistics.mean(result.facts["float_accuracy"] for result in results)
        size = middle(results).facts["bytes"]
        return [data, f"`{flags}`" if flags else "none", f"{accuracy(results):.2%}", f"{in_floats:.2%}", f"{size:,}"]

    return table(["Data", "Flags", "Accuracy", "Float model", "Bytes"], (row(*job) for job in WITHOUT_SEARCH))
