"""Time per trajectory, error and memory of propsynth, libRoadRunner and COPASI, as a Markdown table."""

import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from processes import Cost, cost_of, isolated, parser_for, peak_megabytes
from selection import PUBLISHED, Case, select
from simulators import (
    POINTS,
    Copasi,
    SimulationError,
    Table,
    errors,
    propsynth,
    roadrunner_model,
    roadrunner_run,
    roadrunner_selections,
    roadrunner_species,
)

SAMPLES = 8192
CHECKED_SAMPLES = 64
TIGHT = [(1e-11, 1e-18), (1e-9, 1e-14)]


def seconds_per_call(run: Callable[[], object]) -> float:
    """The quickest of three short bursts, after one call to warm up."""
    run()
    bursts = []
    for _ in range(3):
        started, calls = time.perf_counter(), 0
        while calls == 0 or time.perf_counter() - started < 0.1:
            run()
            calls += 1
        bursts.append((time.perf_counter() - started) / calls)
    return min(bursts)


def time_roadrunner(model: Path, horizon: float) -> tuple[Cost, list[str], Table, Table]:
    """The bare loop of reset, set and simulate, with CVODE's quicker method; then a default and a tight run."""
    runner = roadrunner_model(model)
    ids = roadrunner_species(runner)
    table = roadrunner_run(runner, ids, horizon, None)
    runner.timeCourseSelections = roadrunner_selections(runner, ids)
    runner.resetAll()
    amounts = runner.model.getFloatingSpeciesAmounts()[: len(runner.getIndependentFloatingSpeciesIds())]
    indexes = np.arange(len(amounts), dtype=np.int32)
    starts = iter(amounts * np.random.default_rng(1).uniform(0.95, 1.05, (20_000, len(amounts))))

    def run() -> None:
        runner.reset()
        runner.model.setFloatingSpeciesAmounts(indexes, next(starts))
        runner.simulate(0, horizon, POINTS)

    seconds = seconds_per_call(run)
    megabytes = peak_megabytes()
    runner.integrator.stiff = False
    with suppress(RuntimeError):  # Too stiff for Adams' method.
        seconds = min(seconds, seconds_per_call(run))
    for tolerances in TIGHT:
        with suppress(SimulationError):
            return (
                Cost(seconds, megabytes),
                ids,
                table,
                roadrunner_run(roadrunner_model(model), ids, horizon, tolerances),
            )
    raise SimulationError("no tight run")


def time_copasi(model: Path, horizon: float) -> Cost:
    copasi = Copasi(model, horizon, None)
    return Cost(seconds_per_call(copasi.run), peak_megabytes())


def our_error(program: Path, *job: object) -> float:
    """The worst of the first samples at default tolerances, against the same samples at tight ones."""
    _, found = propsynth(program, *job, "--samples", CHECKED_SAMPLES)
    _, exact = propsynth(program, *job, "--samples", CHECKED_SAMPLES, "--rtol", 1e-10)
    pairs = zip(np.split(found, CHECKED_SAMPLES), np.split(exact, CHECKED_SAMPLES), strict=True)
    return max(float(errors(ours[:, 2:], tight[:, 2:]).max()) for ours, tight in pairs)


def measure(program: Path, case: Case) -> tuple[float, float | None]:
    """Prints a row, and returns how many times faster we are than libRoadRunner and than COPASI."""
    horizon = PUBLISHED.get(case.number) or float(propsynth(program, case.file)[1][-1, 0])
    measured = isolated(time_roadrunner, case.file, horizon)
    if measured is None:
        raise SimulationError("libRoadRunner fails on it, or on its varied samples")
    roadrunner, ids, default, exact = measured
    copasi = isolated(time_copasi, case.file, horizon)

    job = [case.file, "--time", horizon, "--points", POINTS, *(word for name in ids for word in ("--species", name))]
    cost = cost_of(program, "simulate", *job, "--samples", SAMPLES, "--summary", "--threads", 1)
    seconds = cost.seconds / SAMPLES
    references_differ = errors(propsynth(program, *job, "--rtol", 1e-10)[1][:, 1:], exact).max()
    cells = [
        f"{case.number} | {len(ids)} | {' '.join(case.features)} | {horizon:g}",
        f"{seconds * 1e6:.1f} | {roadrunner.seconds / seconds:.1f}",
        f"{copasi.seconds / seconds:.1f}" if copasi else "fails",
        f"{our_error(program, *job):.0e} | {errors(default, exact).max():.0e} | {references_differ:.0e}",
        f"{cost.megabytes:.0f} / {roadrunner.megabytes:.0f} / " + (f"{copasi.megabytes:.0f}" if copasi else "-"),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return roadrunner.seconds / seconds, copasi.seconds / seconds if copasi else None


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", type=int, nargs="+", help="BioModels numbers")
    options = parser.parse_args()
    print(
        "| Model | Species | Has | Horizon | Our µs | × libRoadRunner | × COPASI "
        "| Our error | libRoadRunner's | References differ | MB: ours / libRoadRunner / COPASI |\n"
        + "| --- " * 11
        + "|"
    )
    ratios = []
    for case in select(options.models):
        try:
            if not options.only or case.number in options.only:
                ratios.append(measure(options.program, case))
        except SimulationError as error:
            print(f"| {case.number} | | left out: {error} |")
    for peer, column in (("libRoadRunner", 0), ("COPASI", 1)):
        known = [ratio for pair in ratios if (ratio := pair[column])]
        print(f"\n{peer}: geometric mean {statistics.geometric_mean(known):.1f}, least {min(known):.1f}")


if __name__ == "__main__":
    main()
