"""Labelled synthetic curves. None comes from a model or a simulator."""

import numpy as np
import torch
from families import FAMILIES, Curve, Random, log_uniform, unit
from labels import SHAPES, label
from network import describe

CURVES_PER_LENGTH = 100
FAMILY_LIST = list(FAMILIES)
FAMILY_SHARES = np.cumsum(list(FAMILIES.values())) / sum(FAMILIES.values())


def randomise_spectrum(random: Random, curve: Curve) -> Curve:
    """Gives each frequency another gain and phase, and adds a little to the lowest ones."""
    spectrum = np.fft.rfft(np.concatenate([curve, curve[::-1]]))  # Mirrored, so that the ends meet without a jump.
    octaves = np.log2(1 + np.arange(len(spectrum)))
    knots = np.linspace(0, octaves[-1], 6)
    change = log_uniform(random, 0.01, 0.3) * (random.normal(size=6) + 0.5j * random.normal(size=6))
    spectrum *= 1 + np.interp(octaves, knots, change)
    lowest = spectrum[1:6]
    lowest += log_uniform(random, 1e-4, 0.02) * len(curve) * random.normal(size=len(lowest))
    return np.fft.irfft(spectrum)[: len(curve)]


def draw_noise(random: Random, points: int) -> Curve:
    """Of unit size, and with a memory of up to 3% of the time, as the fluctuations of molecule numbers have."""
    memory = points * log_uniform(random, 0.001, 0.03)
    kernel = np.exp(-np.arange(int(4 * memory) + 1) / memory)
    return np.convolve(random.normal(size=points + len(kernel) - 1), kernel / np.linalg.norm(kernel), "valid")


def add_noise(random: Random, curve: Curve) -> Curve:
    """Like that of a measurement, or like that of a count, which grows with the level and comes in whole steps."""
    noise = log_uniform(random, 0.003, 0.12) * draw_noise(random, len(curve))
    if random.random() < 0.5:
        return curve + noise
    molecules = log_uniform(random, 10, 1000)
    level = curve if random.random() < 0.5 else 1 - curve
    counted: Curve = np.round(molecules * (curve + noise * np.sqrt(np.abs(level)))) / molecules
    return counted


def draw_steady(random: Random, points: int) -> Curve:
    noisy = points >= 100 and random.random() < 0.8  # Short noise is an oscillation as much as anything.
    return draw_noise(random, points) if noisy else np.zeros(points)


def draw(random: Random, t: Curve) -> tuple[Curve, str]:
    if random.random() < 0.015:
        return draw_steady(random, len(t)), "steady"
    while True:
        curve = FAMILY_LIST[FAMILY_SHARES.searchsorted(random.random())](random, t)
        if curve.max() - curve.min() <= 1e-9:
            continue
        if random.random() < 0.5:
            curve = randomise_spectrum(random, unit(curve))
        curve = unit(curve)
        if shape := label(curve):
            return (add_noise(random, curve) if len(t) >= 50 and random.random() < 0.25 else curve), shape


def draw_length(random: Random) -> int:
    """Mostly the program's usual grid; sometimes a refined one, or any other."""
    kind = random.random()
    if kind < 0.55:
        return 201
    return int(random.choice([101, 401, 801, 1001, 2001])) if kind < 0.75 else int(log_uniform(random, 2, 4000))


def make_dataset(random: Random, size: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The preprocessed curves, and the index of each one's shape."""
    features, classes = [], []
    for _ in range(size // CURVES_PER_LENGTH):
        t = np.linspace(0, 1, draw_length(random))
        curves, shapes = zip(*(draw(random, t) for _ in range(CURVES_PER_LENGTH)), strict=True)
        features.append(describe(torch.from_numpy(np.stack(curves))))
        classes += [SHAPES.index(shape) for shape in shapes]
    return torch.cat(features), torch.tensor(classes)
