"""How well novelty catches strangers, and anomalies from normal data alone."""

import gzip
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from .bench import Bench, table, writes

# No constant was chosen on these draws, or with these classes left out.
TABLE_DRAWS = range(3)
LEFT_OUT_DIGITS = ((7, 8, 9), (0, 2, 4, 5))
LEFT_OUT_PEOPLE = (range(31, 41), range(1, 17))
LEFT_OUT_GASES = ((4, 6), (1, 2))
LEFT_OUT_ACTIVITIES = (("dws", "std"), ("jog", "sit"))
GESTURES = ("circle", "flick", "updown")
# Training data, familiar test data, strangers, and further flags.
Task = tuple[Path, Path, Path, Sequence[object]]
PARTS = ("train", "test", "strangers")


def from_arrays(folder: Path, train: tuple[Any, Any], test: tuple[Any, Any], left_out: Collection[int]) -> Task:
    import numpy as np

    parts = [(*train, False), (*test, False), (*test, True)]
    for name, (samples, labels, is_strange) in zip(PARTS, parts):
        chosen = np.isin(labels, list(left_out)) == is_strange
        np.savez(folder / f"{name}.npz", x=samples[chosen], y=labels[chosen])
    return folder / "train.npz", folder / "test.npz", folder / "strangers.npz", []


def from_files(
    folder: Path, files: Sequence[tuple[Path, str, bool]], left_out: Collection[str], flags: Sequence[object] = ()
) -> Task:
    """`files` holds each file with its class, and whether it is for testing."""
    for file, label, is_test in files:
        if label not in left_out or is_test:
            place = folder / PARTS[2 if label in left_out else is_test] / label
            place.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, place / file.name)
    return folder / "train", folder / "test", folder / "strangers", flags


def read_idx(path: Path) -> Any:
    import numpy as np

    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    shape = np.frombuffer(data, ">u4", count=data[3], offset=4)
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(shape)


def idx_parts(bench: Bench, name: str) -> list[tuple[Any, Any]]:
    part = [[bench.data(f"{name}/{part}-{kind}*") for kind in ("images", "labels")] for part in ("train", "t[1e]*")]
    return [(read_idx(images), read_idx(labels)) for images, labels in part]


def tasks(bench: Bench, fresh: Callable[[], Path]) -> Iterator[tuple[str, list[Task]]]:
    import numpy as np
    from sklearn.datasets import load_svmlight_files

    for title, name in (("USPS", "usps"), ("MNIST", "mnist"), ("Fashion-MNIST", "fashion-mnist")):
        train, test = idx_parts(bench, name)
        yield title, [from_arrays(fresh(), train, test, left_out) for left_out in LEFT_OUT_DIGITS]
    faces = [(file, file.parent.name, int(file.stem) > 7) for file in sorted(bench.data("orl").glob("*/*.pgm"))]
    yield "ORL", [from_files(fresh(), faces, [f"s{person}" for person in people]) for people in LEFT_OUT_PEOPLE]
    first, first_gases, second, second_gases = load_svmlight_files([bench.data(f"gas/batch{n}.dat") for n in (1, 2)])
    rows, gases = np.vstack([first.toarray(), second.toarray()]), np.concatenate([first_gases, second_gases]).astype(int)
    is_test = np.random.default_rng(7).random(len(rows)) < 0.3
    train, test = ((rows[chosen], gases[chosen]) for chosen in (~is_test, is_test))
    yield "Gas sensors", [from_arrays(fresh(), train, test, left_out) for left_out in LEFT_OUT_GASES]
    people = sorted(bench.data("motionsense").glob("*/*/*.csv*"))
    moves = [(file, file.parent.name, file.parent.parent.name == "test") for file in people]
    windows = ["--rate", 50, "--window", 128, "--step", 64]
    yield "MotionSense", [from_files(fresh(), moves, left_out, windows) for left_out in LEFT_OUT_ACTIVITIES]
    takes = sorted(bench.data("gestures").glob("*/*.json"))
    moves = [(file, file.name.split(".")[0], file.parent.name == "testing") for file in takes]
    yield "Four gestures, less one", [from_files(fresh(), moves, [gesture]) for gesture in GESTURES]


def measure(bench: Bench, task: Task) -> list[float]:
    train, test, strangers, flags = task
    model = train.with_name("model.plr")
    bench.json("train", train, "--holdout", 0, *flags, "-o", model)
    facts = bench.json("eval", model, test, "--test-unknown", strangers)
    return [1 - facts["unsure"] - facts["unknown"], facts["unknown"], facts["unknown_answered"], facts["auc"]]


