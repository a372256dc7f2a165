"""The built-in agents of Pig."""

import functools

import numpy as np

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentData, AgentSpec, Parameter
from gamelab.core.native.kernels import Choice, Record, kernel, new_record

from .rules import HOLD, ROLL, Rules

MEMORY = np.dtype([("enough", np.int32)], align=True)


@kernel
def hold_at(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    choice.values[HOLD] = state.at_stake
    choice.values[ROLL] = min(memory.enough, rules.goal - state.banked[state.seat]) - 0.5
    return HOLD if choice.values[HOLD] > choice.values[ROLL] else ROLL


def prepare(rules: Rules, players: int, enough: int) -> AgentData:
    caveat = None if rules.goal == Rules().goal else "was tuned for a goal of 100"
    return AgentData(new_record(MEMORY, enough=enough), caveat=caveat)


SPECS = {
    "random": RANDOM,
    "expert": AgentSpec(
        hold_at,
        "Holds once the turn is worth enough, or wins.",
        prepare,
        {"enough": Parameter(20, functools.partial(checks.whole, low=2, high=1000))},
    ),
}
AGENTS = listing(SPECS)
