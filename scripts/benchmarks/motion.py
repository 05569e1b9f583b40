"""Searches on real recordings of motion."""

from .bench import Bench, table, writes

WINDOWS = "--rate 50 --window 128 --step 64"
# The title, the folders for training and test, and the flags.
JOBS = [
    ("MotionSense, unseen people", "motionsense/train", "motionsense/test", f"{WINDOWS} --budget 4k"),
    ("MotionSense, unseen people", "motionsense/train", "motionsense/test", f"{WINDOWS} --budget 2k"),
    ("Four gestures", "gestures/training", "gestures/testing", "--budget 2k"),
]


@writes("motion.md", "signals")
def searches(bench: Bench) -> str:
    def row(title: str, training: str, test: str, flags: str) -> list[str]:
        _, facts, seconds, megabytes = bench.train(bench.data(training), "--test", bench.data(test), *flags.split(), threads=2)
        words = facts["flags"].split()
        features = words[words.index("--features") + 1]
        return [title, f"`{flags}`", f"`{features}`", f"{facts['bytes']:,}", f"{facts['accuracy']:.1%}",
                f"{seconds:.0f} s", f"{megabytes:.0f} MB"]

    header = ["Data", "Flags", "Features found", "Bytes", "Test windows right", "Search on two threads", "Peak memory"]
    return table(header, (row(*job) for job in JOBS))
