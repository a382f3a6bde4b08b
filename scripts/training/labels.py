"""The class of a noise-free curve of range 1, from its turns and its last stretch.

Each rule has two thresholds. A curve between them has no label and is left out, so that labels are clean.
"""

from itertools import pairwise

import numpy as np
from families import Curve

SHAPES = ["steady", "sustained", "ramp", "transient", "transient-settled", "oscillating", "damped"]

PROMINENCE = (0.11, 0.17)  # The least reversal that is a turn. A level with a slighter overshoot is still a level.
TAIL = 0.2  # The share of the time in which a settled curve is still.
TAIL_MOVEMENT = (0.025, 0.045)
SWING_KEPT = (0.55, 0.75)  # Late swings over earlier ones.
QUIET_PERIODS = (1.2, 2.0)  # Time after the last turn, in longest periods.


def choose(value: float, thresholds: tuple[float, float], below: str | None, above: str | None) -> str | None:
    if below == above or value < thresholds[0]:
        return below
    return above if value > thresholds[1] else None


def find_turns(corners: list[tuple[int, float]], prominence: float) -> list[tuple[int, float]]:
    """Those of the (index, value) corners that the curve reaches and leaves by more than `prominence`."""
    extremes = []
    low = high = corners[0]
    direction = 0
    for corner in corners:
        if corner[1] < low[1]:
            low = corner
        elif corner[1] > high[1]:
            high = corner
        if direction <= 0 and corner[1] - low[1] > prominence:
            extremes.append(low)
            direction, high = 1, corner
        elif direction >= 0 and high[1] - corner[1] > prominence:
            extremes.append(high)
            direction, low = -1, corner
    return extremes[1:]  # The first is where the curve sets out.


def label_oscillation(turns: list[tuple[int, float]], points: int) -> str | None:
    swings = [abs(b[1] - a[1]) for a, b in pairwise(turns)]
    # The first third is skipped: a large start followed by even swings is not damping.
    third = max(len(swings) // 3, 1)
    skipped = third if len(swings) > 3 else 0
    kept = max(swings[-third:]) / max(swings[skipped : skipped + third])
    period = max(b[0] - a[0] for a, b in zip(turns, turns[2:], strict=False))
    quiet = (points - 1 - turns[-1][0]) / period
    return choose(quiet, QUIET_PERIODS, choose(kept, SWING_KEPT, "damped", "oscillating"), "damped")


def tail_movement(curve: Curve) -> float:
    whole, part = divmod((1 - TAIL) * (len(curve) - 1), 1)
    tail = curve[int(whole) :].copy()
    tail[0] += part * (tail[1] - tail[0])
    return float(tail.max() - tail.min())


def label_at(curve: Curve, turns: list[tuple[int, float]]) -> str | None:
    if len(turns) >= 3:
        return label_oscillation(turns, len(curve))
    settled, moving = ("transient-settled", "transient") if turns else ("sustained", "ramp")
    return choose(tail_movement(curve), TAIL_MOVEMENT, settled, moving)


def label(curve: Curve) -> str | None:
    rising = curve[1:] > curve[:-1]
    indices = [0, *(np.flatnonzero(rising[1:] != rising[:-1]) + 1).tolist(), len(curve) - 1]
    corners = list(zip(indices, curve[indices].tolist(), strict=True))
    fine, coarse = (label_at(curve, find_turns(corners, prominence)) for prominence in PROMINENCE)
    return fine if fine == coarse else None
