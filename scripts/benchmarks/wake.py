"""Keywords caught, and false alarms an hour on speech that nothing was fitted or tuned on."""

import shutil
from pathlib import Path

from .bench import Bench, table, writes
from .sound import RATE, noise, read, write

SECONDS_APART = 5
COMMANDS = ["yes", "go", "right"]
CASES = [(["alexa"], False), (["computer"], False), (["alexa"], True), (["computer"], True), (COMMANDS, False)]


def talk(bench: Bench) -> tuple[list[Path], list[Path]]:
    """The recordings that the made-up voice was fitted to, and those that alarms are counted on."""
    files = sorted(bench.data("talk").glob("*.ogg"))
    return files[:5], files[6:]


def folder(bench: Bench, name: str, classes: dict[str, list[Path]]) -> Path:
    for label, files in classes.items():
        (bench.kept / name / label).mkdir(parents=True, exist_ok=True)
        for file in files:
            if not (bench.kept / name / label / file.name).exists():
                shutil.copyfile(file, bench.kept / name / label / file.name)
    return bench.kept / name


def caught(bench: Bench, model: Path, words: list[tuple[str, Path]]) -> float:
    sound = noise(SECONDS_APART * len(words) + 1)
    for at, (_, file) in enumerate(words):
        clip = read(file)[: (SECONDS_APART - 1) * RATE]
        sound[(SECONDS_APART * at + 1) * RATE :][: len(clip)] += clip
    events = bench.lines("predict", model, write(model.with_suffix(".wav"), sound), "--events")
    fired = {(int((event["time"] - 1) // SECONDS_APART), event["label"]) for event in events}
    return sum((at, label) in fired for at, (label, _) in enumerate(words)) / len(words)


def alarms(bench: Bench, model: Path, background: Path) -> str:
    facts = bench.json("eval", model, background)
    low, high = facts["false_alarms_interval"]
    return f"{facts['false_alarms_per_hour']:.1f} ({low:.0f} to {high:.0f})"


def clips(bench: Bench, word: str, part: str) -> list[Path]:
    pattern = f"speech/{part}/{word}" if word in COMMANDS else f"wake/{word}/{part}"
    files = sorted(bench.data(pattern).iterdir())
    return files[:: len(files) // 60][:60] if part == "train" else files


def backgrounds(bench: Bench) -> list[Path]:
    household = sorted(bench.data("household").glob("*.ogg"))
    return [folder(bench, "unheard", {"other": talk(bench)[1]}), folder(bench, "household", {"other": household})]


def row(bench: Bench, words: list[str], has_talk: bool) -> list[str]:
    name = "-".join(words) + "-talk" * has_talk
    classes = {word: clips(bench, word, "train") for word in words}
    data = folder(bench, name, classes | ({"other": talk(bench)[0]} if has_talk else {}))
    write(data / "noise/room.wav", 3 * noise(120))
    trained = bench.train(data, "--budget", "8k", threads=2)
    share = caught(bench, trained.model, [(word, file) for word in words for file in clips(bench, word, "test")])
    counts = [alarms(bench, trained.model, background) for background in backgrounds(bench)]
    given = "Noise and talk" if has_talk else "Noise"
    return [", ".join(words), given, f"{trained.facts['model']['threshold']}%", f"{share:.0%}", *counts]


@writes("sound.md", "wake")
def wake(bench: Bench) -> str:
    header = ["Keywords", "Background given", "Threshold", "Caught", "False alarms an hour: speech", "Household sounds"]
    return table(header, [row(bench, words, has_talk) for words, has_talk in CASES])
