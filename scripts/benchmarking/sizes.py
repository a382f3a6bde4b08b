"""Every command on a small, a typical and the largest model, and at ten times the samples, points and species."""

import json
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from commands import EXAMPLE, chain_model
from processes import Cost, cost_of, parser_for
from simulators import POINTS


@dataclass(frozen=True)
class Job:
    model: Path
    parameter: str
    value: float
    samples: int = 1000
    options: tuple[object, ...] = ()


def costs(program: Path, job: Job, scratch: Path) -> dict[str, Cost]:
    stored = scratch / "properties.json"
    synthesis = [program, job.model, *job.options, "-o", stored]
    found = {"synth": cost_of(*synthesis), "synth --report": cost_of(*synthesis, "--report", scratch / "page.html")}
    setup = json.loads(stored.read_text())["setup"]
    grid = "--time", setup["time"], "--points", setup.get("points", POINTS)
    unknown = f"{job.parameter}={job.value / 3}:{job.value * 30}"
    commands = {
        "check": ["check", job.model, stored],
        "check --samples": ["check", job.model, stored, "--samples", job.samples],
        "diff": ["diff", job.model, *job.options, "--set-new", f"{job.parameter}={job.value * 2}"],
        "calibrate": ["calibrate", job.model, stored, "--parameter", unknown, "--max-seconds", 60],
        "simulate": ["simulate", job.model, *grid],
        "simulate --samples": ["simulate", job.model, *grid, "--samples", job.samples],
    }
    found |= {name: cost_of(program, *words) for name, words in commands.items()}
    shutil.rmtree(scratch / "batch", ignore_errors=True)
    found["batch"] = cost_of(program, "batch", job.model, *job.options, "-o", scratch / "batch", repeats=1)
    return found


def main() -> None:
    options = parser_for(__doc__).parse_args()
    typical, largest = (next(options.models.parent.glob(f"*/BIOMD{number:010}.xml")) for number in (33, 469))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for length in (50, 500):
            (scratch / f"{length}.xml").write_text(chain_model(length))
        jobs = {
            "Small": Job(EXAMPLE.with_name("enzyme.xml"), "k3", 0.1),
            "Typical": Job(typical, "krbEGF", 2.185e-5),
            "Largest": Job(largest, "s_0003", 0.1),
            "10x samples": Job(typical, "krbEGF", 2.185e-5, 10_000, ("--probability", 0.99)),
            "10x points": Job(typical, "krbEGF", 2.185e-5, options=("--points", 2001)),
            "50 species": Job(scratch / "50.xml", "S0", 1),
            "500 species": Job(scratch / "500.xml", "S0", 1),
        }
        print("Seconds (MB)")
        for number, (label, job) in enumerate(jobs.items()):
            found = costs(options.program, job, scratch)
            if number == 0:
                print("| Job | " + " | ".join(f"`{name}`" for name in found) + " |")
                print("| --- " + "| --: " * len(found) + "|")
            cells = (f"{cost.seconds:.2f} ({cost.megabytes:.0f})" for cost in found.values())
            print(f"| {label} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
