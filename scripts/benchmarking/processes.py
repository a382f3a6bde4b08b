"""Running things in processes of their own, to measure them and to survive them."""

import argparse
import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from simulators import SimulationError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("models", type=Path, help="a folder of models, such as BioModels named BIOMD*.xml")
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build" / "propsynth")
    return parser


def peak_megabytes() -> float:
    """Of this process since it started its program; the usual counter also remembers the parent."""
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) / 1024


def cost_of(*command: object, repeats: int = 3) -> Cost:
    """The whole process, at its quickest. Exit status 1 is a verdict, not a failure."""
    costs = []
    for _ in range(repeats):
        started = time.perf_counter()
        timed = ["/usr/bin/time", "--quiet", "--format=%M", *map(str, command)]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode not in (0, 1):
            raise SimulationError(done.stderr)
        costs.append(Cost(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024))
        if costs[-1].seconds > 3:
            break
    return min(costs, key=lambda cost: cost.seconds)


def silence() -> None:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def isolated(function: Callable[..., Result], *arguments: Any, seconds: float = 120) -> Result | None:
    """None if a peer refuses the model, crashes or takes too long."""
    with multiprocessing.get_context("spawn").Pool(1, initializer=silence) as pool:
        try:
            return pool.apply_async(function, arguments).get(seconds)
        except (SimulationError, RuntimeError, multiprocessing.TimeoutError):
            return None
