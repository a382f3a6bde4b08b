"""Closed-form families of curves with random parameters, on times from 0 to 1.

A family does not fix the class: each curve is labelled afterwards by what it does. Direction and size are left out,
since the network's preprocessing removes both.
"""

# NumPy's stubs type most array arithmetic as Any.
# mypy: disable-error-code=no-any-return

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Curve = NDArray[np.float64]
Random = np.random.Generator
Family = Callable[[Random, Curve], Curve]


def log_uniform(random: Random, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def unit(curve: Curve) -> Curve:
    """The curve from a start of 0, with a range of 1 unless it is constant."""
    return (curve - curve[0]) / (float(curve.max() - curve.min()) or 1.0)


def any_of(families: list[Family], random: Random, t: Curve) -> Curve:
    return unit(families[random.integers(len(families))](random, t))


def signed(random: Random, low: float, high: float) -> float:
    return math.copysign(log_uniform(random, low, high), random.random() - 0.5)


def rate(random: Random) -> float:
    """Mostly a rate that the grid resolves, and sometimes one that puts all the action into the first points."""
    return log_uniform(random, 1, 40) if random.random() < 0.6 else log_uniform(random, 20, 2000)


def delayed(random: Random, t: Curve) -> Curve:
    return t if random.random() < 0.75 else np.maximum(t - random.uniform(0, 0.95), 0)


# Curves that go one way.


def saturation(random: Random, t: Curve) -> Curve:
    return -np.expm1(-rate(random) * delayed(random, t))


def hill(random: Random, t: Curve) -> Curve:
    return 1.0 - 1.0 / (1.0 + (rate(random) * delayed(random, t)) ** log_uniform(random, 0.8, 8))


def logistic(random: Random, t: Curve) -> Curve:
    return np.tanh(2 * rate(random) * (t - random.random()))


def gompertz(random: Random, t: Curve) -> Curve:
    return np.exp(-log_uniform(random, 2, 200) * np.exp(-2 * rate(random) * t))


def weibull(random: Random, t: Curve) -> Curve:
    return -np.expm1(-((rate(random) * t) ** log_uniform(random, 0.4, 5)))


def power(random: Random, t: Curve) -> Curve:
    return delayed(random, t) ** log_uniform(random, 0.3, 5)


def logarithm(random: Random, t: Curve) -> Curve:
    return np.log1p(log_uniform(random, 0.01, 1000) * t)


def growth(random: Random, t: Curve) -> Curve:
    return np.exp(log_uniform(random, 0.1, 200) * (t - 1))


def clipped_line(random: Random, t: Curve) -> Curve:
    return np.minimum(rate(random) / 2 * delayed(random, t), 1)


def staircase(random: Random, t: Curve) -> Curve:
    whole, part = np.divmod(cycles(random, t), 1)
    return (whole + np.minimum(part * log_uniform(random, 1, 100), 1)) ** random.uniform(0.4, 1.5)


RISES: list[Family] = [saturation, hill, logistic, gompertz, weibull, power, logarithm, growth, clipped_line, staircase]


def two_phases(random: Random, t: Curve) -> Curve:
    return any_of(RISES, random, t) + log_uniform(random, 0.02, 1) * any_of(RISES, random, t)


# Curves that turn once or twice.


def two_exponentials(random: Random, t: Curve) -> Curve:
    scaled = rate(random) * delayed(random, t)
    return np.exp(-scaled) - np.exp(-scaled * log_uniform(random, 1.1, 300))


def gamma_pulse(random: Random, t: Curve) -> Curve:
    scaled = rate(random) * delayed(random, t)
    return (scaled * np.exp(1 - scaled)) ** log_uniform(random, 0.4, 10)


def gaussian(random: Random, t: Curve) -> Curve:
    return np.exp(-np.square(rate(random) * (t - t[random.integers(len(t))])))


def lorentzian(random: Random, t: Curve) -> Curve:
    return 1 / (1 + np.square(2 * rate(random) * (t - random.random())))


def plateau(random: Random, t: Curve) -> Curve:
    on, off = sorted((random.random() ** 2, random.random()))
    return -np.expm1(-rate(random) * np.clip(t - on, 0, off - on)) * np.exp(-rate(random) * np.maximum(t - off, 0))


def arch(random: Random, t: Curve) -> Curve:
    return np.abs(t ** log_uniform(random, 0.4, 2) - random.random()) ** random.uniform(1, 3)


PULSES: list[Family] = [two_exponentials, gamma_pulse, gaussian, lorentzian, plateau, arch]


def rise_and_return(random: Random, t: Curve) -> Curve:
    """From a slight overshoot to an end far past the start."""
    return any_of(RISES, random, t) - log_uniform(random, 0.03, 1.5) * any_of(RISES, random, t)


def adaptation(random: Random, t: Curve) -> Curve:
    scaled = rate(random) * delayed(random, t)
    rise = (-np.expm1(-scaled * log_uniform(random, 1, 100))) ** log_uniform(random, 1, 4)
    return rise * (1 + log_uniform(random, 0.03, 10) * np.exp(-scaled))


def pulse_on_rise(random: Random, t: Curve) -> Curve:
    return any_of(PULSES, random, t) + signed(random, 0.05, 5) * any_of(RISES, random, t)


def two_pulses(random: Random, t: Curve) -> Curve:
    """A second peak, or an undershoot."""
    return any_of(PULSES, random, t) + signed(random, 0.05, 1) * any_of(PULSES, random, t)


def waypoints(random: Random, t: Curve) -> Curve:
    """Smooth moves between a few random levels, often on very different time scales."""
    count = random.integers(3, 7)
    ends = np.cumsum(np.exp(random.normal(0, 1.2, count) + random.uniform(0, 1.5) * np.arange(count)))
    place = np.interp(t, np.append(0, ends / ends[-1] * log_uniform(random, 0.05, 2)), np.arange(count + 1))
    whole, part = np.divmod(place, 1)
    eased = whole + np.sin(part * math.pi / 2) ** log_uniform(random, 0.5, 3)
    return np.interp(eased, np.arange(count + 1), random.random(count + 1) ** 2)


# Curves that repeat.


def cycles(random: Random, t: Curve) -> Curve:
    """Periods gone by at each time, for a frequency that may drift, or be too high for the grid."""
    most = min(max(len(t), 1.5), 300)
    periods = log_uniform(random, 1.2, min(most, 12) if random.random() < 0.5 else most)
    drift = 1 if random.random() < 0.7 else random.uniform(0.7, 1.4)
    return periods * t**drift + (random.random() if random.random() < 0.7 else 0)


def sine(random: Random, t: Curve) -> Curve:
    return np.sin(math.tau * cycles(random, t))


def harmonics(random: Random, t: Curve) -> Curve:
    angle = math.tau * cycles(random, t)
    overtone = np.sin(random.integers(2, 5) * angle + random.uniform(0, math.tau))
    return np.sin(angle) + random.random() * overtone


def relaxation(random: Random, t: Curve) -> Curve:
    phase = cycles(random, t) % 1
    duty = random.uniform(0.05, 0.95)
    creep = np.minimum(phase / duty, (1 - phase) / (1 - duty))
    return creep + (phase > duty) * signed(random, 0.01, 5)


def square_wave(random: Random, t: Curve) -> Curve:
    return np.tanh(log_uniform(random, 1, 50) * (sine(random, t) - random.uniform(-0.9, 0.9)))


def spike_train(random: Random, t: Curve) -> Curve:
    return np.exp(log_uniform(random, 0.5, 200) * (sine(random, t) - 1))


def doses(random: Random, t: Curve) -> Curve:
    """Each dose decays from its own time, so that they may accumulate."""
    whole, part = np.divmod(cycles(random, t), 1)
    decay = log_uniform(random, 0.1, 30)
    absorbed = np.exp(-decay * part) * -np.expm1(-log_uniform(random, 3, 300) * part)
    return absorbed - np.exp(-decay * part) * np.expm1(-decay * whole) / math.expm1(decay)


def bursts(random: Random, t: Curve) -> Curve:
    angle = math.tau * (random.uniform(1.5, 7) * t + random.random())
    active = np.sin(angle) > random.uniform(-0.5, 0.7)
    return active * (random.random() + np.exp(2 * np.sin(random.uniform(4, 15) * angle) - 2))


WAVES: list[Family] = [sine, sine, harmonics, relaxation, square_wave, spike_train, doses, bursts]


def centred_wave(random: Random, t: Curve) -> Curve:
    wave = any_of(WAVES, random, t)
    return wave - (wave.mean() if random.random() < 0.7 else wave.min())


def ringing(random: Random, t: Curve) -> Curve:
    """A step response, from barely overshooting to barely damped."""
    angle = log_uniform(random, 8, 400) * delayed(random, t)
    wave = np.exp(-log_uniform(random, 0.01, 1) * angle) * np.cos(angle + random.uniform(0, math.tau))
    return np.exp(log_uniform(random, 0.05, 4) * wave)


def dying_wave(random: Random, t: Curve) -> Curve:
    wave = centred_wave(random, t) * np.exp(-((log_uniform(random, 1, 10) * t) ** log_uniform(random, 0.7, 5)))
    return wave + signed(random, 0.01, 2) * any_of(RISES, random, t)


def growing_wave(random: Random, t: Curve) -> Curve:
    return centred_wave(random, t) * any_of(RISES, random, t)


def wave_on_trend(random: Random, t: Curve) -> Curve:
    return centred_wave(random, t) * log_uniform(random, 0.01, 5) + any_of(RISES, random, t)


def wave_after_transient(random: Random, t: Curve) -> Curve:
    wave = centred_wave(random, t) * (1 + log_uniform(random, 0.1, 5) * np.exp(-log_uniform(random, 4, 40) * t))
    return wave + signed(random, 0.2, 30) * two_exponentials(random, t)


def scattered_pulses(random: Random, t: Curve) -> Curve:
    count = random.integers(2, 7)
    since = t - random.uniform(0, log_uniform(random, 0.1, 1.2), (count, 1))
    decay = np.where(since > 0, log_uniform(random, 5, 300), log_uniform(random, 30, 1000))
    return random.uniform(0.3, 1, count) @ np.exp(-decay * np.abs(since))


# How often each family is drawn, relative to the others.
FAMILIES: dict[Family, float] = {
    **dict.fromkeys(RISES, 1),
    **dict.fromkeys(PULSES, 1.2),
    **dict.fromkeys(WAVES, 0.8),
    two_phases: 3,
    rise_and_return: 5,
    adaptation: 4,
    pulse_on_rise: 4,
    two_pulses: 3,
    waypoints: 6,
    ringing: 4,
    dying_wave: 4,
    growing_wave: 1.5,
    wave_on_trend: 3,
    wave_after_transient: 2,
    scattered_pulses: 1.5,
}
