"""propsynth, libRoadRunner and COPASI behind one small interface."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
POINTS = 201


class SimulationError(Exception):
    """A simulator refused a model or gave up on it."""


def propsynth(program: Path, *words: object) -> tuple[list[str], Table]:
    """The header and rows that `propsynth simulate` prints."""
    done = subprocess.run([program, "simulate", *map(str, words)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SimulationError(" ".join(done.stderr.split()))
    header, *rows = done.stdout.splitlines()
    return header.split(","), np.loadtxt(rows, delimiter=",", ndmin=2)


def roadrunner_model(model: Path) -> Any:
    import roadrunner

    roadrunner.Logger.disableLogging()
    return roadrunner.RoadRunner(str(model))


def roadrunner_selections(runner: Any, ids: list[str]) -> list[str]:
    """libRoadRunner's names for what the ids mean in the model's own mathematics."""
    species = {*runner.model.getFloatingSpeciesIds(), *runner.model.getBoundarySpeciesIds()}
    return [f"[{name}]" if name in species and not runner.getHasOnlySubstanceUnits(name) else name for name in ids]


def roadrunner_species(runner: Any) -> list[str]:
    """Its floating species, or else the variables of its rate rules."""
    return list(runner.model.getFloatingSpeciesIds() or runner.getRateRuleIds())


def roadrunner_run(runner: Any, ids: list[str], horizon: float, tolerances: tuple[float, float] | None) -> Table:
    """One run from the model's present state; `tolerances` are relative and absolute, or else its defaults."""
    if tolerances:
        runner.integrator.relative_tolerance, runner.integrator.absolute_tolerance = tolerances
        runner.integrator.maximum_num_steps = 1_000_000
    try:
        return np.array(runner.simulate(0, horizon, POINTS, selections=roadrunner_selections(runner, ids)))
    except RuntimeError as error:
        raise SimulationError(str(error)) from error


class Copasi:
    """A time course task that is set up once and can be run many times."""

    def __init__(self, model: Path, horizon: float, tolerances: tuple[float, float] | None) -> None:
        import COPASI

        self.data = COPASI.CRootContainer.addDatamodel()
        if not self.data.importSBML(str(model)):
            raise SimulationError("COPASI cannot import the model")
        self.task = self.data.getTask("Time-Course")
        self.task.setMethodType(COPASI.CTaskEnum.Method_deterministic)
        problem = self.task.getProblem()
        problem.setAutomaticStepSize(False)
        problem.setStepNumber(POINTS - 1)
        problem.setDuration(horizon)
        problem.setTimeSeriesRequested(True)
        if tolerances:
            for name, value in zip(("Relative Tolerance", "Absolute Tolerance"), tolerances, strict=True):
                self.task.getMethod().getParameter(name).setDblValue(value)
        self.task.initialize(COPASI.CCopasiTask.OUTPUT_UI)

    def run(self) -> None:
        if not self.task.processRaw(True):
            raise SimulationError("COPASI cannot integrate the model")

    def table(self, ids: list[str]) -> Table:
        """The last run; species are concentrations, and an id that COPASI did not record is NaN."""
        series = self.task.getTimeSeries()
        columns = {series.getSBMLId(i, self.data): i for i in range(series.getNumVariables())}
        table = np.full((POINTS, len(ids)), np.nan)
        for column, name in enumerate(ids):
            if name in columns:
                table[:, column] = [series.getConcentrationData(step, columns[name]) for step in range(POINTS)]
        return table


def errors(found: Table, exact: Table) -> Table:
    """For each column, the largest difference as a fraction of the variable's size."""
    with np.errstate(all="ignore"):
        size = np.max(np.where(np.isfinite(exact), np.abs(exact), 0), axis=0)
        same = (found == exact) | (np.isnan(found) & np.isnan(exact))
        difference = np.where(same, 0, np.nan_to_num(np.abs(found - exact), nan=np.inf)).max(axis=0)
        result: Table = np.where(difference == 0, 0, difference / size)
        return result
