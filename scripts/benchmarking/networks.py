"""BioNetGen networks: agreement with its own ODE run, and exact stochastic simulation against it and libRoadRunner."""

import importlib.util
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from processes import cost_of, isolated, parser_for
from simulators import POINTS, SimulationError, Table, errors, propsynth, roadrunner_model

# The horizons of the stochastic runs, long enough for loading not to matter.
STOCHASTIC = {
    "CaOscillate_Func": 2,
    "CaOscillate_Sat": 2,
    "Motivating_example_cBNGL": 40,
    "Repressilator": 100,
    "localfunc": 20_000,
    "michment": 2000,
    "test_fixed": 5000,
    "tlbr": 1000,
    "toy-jim": 20_000,
}
# What the networks given may lack.
OTHER_LAWS = """begin parameters
1 k 2
2 K 30
3 n 2.5
end parameters
begin species
1 A() 100
2 E() 20
3 B() 0
4 C() 0
end species
begin reactions
1 1,2 3,2 MM k K
2 3,2 4,2 Hill k K n
3 4,2 1,2 Sat k K K
4 4 1 Sat k
end reactions
begin groups
1 a 1
2 b 3
3 c 4
end groups
"""


def bionetgen_folder() -> Path:
    """Only its programs are used, so the package need not be importable."""
    package = importlib.util.find_spec("bionetgen")
    if package is None or package.origin is None:
        raise SystemExit("bionetgen is not installed")
    return Path(package.origin).parent / "bng-linux"


def run_network(network: Path, scratch: Path, horizon: float, *method: object) -> tuple[float, Table]:
    """The seconds that BioNetGen's simulator takes, and its groups."""
    command = [bionetgen_folder() / "bin/run_network", "-o", scratch / "run", *method, "--cdat", 0, "-g", network]
    started = time.perf_counter()
    done = subprocess.run(
        [*map(str, [*command, network, horizon / (POINTS - 1), POINTS - 1])], capture_output=True, check=False
    )
    if done.returncode != 0:
        raise SimulationError(" ".join((done.stdout + done.stderr).decode().split())[-100:])
    return time.perf_counter() - started, np.loadtxt(scratch / "run.gdat", ndmin=2)[:, 1:]


def as_sbml(network: Path, scratch: Path) -> Path:
    """By BioNetGen's own export, which no longer reads the rules and patterns that older files repeat."""
    unused = r"begin (molecule types|observables|reaction rules|compartments)\s.*?end \1"
    plain = scratch / "plain.net"
    plain.write_text(re.sub(unused, "", network.read_text(), flags=re.DOTALL))
    (scratch / "export.bngl").write_text(f'readFile({{file=>"{plain}"}})\nwriteSBML({{prefix=>"{network.stem}"}})\n')
    subprocess.run(
        ["perl", bionetgen_folder() / "BNG2.pl", "export.bngl"], cwd=scratch, capture_output=True, check=False
    )
    return next(scratch.glob(f"{network.stem}*.xml"), scratch / "none")


def time_gillespie(model: Path, horizon: float) -> float:
    runner = roadrunner_model(model)
    runner.setIntegrator("gillespie")
    runner.integrator.variable_step_size = False
    started, runs = time.perf_counter(), 0
    while time.perf_counter() - started < 0.5:
        runner.reset()
        runner.simulate(0, horizon, POINTS)
        runs += 1
    return (time.perf_counter() - started) / runs


def ode_gap(program: Path, network: Path, scratch: Path) -> float:
    horizon = float(propsynth(program, network)[1][-1, 0])
    theirs = run_network(network, scratch, horizon, "-p", "cvode", "-a", 1e-12, "-r", 1e-11)[1]
    ours = propsynth(program, network, "--time", horizon)[1][:, 1:]
    return float(errors(ours, theirs).max())


def bionetgen_seconds(network: Path, scratch: Path, horizon: float) -> float | None:
    """None for a truncated network, which it wants to extend as it runs."""
    try:
        loading = min(run_network(network, scratch, 1e-9, "-p", "ssa", "-h", 1)[0] for _ in range(3))
        runs = [run_network(network, scratch, horizon, "-p", "ssa", "-h", seed)[0] for seed in (1, 2, 3)]
    except SimulationError:
        return None
    return statistics.mean(runs) - loading


def ssa_seconds(program: Path, network: Path, scratch: Path) -> tuple[float, list[float | None]]:
    """For one run: ours with its share of the whole process, and theirs without loading."""
    horizon = STOCHASTIC[network.stem]
    peers = [bionetgen_seconds(network, scratch, horizon)]
    peers.append(isolated(time_gillespie, as_sbml(network, scratch), horizon, seconds=6))
    if not any(peers):
        raise SimulationError("both peers fail")
    samples = max(8, int(3 / min(filter(None, peers))))
    job = ["--engine", "ssa", "--time", horizon, "--vary", "0%", "--samples", samples, "--summary", "--threads", 1]
    ours = cost_of(program, "simulate", network, *job, repeats=1).seconds / samples
    return ours, peers


def main() -> None:
    options = parser_for(__doc__).parse_args()
    print("| Network | Reactions | ODE difference | Our ms | × BioNetGen | × libRoadRunner |\n" + "| --- " * 6 + "|")
    ratios = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "other-laws.net").write_text(OTHER_LAWS)
        for network in [*sorted(options.models.resolve().glob("*.net")), scratch / "other-laws.net"]:
            reactions = re.findall(r"begin reactions\n(.*?)end reactions", network.read_text(), re.DOTALL)[0].count(
                "\n"
            )
            cells = ""
            try:
                cells = f"{ode_gap(options.program, network, scratch):.0e} | "
                if network.stem in STOCHASTIC:
                    ours, peers = ssa_seconds(options.program, network, scratch)
                    ratios.append(min(filter(None, peers)) / ours)
                    cells += " | ".join(
                        [f"{ours * 1e3:.2f}", *(f"{peer / ours:.1f}" if peer else "fails" for peer in peers)]
                    )
            except SimulationError as error:
                cells += str(error)
            print(f"| {network.stem} | {reactions} | {cells} |", flush=True)
    print(f"\nAgainst the faster peer: geometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