def percents(shares: Sequence[float]) -> list[str]:
    return [f"{100 * share:.1f}" for share in shares]


@writes("verdicts.md", "strangers")
def strangers(bench: Bench) -> str:
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            (title, [mean(column) for column in zip(*(measure(bench, task) for task in own))])
            for title, own in tasks(bench, lambda: Path(tempfile.mkdtemp(dir=folder)))
        ]
    rows.insert(-1, ("**Mean of these**", [mean(column) for column in zip(*(shares for _, shares in rows[:-1]))]))
    header = ["Data", "Familiar answered, %", "Familiar unknown, %", "Strangers answered, %", "AUC, %"]
    return table(header, [[title, *percents(shares)] for title, shares in rows])


@writes("anomalies.md", "fan")
def fan(bench: Bench) -> str:
    import numpy as np

    data = bench.data("fan")
    flags = ["--rate", 200, "--normal", "--budget", "2k", "--adaptable"]
    factory = bench.train(data / "healthy.npz", *flags).model
    with tempfile.TemporaryDirectory() as folder:
        shown, rest, adapted = (Path(folder) / name for name in ("shown.npz", "rest.npz", "adapted.plr"))
        remounted = np.load(data / "remounted.npz")["x"]
        np.savez(shown, x=remounted[:60])
        np.savez(rest, x=remounted[60:])
        bench.json("adapt", factory, shown, "-o", adapted)
        sets = [("Healthy, later", data / "healthy-later.npz"), ("With a weight on a blade", data / "unbalanced.npz")]
        rows = [
            [title, *percents([bench.json("eval", model, windows)["unknown"] for model in (factory, adapted)])]
            for title, windows in [*sets, ("Healthy, mounted anew", rest)]
        ]
    return table(["Windows of the fan", "Flagged, %", "After learning, %"], rows)


def against_peers(bench: Bench, normal: Any, later: Any, faults: Any, has_mixture: bool = True) -> list[float]:
    """The AUC of PLR, of an isolation forest and of a Gaussian mixture."""
    import numpy as np
    from sklearn.ensemble import IsolationForest
    from sklearn.metrics import roc_auc_score
    from sklearn.mixture import GaussianMixture
    from sklearn.preprocessing import StandardScaler

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{name}.npz" for name in PARTS]
        for path, samples in zip(paths, (normal, later, faults)):
            np.savez(path, x=samples)
        as_rows = ["--front-end", "features"] if normal.ndim == 2 else []
        tests = ["--test", paths[1], "--test-unknown", paths[2], "-o", Path(folder) / "model.plr"]
        own = bench.json("train", paths[0], "--normal", "--budget", "4k", *as_rows, *tests)["auc"]
    scaler = StandardScaler().fit(normal.reshape(len(normal), -1))
    rows, tested = (scaler.transform(part.reshape(len(part), -1)) for part in (normal, np.concatenate([later, faults])))
    peers = [IsolationForest(random_state=0).fit(rows)]
    if has_mixture:
        mixtures = [GaussianMixture(count, reg_covar=1e-3, random_state=0).fit(rows) for count in (1, 2, 4, 8)]
        peers.append(min(mixtures, key=lambda mixture: mixture.bic(rows)))
    is_fault = np.arange(len(tested)) >= len(later)
    return [own, *(roc_auc_score(is_fault, -peer.score_samples(tested)) for peer in peers)]


@writes("anomalies.md", "outliers")
def outliers(bench: Bench) -> str:
    import numpy as np

    rows = []
    for file in sorted(bench.data("outliers").glob("*.npz")):
        arrays = np.load(file)
        samples, is_fault = arrays["X"].astype(np.float32), arrays["y"] == 1
        halves = [np.array_split(np.random.default_rng(draw).permutation(samples[~is_fault]), 2) for draw in TABLE_DRAWS]
        draws = [against_peers(bench, normal, later, samples[is_fault]) for normal, later in halves]
        rows.append((file.stem, [mean(column) for column in zip(*draws)]))
    rows.append(("**Mean of the tables**", [mean(column) for column in zip(*(aucs for _, aucs in rows))]))
    (train, labels), (test, truths) = idx_parts(bench, "mnist")
    digits = [
        against_peers(bench, train[labels == digit], test[truths == digit], test[truths != digit], has_mixture=False)
        for digit in range(10)
    ]
    cells = [[title, *percents(aucs)] for title, aucs in rows]
    cells.append(["One MNIST digit against nine", *percents([mean(column) for column in zip(*digits)]), ""])
    return table(["AUC, %", "PLR", "Isolation forest", "Gaussian mixture"], cells)
