"""Every argument of every public function, given what it cannot take, with bounds checks on."""

import inspect
import traceback
import warnings
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import gamelab
from tests.support.calls import MANY, VALID, arguments

NEVER = [object(), float("nan"), 10**30, -(10**30), [float("nan")] * 2, [10**30] * 2, [[None]]]
SELDOM = [None, True, -1, 0, 1.5, "", "?!", [], [-1, -1], {}, np.zeros((2, 2)), pd.DataFrame()]
FREE_TEXT = {"path", "checkpoint", "title", "text", "xlabel", "ylabel"}
ANY_NUMBERS = {"plain", "package"}  # what a notebook computed, which may be True or False
# Results and moves are made by gamelab, which checks them wherever they are passed back in.
RECORDS = {"Run", "Comparison", "View"}


def public_functions():
    for module in VALID:
        for name in module.__all__:
            value = getattr(module, name)
            plain = isinstance(value, type) and issubclass(value, tuple | BaseException)
            if callable(value) and not plain and name not in RECORDS:
                yield pytest.param(module, value, id=f"{module.__name__}.{name}")
            if name == "Game":
                yield pytest.param(module, value.from_position, id=f"{module.__name__}.position")


def call(function, given):
    """Pass everything by its name, except what can only be passed by its place."""
    parameters = inspect.signature(function).parameters.values()
    placed = {p.name: p.default for p in parameters if p.kind is p.POSITIONAL_ONLY}
    named = {name: value for name, value in given.items() if name not in placed}
    return function(*(given.get(name, usual) for name, usual in placed.items()), **named)


def outcome(function, given):
    """Whether the call was "taken", "refused" by a check of ours, or else what went wrong."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", gamelab.TuningWarning)
            warnings.filterwarnings("ignore", "no luck was taken out")
            call(function, given)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        ours = Path(gamelab.__file__).parent in Path(frame.filename).parents
        expected = isinstance(error, ValueError | TypeError | FileNotFoundError)
        if ours and expected and frame.line.startswith("raise"):
            return "refused"
        return f"{error!r:.150} at {Path(frame.filename).name}:{frame.lineno}"
    finally:
        pyplot.close("all")
    return "taken"


def test_bounds_checks_are_on():
    assert numba.config.BOUNDSCHECK


@pytest.mark.slow
@pytest.mark.parametrize(("module", "function"), list(public_functions()))
def test_a_bad_argument_meets_a_check_of_ours(module, function):
    faults = []
    everything = inspect.signature(function).parameters.items()
    parameters = {n: p for n, p in everything if n != "ax" and p.kind not in MANY}
    if len(parameters) > 1:  # or another argument could be what is refused
        assert outcome(function, arguments(module, function, None)) == "taken"
    for name, parameter in parameters.items():
        never = NEVER + [True] * (
            "bool" not in str(parameter.annotation) and name not in ANY_NUMBERS
        )
        never += ["?!"] * (name not in FREE_TEXT)
        for value in [*never, *(value for value in SELDOM if value is not parameter.default)]:
            found = outcome(function, arguments(module, function, name) | {name: value})
            allowed = ["refused"] if any(value is v for v in never) else ["refused", "taken"]
            if found not in allowed:
                faults.append(f"{name}={value!r:.30}: {found}")
    assert not faults, "\n".join(faults)
