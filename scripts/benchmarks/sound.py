"""A keyword model's accuracy, events and costs."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

from .bench import Bench, table, writes

# A numpy array of samples, in steps of a 16-bit sample.
Sound = Any
RATE = 16_000
SECONDS_APART = 3
# The deviation of the faint noise, in steps of a 16-bit sample.
NOISE = 30
CORES = ["m0", "m3", "m4", "m55"]


def read(path: Path) -> Sound:
    import soundfile

    return soundfile.read(path, dtype="int16")[0].astype(float)


def write(path: Path, sound: Sound) -> Path:
    import soundfile

    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, sound.round().clip(-32768, 32767).astype("int16"), RATE)
    return path


def noise(seconds: int) -> Sound:
    from numpy.random import default_rng

    return default_rng(seconds).normal(0, NOISE, seconds * RATE)


def keyword_model(bench: Bench) -> Path:
    return bench.train(bench.data("speech/train"), "--test", bench.data("speech/test"), "--budget", "8k", threads=2).model


def test_clips(bench: Bench) -> tuple[list[Path], list[Path]]:
    """All of them, and those of keywords."""
    clips = sorted(bench.data("speech/test").glob("*/*"))
    return clips, [clip for clip in clips if not clip.parent.name.startswith("_")]


def events(bench: Bench, model: Path, words: list[Path], work: Path) -> list[tuple[str, str]]:
    sound = noise(SECONDS_APART * len(words))
    for at, word in enumerate(words):
        clip = read(word)
        sound[(SECONDS_APART * at + 1) * RATE :][: len(clip)] += clip
    fired = defaultdict(list)
    for event in bench.lines("predict", model, write(work / "words.wav", sound), "--events"):
        fired[int((event["time"] - 1) // SECONDS_APART)].append(event["label"])
    caught = mean(word.parent.name in fired[at] for at, word in enumerate(words))
    twice = mean(len(fired[at]) > 1 for at in range(len(words)))
    alarms = bench.lines("predict", model, write(work / "noise.wav", noise(600)), "--events")
    return [
        (f"Keywords {SECONDS_APART} s apart in faint noise: caught", f"{caught:.1%}"),
        ("The same: more than one event", f"{twice:.1%}"),
        ("Events in ten minutes of that noise", str(len(alarms))),
    ]


def digits(bench: Bench) -> str:
    work = bench.kept / "fsdd"
    for clip in bench.data("fsdd").glob("*.wav"):
        digit, _, take = clip.stem.split("_")
        part = work / ("test" if int(take) < 5 else "train") / digit
        part.mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, part)
    model = bench.train(work / "train", "--test", work / "test", "--budget", "8k", threads=2).model
    return f"{bench.json('eval', model, work / 'test')['accuracy']:.1%}"


@writes("sound.md", "accuracy")
def accuracy(bench: Bench) -> str:
    model, (clips, words) = keyword_model(bench), test_clips(bench)

    def score(clips: list[Path], change: Callable[[Sound], Sound]) -> str:
        with tempfile.TemporaryDirectory() as folder:
            for clip in clips:
                write(Path(folder, clip.parent.name, f"{clip.stem}.wav"), change(read(clip)))
            return f"{bench.json('eval', model, folder)['accuracy']:.1%}"

    with tempfile.TemporaryDirectory() as work:
        return table(["Test", "Result"], [
            ("Speech, 12 classes", score(clips, lambda sound: sound)),
            ("The same, 18 dB quieter", score(clips, lambda sound: sound * 10 ** (-18 / 20))),
            ("The same, with an offset of 2,000", score(clips, lambda sound: sound + 2000)),
            ("Its ten keywords alone, as clips", score(words, lambda sound: sound)),
            *events(bench, model, words, Path(work)),
            ("Spoken digits", digits(bench)),
        ])


@writes("sound.md", "listening")
def listening(bench: Bench) -> str:
    from numpy import concatenate

    model, (_, words) = keyword_model(bench), test_clips(bench)
    recording = write(bench.kept / "three-words.wav", concatenate([read(clip) for clip in words[:3]]))
    keys = ["instructions_per_second", "longest_call", "code_bytes", "ram_bytes", "mismatches"]
    results = {core: bench.json("verify", model, recording, "--qemu", core) for core in CORES}
    rows = [[core.upper(), *(f"{result[key]:,}" for key in keys)] for core, result in results.items()]
    return table(["Core", "Instructions a second", "Longest push", "Code", "RAM", "Mismatches"], rows)
