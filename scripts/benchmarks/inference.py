"""Instructions, code and RAM under QEMU. scripts/measure makes and runs the random models."""

import json
from typing import Any

from .bench import ROOT, Bench, run, table, writes

PICTURES = 200
CORES = ["m0", "m3", "m4", "m7", "m33", "m55", "rv32"]


def measured(what: str) -> Any:
    return json.loads(run([ROOT / "scripts/measure", what]).output)


@writes("performance.md", "eight-bits", "few-bits", "risc-v", "front-ends", "opt-level")
def kernels(_: Bench) -> list[str]:
    return list(measured("kernels"))


@writes("performance.md", "footprint")
def footprint(_: Bench) -> str:
    return str(measured("footprint"))


@writes("performance.md", "frames")
def frames(_: Bench) -> str:
    return str(measured("frames"))


@writes("performance.md", "streams")
def streams(_: Bench) -> str:
    return str(measured("streams"))


@writes("performance.md", "spectrum")
def spectrum(_: Bench) -> str:
    return str(measured("spectrum"))


@writes("performance.md", "cost")
def cost_model(_: Bench) -> str:
    return str(measured("cost"))


@writes("performance.md", "fashion", "fashion-fast")
def fashion(bench: Bench) -> list[str]:
    data, peer = bench.idx("fashion-mnist"), measured("cmsis-nn")

    def section(limits: str) -> str:
        trained, rows = bench.train(*data, *limits.split(), threads=2), []
        for core in CORES:
            report = bench.json("verify", trained.model, data[2], "--qemu", core, "--limit", PICTURES, "--firmware", ROOT)
            count, code, ram = (int(report[key]) for key in ("instructions", "code_bytes", "ram_bytes"))
            against = f"{100 * peer[core] // count / 100:.2f}×" if core in peer else ""
            rows.append([core.upper(), f"{count:,}", against, f"{code:,}", f"{ram:,}"])
        return (
            f"`train {limits}` gives a file of {trained.facts['bytes']:,} bytes that scores {trained.facts['accuracy']:.2%} on\n"
            f"the test set. These are the means of `verify` over the first {PICTURES} test pictures.\n\n"
            + table(["Core", "Instructions", "Against CMSIS-NN's 784-64-10", "Code", "RAM"], rows)
        )

    return [section("--budget 4k --max-instructions 48000 --cpu m4"), section("--max-instructions 12000 --cpu m4")]
