"""The classifier's confusion matrix on real curves, which a rule labels where there is no room for doubt."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from processes import parser_for
from simulators import SimulationError, Table, propsynth

SHAPES = ["sustained", "ramp", "transient", "transient-settled", "oscillating", "damped"]
SPECIES_PER_MODEL = 6


def turns(curve: Table, share: float) -> list[float]:
    """The values at which the curve reverses by more than a share of its range."""
    least = share * np.ptp(curve)
    found: list[float] = []
    low = high = float(curve[0])
    direction = 0
    for value in curve.tolist():
        low, high = min(low, value), max(high, value)
        if direction <= 0 and value - low > least:
            found.append(low)
            direction, high = 1, value
        elif direction >= 0 and high - value > least:
            found.append(high)
            direction, low = -1, value
    return found[1:]


def label(curve: Table) -> str | None:
    if not np.isfinite(curve).all() or np.ptp(curve) < 0.2 * np.abs(curve).max() or np.ptp(curve) == 0:
        return None
    small, large = turns(curve, 0.03), turns(curve, 0.15)
    tail = np.ptp(curve[-len(curve) // 4 :]) / np.ptp(curve)
    settled = True if tail < 0.02 else False if tail > 0.1 else None
    if len(small) == len(large) <= 1 and settled is not None:
        return SHAPES[2 * len(large) + (settled == bool(large))]
    if len(large) >= 4 and abs(large[-1] - large[-2]) > 0.8 * abs(large[1] - large[0]) and settled is False:
        return "oscillating"
    return "damped" if len(large) >= 2 and len(small) >= 4 and tail < 0.1 else None


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--results", type=Path, required=True, help="where `propsynth batch` put their properties")
    options = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    for file in sorted(options.results.glob("BIOMD*.json")):
        stored = json.loads(file.read_text())
        voted = [found for found in stored["properties"] if "classifier" in found and "time" not in found]
        voted = voted[:: len(voted) // SPECIES_PER_MODEL + 1]
        grid = ["--time", stored["setup"]["time"]]
        columns = (word for found in voted for word in ("--species", found["species"][0]))
        try:
            curves = propsynth(options.program, options.models / stored["model"]["file"], *grid, *columns)[1].T[1:]
        except SimulationError:
            continue
        for found, curve in zip(voted, curves, strict=False):
            counts[label(curve) or "unclear", found["classifier"][0]["template"]] += 1

    print(f"| Label ↓, vote → | {' | '.join(SHAPES)} | steady |\n" + "| --- " * 8 + "|")
    for row in SHAPES:
        print(f"| {row} | {' | '.join(str(counts[row, column]) for column in [*SHAPES, 'steady'])} |")
    labelled = sum(count for (row, _), count in counts.items() if row != "unclear")
    print(f"\n{sum(counts[shape, shape] for shape in SHAPES)} of {labelled} agree; {counts.total()} curves in all")


if __name__ == "__main__":
    main()
