"""Compares clamps, disabled reactions and equilibration with the same protocols scripted in libRoadRunner."""

from collections import Counter
from pathlib import Path

from processes import cost_of, isolated, parser_for
from selection import PUBLISHED, Case, published, select
from simulators import SimulationError, Table, errors, propsynth, roadrunner_model, roadrunner_run

TIGHT = (1e-10, 1e-20)
LIMIT = 1e-3
Script = tuple[list[str], list[str], Table]


def clamp(model: Path, horizon: float) -> Script:
    runner = roadrunner_model(model)
    ids = runner.model.getFloatingSpeciesIds()
    held = max(runner.getIndependentFloatingSpeciesIds(), key=lambda name: runner[f"[{name}]"])
    value = runner[f"[{held}]"] / 2
    runner.setBoundary(held, True)
    runner[f"[{held}]"] = value
    return ["--clamp", f"concentration({held})={value!r}"], ids, roadrunner_run(runner, ids, horizon, TIGHT)


def disable(model: Path, horizon: float) -> Script:
    runner = roadrunner_model(model)
    ids = runner.model.getFloatingSpeciesIds()
    reactions = runner.model.getReactionIds()
    reaction = reactions[len(reactions) // 2]
    runner.setKineticLaw(reaction, "0")
    return ["--disable", reaction], ids, roadrunner_run(runner, ids, horizon, TIGHT)


def equilibrate(model: Path, horizon: float) -> Script:
    """Rests for a long time, and then gets back the starting value of its most abundant species."""
    runner = roadrunner_model(model)
    ids = runner.model.getFloatingSpeciesIds()
    stimulus = max(runner.getIndependentFloatingSpeciesIds(), key=lambda name: runner[f"[{name}]"])
    value = runner[f"[{stimulus}]"]
    runner[f"[{stimulus}]"] = value / 2
    roadrunner_run(runner, ids, 1e6 * horizon, TIGHT)
    runner[f"[{stimulus}]"] = value
    options = ["--equilibrate", "--before", f"concentration({stimulus})={value / 2!r}"]
    return options, ids, roadrunner_run(runner, ids, horizon, TIGHT)


def is_plain(case: Case) -> bool:
    """In libRoadRunner, events undo a clamp, time runs on at rest and initial assignments do not follow."""
    text = case.file.read_text(encoding="utf-8")
    return case.equations < 100 and not any(mark in text for mark in ("<event ", "symbols/time", "<initialAssignment"))


def scan_cost(program: Path, folder: Path) -> None:
    model = next(case.file for case in published(folder) if case.number == 33)
    job = [program, model, "--species", "ErkActive", "--time", 60, "--template", "sustained"]
    one, twenty = cost_of(*job, "--set", "NGF=1e5"), cost_of(*job, "--scan", "NGF=1e4:1e6:20")
    print(f"Without LibTorch's start, 20 doses take {twenty.seconds / one.seconds:.1f} times as long as one")


def main() -> None:
    options = parser_for(__doc__).parse_args()
    tally: Counter[str] = Counter()
    for case in filter(is_plain, select(options.models)):
        horizon = PUBLISHED.get(case.number) or float(propsynth(options.program, case.file)[1][-1, 0])
        for protocol in (clamp, disable, equilibrate):
            if (script := isolated(protocol, case.file, horizon, seconds=10)) is None:
                tally[f"{protocol.__name__}: libRoadRunner fails"] += 1
                continue
            words, ids, exact = script
            columns = (word for name in ids for word in ("--species", name))
            try:
                ours = propsynth(options.program, case.file, "--time", horizon, *words, *columns)[1][:, 1:]
                # What has run out at rest is only each solver's own noise.
                seen = abs(exact).max(axis=0) > 1e-6 * abs(exact).max()
                gap = errors(ours, exact)[seen].max()
                verdict, detail = ("agrees", "") if gap <= LIMIT else ("differs", f"by {gap:.1e}")
            except SimulationError as error:
                verdict, detail = "refused", str(error)
            tally[f"{protocol.__name__}: {verdict}"] += 1
            if detail:
                print(f"{case.number} {' '.join(words)}: {detail}")
    for verdict, count in sorted(tally.items()):
        print(f"{count:4} {verdict}")
    scan_cost(options.program, options.models)


if __name__ == "__main__":
    main()
