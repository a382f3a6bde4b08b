"""Prints the arguments of clang-tidy for each unit of a compilation database: its settings, and its file."""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def sources_of(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in re.findall(r'#include "(.*)"', unit.read_text(encoding="utf-8"))]


def main() -> None:
    files = {Path(entry["file"]) for entry in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))}
    units = {unit: sources_of(unit) for unit in files if unit.suffix != ".c"}
    for unit in sorted(units, key=lambda unit: -sum(source.stat().st_size for source in units[unit])):
        folder = ROOT / "tests" if units[unit][0].is_relative_to(ROOT / "tests") else ROOT
        print(f"--config-file={folder / '.clang-tidy'}", unit, sep="\0", end="\0")


if __name__ == "__main__":
    main()
