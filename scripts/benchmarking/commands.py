"""Whole commands against what they cannot be faster than, or against the script that users would write instead."""

import json
import sys
import tempfile
from pathlib import Path

from processes import Cost, cost_of, parser_for
from selection import PUBLISHED, published
from simulators import POINTS

SPECIES = {10: "MAPK_PP", 33: "ErkActive", 201: "MF", 243: "C8_star", 328: "AS_c", 365: "Va"}
EXAMPLE = Path(__file__).parents[2] / "models" / "mapk.xml"

ROADRUNNER_SCRIPT = """
import sys, numpy, roadrunner
runner = roadrunner.RoadRunner(sys.argv[1])
amounts = runner.model.getFloatingSpeciesAmounts()[: len(runner.getIndependentFloatingSpeciesIds())]
indexes = numpy.arange(len(amounts), dtype=numpy.int32)
for factors in numpy.random.default_rng(1).uniform(0.95, 1.05, (int(sys.argv[4]), len(amounts))):
    runner.reset()
    runner.model.setFloatingSpeciesAmounts(indexes, amounts * factors)
    runner.simulate(0, float(sys.argv[2]), int(sys.argv[3]))
"""


def chain_model(length: int) -> str:
    """A stiff chain of saturating conversions, whose Jacobian has the same few entries in each row at any length."""
    math = '<math xmlns="http://www.w3.org/1998/Math/MathML">{}</math>'
    species = "".join(f'<species id="S{i}" compartment="c" initialConcentration="{1 + i % 3}"/>' for i in range(length))
    reactions = ""
    for i in range(length):
        top = f"<apply><times/><cn>{10 ** (i % 4)}</cn><ci>S{i}</ci></apply>"
        rate = f"<apply><divide/>{top}<apply><plus/><cn>1</cn><ci>S{i}</ci></apply></apply>"
        reactions += (
            f'<reaction id="r{i}"><listOfReactants><speciesReference species="S{i}"/></listOfReactants>'
            f'<listOfProducts><speciesReference species="S{(i + 1) % length}"/></listOfProducts>'
            f"<kineticLaw>{math.format(rate)}</kineticLaw></reaction>"
        )
    return (
        '<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"><model id="chain">'
        f'<listOfCompartments><compartment id="c" size="1"/></listOfCompartments><listOfSpecies>{species}'
        f"</listOfSpecies><listOfReactions>{reactions}</listOfReactions></model></sbml>"
    )


def synthesis_and_check(program: Path, folder: Path, scratch: Path) -> None:
    floor = cost_of(program.parent / "classify_once", repeats=7)
    print(f"LibTorch alone, to start and classify once: {floor.seconds:.2f} s, {floor.megabytes:.0f} MB\n")
    print("| Model | One species ÷ LibTorch | All species ÷ LibTorch | MB | check, ms | check ÷ libRoadRunner script |")
    print("| --- " * 6 + "|")
    stored, results = scratch / "properties.json", scratch / "results.json"
    for case in published(folder):
        job = [program, case.file, "--time", PUBLISHED[case.number], "-o", stored]
        one = cost_of(*job, "--species", SPECIES[case.number], repeats=7)
        everything = cost_of(*job, repeats=7)
        check = cost_of(program, "check", case.file, stored, "-o", results, repeats=7)
        found = json.loads(results.read_text())
        grid = found["setup"]["time"], POINTS
        script = cost_of(sys.executable, "-c", ROADRUNNER_SCRIPT, case.file, *grid, found["ensemble"]["samples"])
        print(
            f"| {case.number} | {one.seconds / floor.seconds:.2f} | {everything.seconds / floor.seconds:.2f} "
            f"| {everything.megabytes:.0f} | {check.seconds * 1e3:.0f} | {check.seconds / script.seconds:.3f} |",
            flush=True,
        )


def summary(program: Path, model: Path, horizon: float, samples: int, threads: int) -> Cost:
    job = ["--time", horizon, "--samples", samples, "--threads", threads]
    return cost_of(program, "simulate", model, "--summary", *job)


def scaling(program: Path, folder: Path, scratch: Path) -> None:
    clock = next(case.file for case in published(folder) if case.number == 201)
    few = summary(program, clock, 250, 4096, 1)
    samples = int(4096 * 12 / few.seconds)
    one, two = (summary(program, clock, 250, samples, threads) for threads in (1, 2))
    print(f"\nTwo threads against one, on a job of {one.seconds:.0f} s: {one.seconds / two.seconds:.2f} times")
    print(f"Memory of --summary: {few.megabytes:.0f} MB for 4096 samples, {one.megabytes:.0f} MB for {samples}")

    check = [program, "check", EXAMPLE, "--time", 3600, "--formula", "F<=900 (ppERK > 250)", "--samples"]
    small, large = (cost_of(*check, samples, repeats=1).megabytes for samples in (1000, 100_000))
    print(f"Memory of check: {small:.0f} MB for 1000 samples, {large:.0f} MB for 100000")

    seconds = []
    for length in (20, 200, 2000):
        (scratch / "chain.xml").write_text(chain_model(length))
        seconds.append(summary(program, scratch / "chain.xml", 100, 1024, 1).seconds)
    print("20, 200 and 2000 equations, 1024 samples: " + ", ".join(f"{value:.3f} s" for value in seconds))


def main() -> None:
    options = parser_for(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        synthesis_and_check(options.program, options.models, Path(scratch))
        scaling(options.program, options.models, Path(scratch))


if __name__ == "__main__":
    main()
