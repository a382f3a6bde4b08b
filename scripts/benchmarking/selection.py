"""The benchmark's models, picked by a rule that looks at nothing but their files."""

import re
from dataclasses import dataclass
from pathlib import Path

PUBLISHED = {10: 3600, 33: 60, 201: 250, 243: 360, 328: 600, 365: 1200}
# The least and most equations of each size class, and how many models it gives.
SIZES = [(3, 5, 6), (6, 10, 6), (11, 20, 6), (21, 50, 6), (51, 120, 5), (121, 800, 3)]
WITH_FEATURE = 4


@dataclass(frozen=True)
class Case:
    file: Path
    equations: int
    features: tuple[str, ...]

    @property
    def number(self) -> int:
        return int(self.file.stem.removeprefix("BIOMD"))


def describe(file: Path) -> Case | None:
    """None for what has no kinetics, or needs what the peers do not support."""
    text = file.read_text(encoding="utf-8", errors="replace")
    unusable = ("FLUX_VALUE", "OBJECTIVE_COEFFICIENT", "symbols/delay", 'fast="true"', "<algebraicRule")
    if "<kineticLaw" not in text or any(word in text for word in unusable):
        return None
    species = [tag for tag in re.findall(r"<species\s[^>]*>", text) if 'boundaryCondition="true"' not in tag]
    features = {"events": "<event ", "piecewise": "<piecewise", "powers": "<power"}
    found = tuple(name for name, mark in features.items() if mark in text)
    return Case(file, len(species) + text.count("<rateRule"), found)


def spaced(cases: list[Case], count: int) -> list[Case]:
    return [cases[(2 * i + 1) * len(cases) // (2 * count)] for i in range(min(count, len(cases)))]


def published(folder: Path) -> list[Case]:
    files = [next(folder.parent.glob(f"*/BIOMD{number:010}.xml")) for number in PUBLISHED]
    return [case for case in map(describe, files) if case]


def select(folder: Path) -> list[Case]:
    """The published models; then, evenly spaced by number, some of each size, some with events, some piecewise."""
    cases = [case for case in map(describe, sorted(folder.glob("BIOMD*.xml"))) if case and case.number not in PUBLISHED]
    chosen = published(folder)
    for least, most, count in SIZES:
        chosen += spaced([case for case in cases if least <= case.equations <= most], count)
    for feature in ("events", "piecewise"):
        unused = [case for case in cases if feature in case.features and case.equations >= 3 and case not in chosen]
        chosen += spaced(unused, WITH_FEATURE)
    return chosen
