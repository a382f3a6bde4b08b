"""Measures what annealing adds to the bounds, and how often rules overrule the network."""

import json
import math
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from processes import parser_for

NUMBER = r"-?[\d.]+(?:e[+-]?\d+)?"
TEMPLATES = Path(__file__).parents[2] / "templates"


@dataclass(frozen=True)
class Shape:
    template: str
    favourite: str | None  # The network's first choice.
    widths: list[float]  # Of all bands but the initial one.
    deadlines: list[float]
    stays: list[float]


def read_shapes(folder: Path) -> dict[tuple[str, str], Shape]:
    shapes = {}
    for file in folder.glob("*.json"):
        for entry in json.loads(file.read_text()).get("properties", []):
            if entry["kind"] != "shape":
                continue
            formula = entry["formula"]
            bands = re.findall(rf"\(({NUMBER}) <= \S+ <= ({NUMBER})\)", formula)
            shapes[file.stem, entry["species"][0]] = Shape(
                entry["template"],
                entry["classifier"][0]["template"] if entry.get("classifier") else None,
                [float(high) - float(low) for low, high in bands[1:]],
                [float(time) for time in re.findall(rf"[FU]<=({NUMBER})", formula)],
                [float(time) for time in re.findall(rf"G<=({NUMBER})", formula)],
            )
    return shapes


def mean_ratio(pairs: list[tuple[float, float]]) -> float:
    return statistics.geometric_mean(new / old for old, new in pairs if old > 0 and new > 0)


def compare(plain: dict[tuple[str, str], Shape], annealed: dict[tuple[str, str], Shape]) -> str:
    """The species that get the same template either way."""
    same = [(plain[key], new) for key, new in annealed.items() if key in plain and plain[key].template == new.template]
    cells = [f"{sum(old != new for old, new in same) / len(same):.0%}"]
    for field in ("widths", "deadlines", "stays"):
        pairs = [pair for old, new in same for pair in zip(getattr(old, field), getattr(new, field), strict=False)]
        cells.append(f"{mean_ratio(pairs):.2f}")
    return " | ".join(cells)


def overruled(shapes: list[Shape]) -> str:
    templates = [json.loads(file.read_text()) for file in TEMPLATES.glob("*.json")]
    shape_of = {template["id"]: template.get("shape", template["id"]) for template in templates}
    ranked = [shape for shape in shapes if shape.favourite]
    changes = Counter((s.favourite, s.template) for s in ranked if shape_of[s.template] != s.favourite)
    lines = [f"Of {len(shapes)} shapes the network ranked {len(ranked)}, and rules overruled it on {changes.total()}:"]
    return "\n".join(lines + [f"  {old} became {new}: {count}" for (old, new), count in changes.most_common()])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--every", type=int, default=5, help="take every Nth model")
    arguments = parser.parse_args()
    models = sorted(arguments.models.glob("*.xml"))[:: arguments.every]
    found, seconds = {}, {}
    for chains in (0, 1, 4):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                [arguments.program.parent / "synthesize_with_chains", str(chains), folder, *models], check=True
            )
            found[chains] = read_shapes(Path(folder))
            rows = json.loads(Path(folder, "summary.json").read_text())["models"]
            seconds[chains] = [row["seconds"] for row in rows if row["status"] == "done"]
    print(f"{len(seconds[1])} models\n")
    print("| Chains | Shapes changed | Band widths | Deadlines | Stays | Median time | Total time |")
    for chains in (1, 4):
        median = statistics.median(seconds[chains]) / statistics.median(seconds[0])
        total = math.fsum(seconds[chains]) / math.fsum(seconds[0])
        print(f"| {chains} | {compare(found[0], found[chains])} | {median:.2f} | {total:.2f} |")
    print("\n" + overruled(list(found[1].values())))


if __name__ == "__main__":
    main()
