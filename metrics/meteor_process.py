"""METEOR 1.5 (Denkowski and Lavie 2014), from the Java program inside pycocoevalcap.

That package's own wrapper gives no statistics per pair, which a bootstrap needs, and fails where the locale has a
decimal comma.
"""

import atexit
import shutil
import subprocess
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from pycocoevalcap.meteor import meteor as coco_meteor

from biodraft.metrics.score import Array, Score, divide, from_sums

# METEOR 1.5's parameters for English, and the weights of exact, stem, synonym and paraphrase matches.
_ALPHA, _BETA, _GAMMA, _DELTA = 0.85, 0.2, 0.6, 0.75
_STAGE_WEIGHTS = np.array([1.0, 0.6, 0.8, 0.6])

# The columns of its statistics. Each pair is (prediction, reference).
_WORDS, _FUNCTION_WORDS, _STAGES, _CHUNKS, _MATCHED = slice(0, 2), slice(2, 4), slice(4, 20), 20, slice(21, 23)
_COLUMNS = 23

_JAVA_OPTIONS = ["-Xmx2G", "-XX:+UseSerialGC", "-Duser.language=en", "-Duser.country=US", "-Dfile.encoding=UTF-8"]
_LOCK = threading.Lock()


class MeteorUnavailableError(RuntimeError):
    """Java is missing, or the program stopped."""


def meteor(predictions: Sequence[str], references: Sequence[str]) -> Score:
    lines = [
        f"SCORE ||| {_one_field(reference)} ||| {_one_field(prediction)}\n"
        for prediction, reference in zip(predictions, references, strict=True)
    ]
    with _LOCK:
        statistics = _statistics(lines)
    # A pair that matches whole and in order adds no fragmentation to the corpus.
    whole = (statistics[:, _MATCHED] == statistics[:, _WORDS]).all(axis=1) & (statistics[:, _CHUNKS] == 1)
    statistics[whole, _CHUNKS] = 0
    return from_sums(statistics, _formula)


def _formula(sums: Array) -> Array:
    matches = np.einsum("s,nskt->nkt", _STAGE_WEIGHTS, sums[:, _STAGES].reshape(-1, 4, 2, 2))
    matched = _DELTA * matches[:, 0] + (1 - _DELTA) * matches[:, 1]
    length = _DELTA * (sums[:, _WORDS] - sums[:, _FUNCTION_WORDS]) + (1 - _DELTA) * sums[:, _FUNCTION_WORDS]
    precision, recall = divide(matched, length, 0).T
    harmonic = divide(precision * recall, _ALPHA * precision + (1 - _ALPHA) * recall, 0)
    fragmentation = divide(sums[:, _CHUNKS], sums[:, _MATCHED].mean(axis=1), 0)
    return harmonic * (1 - _GAMMA * fragmentation**_BETA)


def _one_field(text: str) -> str:
    return " ".join(text.replace("|||", " ").split())


def _statistics(lines: Sequence[str]) -> Array:
    process = _process()
    assert process.stdout

    def send() -> None:
        assert process.stdin
        with suppress(OSError):  # the missing replies tell of it
            process.stdin.writelines(lines)
            process.stdin.flush()

    # Written from a thread of its own, or both sides would wait on a full pipe.
    with ThreadPoolExecutor(1) as sender:
        sender.submit(send)
        try:
            return np.array([process.stdout.readline().split() for _ in lines], dtype=float).reshape(
                len(lines), _COLUMNS
            )
        except BaseException as error:
            # Unread replies would be taken for the next call's.
            _process.cache_clear()
            _stop(process)
            if isinstance(error, ValueError):
                raise MeteorUnavailableError("its Java program stopped (it needs 2 GB of memory)") from error
            raise


@cache
def _process() -> "subprocess.Popen[str]":
    """Started once, since reading the paraphrase table takes longer than scoring a test set."""
    java = shutil.which("java")
    if java is None:
        raise MeteorUnavailableError("it needs Java, and `java` is not on the PATH")
    jar = Path(coco_meteor.__file__).with_name(coco_meteor.METEOR_JAR)
    process = subprocess.Popen(
        [java, *_JAVA_OPTIONS, "-jar", jar, "-", "-", "-stdio", "-l", "en", "-norm"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        errors="replace",
    )
    atexit.register(_stop, process)
    return process


def _stop(process: "subprocess.Popen[str]") -> None:
    process.kill()
    with suppress(OSError), process:  # closes the pipes and waits
        pass
