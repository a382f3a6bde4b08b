"""Hides constants of published models, and finds them again from synthesized properties alone."""

import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from processes import parser_for
from selection import PUBLISHED, published
from simulators import propsynth

CD95 = ["k2", "k3", "k5", "k6", "k7", "k11", "k12", "k14", "k15", "k17"]
# Half of the samples of Crauste blow up soon after time 9.
PETAB_HORIZONS = {"Boehm": 240, "Crauste": 8, "Elowitz": 600}


def constants(program: Path, model: Path) -> dict[str, float]:
    """Those that `--vary-parameters` would vary."""
    words: list[str | Path] = [program, "check", model, "--formula", "true", "--vary-parameters", "1%"]
    ids = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["setup"]["varied_parameters"]
    values = propsynth(program, model, "--time", 1, *(word for name in ids for word in ("--species", name)))[1][0, 1:]
    return {name: float(value) for name, value in zip(ids, values, strict=True) if value > 0}


def hidden(truth: dict[str, float], seed: int) -> list[str]:
    """Four decades each, with the truth from half a decade to a decade and a half off the centre."""
    chance = random.Random(seed)
    words = []
    for name, value in truth.items():
        centre = value * 10 ** (chance.choice((-1, 1)) * chance.uniform(0.5, 1.5))
        words += ["--parameter", f"{name}={centre / 100:.4g}:{centre * 100:.4g}"]
    return words


def measure(program: Path, model: Path, horizon: float, unknowns: list[list[str]], scratch: Path) -> str:
    stored, fitted = scratch / "properties.json", scratch / "fitted.xml"
    subprocess.run([program, model, "--time", str(horizon), "-o", stored, "-q"], check=True)
    truth = propsynth(program, model, "--time", horizon)[1][:, 1:]
    moves = np.ptp(truth, axis=0) > 1e-3 * np.abs(truth).max(axis=0)
    seconds, gaps, met = [], [], 0
    for seed, words in enumerate(unknowns, 1):
        started = time.perf_counter()
        command: list[str | Path] = [
            program,
            "calibrate",
            model,
            stored,
            *words,
            "--seed",
            str(seed),
            "--write-model",
            fitted,
        ]
        done = subprocess.run([*command, "--max-seconds", "30"], capture_output=True, check=False)
        seconds.append(time.perf_counter() - started)
        if done.returncode == 0:
            met += 1
            found = propsynth(program, fitted, "--time", horizon)[1][:, 1:]
            gaps.append((np.abs(found - truth).max(axis=0)[moves] / np.ptp(truth, axis=0)[moves]).max())
    close = f"{sum(gap <= 0.1 for gap in gaps)} | {max(gaps):.1%}" if gaps else "0 | "
    return f"{met} of {len(seconds)} | {close} | {statistics.median(seconds):.1f} | {max(seconds):.1f}"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", help="a regular expression for file names", default="")
    options = parser.parse_args()
    horizons = {case.file: PUBLISHED[case.number] for case in published(options.models)}
    petab = options.models.parent / "petab"
    horizons |= {next(petab.glob(f"model_{name}*.xml")): horizon for name, horizon in PETAB_HORIZONS.items()}
    print(
        "| Model | Unknowns | All hold | Curves within 10% | Worst gap | Median s | Longest s |\n" + "| --- " * 7 + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for model, horizon in horizons.items():
            if not re.search(options.only, model.name):
                continue
            known = constants(options.program, model)
            names = CD95 if model.stem.endswith("243") else random.Random(0).sample(sorted(known), 5)
            unknowns = [hidden({name: known[name] for name in names}, seed) for seed in range(options.seeds)]
            row = measure(options.program, model, horizon, unknowns, Path(scratch))
            print(f"| {model.stem} | {len(names)} | {row} |", flush=True)


if __name__ == "__main__":
    main()
