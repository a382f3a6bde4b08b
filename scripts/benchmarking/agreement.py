"""Compares every model's nominal run with libRoadRunner's, and asks COPASI where the two differ."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from processes import isolated, parser_for
from simulators import POINTS, Copasi, SimulationError, Table, errors, propsynth
from simulators import roadrunner_model as load
from simulators import roadrunner_run as run
from simulators import roadrunner_species as species_of

LIMIT = 1e-3


def roadrunner_twice(model: Path, horizon: float) -> tuple[list[str], Table, Table]:
    """At two tight tolerances, to show which curves libRoadRunner itself is sure of."""
    runner = load(model)
    ids = species_of(runner)
    table = run(runner, ids, horizon, (1e-11, 1e-22))
    if not ids or np.isnan(table[-1]).all():
        raise SimulationError("no result")
    return ids, table, run(load(model), ids, horizon, (1e-9, 1e-18))


def copasi_once(model: Path, horizon: float, ids: list[str], tolerances: tuple[float, float]) -> Table:
    copasi = Copasi(model, horizon, tolerances)
    copasi.run()
    return copasi.table(ids)


def compare(program: Path, model: Path) -> tuple[str, str]:
    """A verdict, and the details if it is not plain agreement."""
    try:
        horizon = float(propsynth(program, model)[1][-1, 0])
    except SimulationError:
        horizon = 100
    theirs = isolated(roadrunner_twice, model, horizon, seconds=30)
    if theirs is None:
        return "libRoadRunner cannot simulate it", ""
    ids, exact, looser = theirs
    job = [model, "--time", horizon, "--points", POINTS]
    try:
        ours = propsynth(program, *job, *(word for name in ids for word in ("--species", name)))[1][:, 1:]
    except SimulationError as error:
        return "refused", str(error)
    gap = errors(ours, exact)
    apart = gap > LIMIT
    if not apart.any():
        return "agrees", ""

    detail = f"to time {horizon:g}, {apart.sum()} of {len(ids)} differ, {ids[gap.argmax()]} by {gap.max():.1e}"
    noise = np.maximum(np.abs(exact), np.abs(ours)).max(axis=0) < 1e-12 * np.nanmax(np.abs(exact))
    apart &= ~noise
    if not apart.any():
        return "differs only in species below 1e-12 of the largest", detail
    if (errors(looser, exact)[apart] > LIMIT / 10).all():
        return "libRoadRunner's own answer changes with its tolerance (chaos or noise)", detail
    concentrations = (word for name in ids for word in ("--species", f"concentration({name})"))
    with suppress(SimulationError):  # They may be parameters.
        ours = propsynth(program, *job, *concentrations)[1][:, 1:]
    for tolerances in ((1e-10, 1e-20), (1e-8, 1e-12)):
        third = isolated(copasi_once, model, horizon, ids, tolerances, seconds=30)
        if third is not None and (errors(ours, third)[apart] <= LIMIT).all():
            return "COPASI agrees with propsynth", detail
    return "unexplained", detail


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", type=int, nargs="+", help="BioModels numbers")
    options = parser.parse_args()
    models = sorted(options.models.glob("BIOMD*.xml"))
    models = [model for model in models if not options.only or int(model.stem[5:]) in options.only]
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(2) as pool:
        for model, (verdict, detail) in zip(models, pool.map(partial(compare, options.program), models), strict=True):
            tally[verdict] += 1
            if detail:
                print(f"{model.stem}: {verdict}: {detail}", flush=True)
    for verdict, count in tally.most_common():
        print(f"{count:5} {verdict}")


if __name__ == "__main__":
    main()
