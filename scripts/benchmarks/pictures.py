"""Photographs whose subject lies anywhere, in their own light and in other, and things at any angle."""

import gzip
import statistics
from pathlib import Path
from typing import Any

from .bench import Bench, table, writes

UPRIGHT = 6000


def spread(shares: list[float]) -> str:
    seeds = f" ({min(shares):.1%} to {max(shares):.1%})" if len(shares) > 1 else ""
    return f"{statistics.median(shares):.1%}{seeds}"


def in_other_light(bench: Bench) -> Path:
    """Each test photograph up to 30% brighter or darker, and up to 8% redder or bluer."""
    import numpy as np
    from matplotlib.image import imread

    files = sorted(bench.data("trash/test").glob("*/*"))
    pictures, random = np.array([imread(file)[..., :3] for file in files], float), np.random.default_rng(1)
    pictures *= 255 if pictures.max() <= 1 else 1
    exposure, warmth = (random.uniform(-most, most, (len(files), 1, 1, 1)) for most in (0.3, 0.08))
    lit = pictures * (1 + exposure) * (1 + warmth * np.array([1, 0, -1]))
    path = bench.kept / "other-light.npz"
    np.savez(path, X=lit.round().clip(0, 255).astype(np.uint8), y=[file.parent.name for file in files])
    return path


@writes("pictures.md", "photographs")
def photographs(bench: Bench) -> str:
    data, other_light = [bench.data("trash/train"), "--test", bench.data("trash/test")], in_other_light(bench)

    def row(flags: str) -> list[str]:
        results = [bench.train(*data, *flags.split(), "--seed", seed) for seed in range(bench.seeds)]
        own = [result.facts["accuracy"] for result in results]
        other = [bench.json("eval", result.model, other_light)["accuracy"] for result in results]
        return [f"`{flags}`" if flags else "None", spread(own), spread(other), f"{results[0].facts['bytes']:,}"]

    flags = ["", "--vary-light=0", "--budget 16k"]
    return table(["Flags", "Accuracy", "In other light", "Bytes"], map(row, flags))


@writes("pictures.md", "counts")
def costs(bench: Bench) -> str:
    test = bench.data("trash/test")
    model = bench.train(bench.data("trash/train"), "--test", test, "--budget", "16k", "--seed", 0).model
    keys = ["instructions", "code_bytes", "ram_bytes", "mismatches"]
    results = {core: bench.json("verify", model, test, "--qemu", core, "--limit", 10) for core in ("m0", "m4")}
    rows = ([core.upper(), *(f"{result[key]:,}" for key in keys)] for core, result in results.items())
    return table(["Core", "Instructions", "Code", "RAM", "Mismatches"], rows)


@writes("pictures.md", "angles")
def angles(bench: Bench) -> str:
    import numpy as np
    from scipy.ndimage import rotate

    def read(name: str, header: int) -> Any:
        path = bench.data(f"fashion-mnist/{name}*")
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return np.frombuffer(data, np.uint8, offset=header)

    def save(name: str, pictures: Any, labels: Any) -> Path:
        np.savez(bench.kept / name, X=np.array(pictures), y=labels)
        return bench.kept / name

    training, test = (read(f"{part}-images", 16).reshape(-1, 28, 28) for part in ("train", "t10k"))
    upright = save("upright.npz", training[:UPRIGHT], read("train-labels", 8)[:UPRIGHT])
    labels, random = read("t10k-labels", 8), np.random.default_rng(1)
    tests = [
        save("as-they-are.npz", test, labels),
        save("quarters.npz", [np.rot90(one, random.integers(4)) for one in test], labels),
        save("angles.npz", [rotate(one, random.uniform(0, 360), reshape=False, order=1) for one in test], labels),
    ]

    def row(flags: str) -> list[str]:
        results = [bench.train(upright, "--holdout", 0, *flags.split(), "--seed", seed) for seed in range(bench.seeds)]
        cells = (spread([bench.json("eval", result.model, data)["accuracy"] for result in results]) for data in tests)
        return [f"`{flags}`" if flags else "None", *cells, f"{results[0].facts['bytes']:,}"]

    return table(["Flags", "Upright", "Quarter turns", "Any angle", "Bytes"], map(row, ["", "--any-angle"]))
