"""What a position is worth: a lone player's final score, or each seat's share of the win.

The seats that still have to write the roll do so as the expert would. Each sheet then has its
learned value, and a lead counts for more the less the coming rolls can change a score.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below, stream
from gamelab.core.native.kernels import OVER, Array, Record, kernel, new_record

from ..rules import compiled
from ..rules.compiled import MAX_PAIRS, MAX_SEATS, STATE
from ..rules.options import MAX_FACES, MAX_SIZE, Rules
from ..rules.scoring import score
from ..rules.sheet import EMPTY, rolls_in
from . import expert
from .features import new_valuer
from .learned_value import look_ahead, sheet_value, survey
from .weights import best_weights

ROLLS_FORESEEN = 12
"""With at most this many rolls to come, it tries every next roll, which all seats must share."""
SOFTNESS = 0.75
"""A lead of this many spreads makes a seat e times as likely to win as another."""
TRIAL_GAMES = 200

MEMORY = np.dtype(
    [
        ("expert", expert.MEMORY),
        ("state", STATE, (1,)),
        ("moves", np.int64, (1, 2 * MAX_PAIRS)),
        ("values", np.float64, (1, 2 * MAX_PAIRS)),
        ("scores", np.float64, (MAX_FACES + 1, MAX_FACES + 1, MAX_SEATS)),  # by the next roll
        ("spread", np.float64, (rolls_in(MAX_SIZE) + 1,)),  # of a final score, by rolls to come
    ],
    align=True,
)


@kernel
def rolls_to_come(rules: Record, state: Record) -> int:
    """How many rolls have not been thrown yet, at most."""
    thrown = max(0, state.round - (state.to_move < 0))
    return 0 if state.to_move == OVER else (rules.cell_count - 1) // 2 - thrown


@kernel
def finish_round(rules: Record, state: Record, memory: Record, weights: Array) -> None:
    """Write the roll on the sheets that lack it: by their learned value, or exactly at the end."""
    low, high = min(state.dice[0], state.dice[1]), max(state.dice[0], state.dice[1])
    state.dice[0], state.dice[1] = low, high
    memory.expert.nodes = expert.NODES if rolls_to_come(rules, state) <= 1 else 0
    while state.to_move >= 0:
        count = compiled.moves(rules, state, memory.moves[0])
        moves = memory.moves[0][:count]
        values = memory.values[0][:count]
        chosen = expert.best_move(rules, state, moves, values, memory.expert, weights)
        compiled.apply(rules, state, moves[chosen])


@kernel
def add_results(scores: Array, spread: float, chance: float, results: Array, players: int) -> None:
    """Add a `chance` of what comes of these expected scores, give or take `spread`."""
    if players == 1:
        results[0] += chance * scores[0]
        return
    best = scores[:players].max()
    total = 0.0
    for seat in range(players):
        scores[seat] = np.exp((scores[seat] - best) / max(spread, 1e-9))
        total += scores[seat]
    for seat in range(players):
        results[seat] += chance * scores[seat] / total


@kernel
def estimate(rules: Record, state: Record, values: Array, memory: Record, weights: Array) -> None:
    memory.state[0] = state
    state = memory.state[0]
    finish_round(rules, state, memory, weights)
    to_come = rolls_to_come(rules, state)
    foresees = 0 < to_come <= ROLLS_FORESEEN
    faces = rules.faces if foresees else 1
    valuer = memory.expert.valuer
    for seat in range(state.players):
        values[seat] = 0
        grid = compiled.copy_sheet(rules, state, seat, memory.expert.grid[0])
        if grid[0] == EMPTY:
            grid[0] = 1  # all start symbols are alike
        if foresees:
            look_ahead(rules, grid, valuer, weights)
        else:
            survey(rules, grid, valuer)
        now = sheet_value(rules, valuer, weights) if valuer.open_count else score(rules, grid)
        for x in range(1, faces + 1):
            for y in range(x, faces + 1):
                then = max(valuer.best[x, y], valuer.best[y, x])
                memory.scores[x, y, seat] = then if foresees and valuer.open_count else now
    spread = SOFTNESS * memory.spread[to_come - foresees]
    for x in range(1, faces + 1):
        for y in range(x, faces + 1):
            chance = (1 if x == y else 2) / faces**2
            add_results(memory.scores[x, y], spread, chance, values, state.players)


@kernel
def forecast(rules: Record, memory: Record, weights: Array, rng: Record, scores: Array) -> None:
    """Play on alone from the state in `memory`, noting its value by the rolls to come."""
    state = memory.state[0]
    dice = np.empty(2, np.int64)
    value = np.empty(1)
    while state.to_move != OVER:
        dice[0], dice[1] = 1 + below(rng, rules.faces), 1 + below(rng, rules.faces)
        compiled.roll(rules, state, dice)
        estimate(rules, state, value, memory, weights)
        scores[: rolls_to_come(rules, state) + 1] = value[0]


def prepare(rules: Rules, players: int) -> AgentData:
    """The estimator's weights, and the spreads that some trial games show under these rules."""
    weights = best_weights(rules).numbers
    memory = new_record(MEMORY)
    memory["expert"]["valuer"] = new_valuer(rules)
    scores = np.zeros((TRIAL_GAMES, rolls_in(rules.size) + 1))
    rng = stream(0)
    for game in scores:
        memory["state"][0] = new_record(STATE, players=1)
        compiled.start(packed(rules), memory["state"][0])
        forecast(packed(rules), memory, weights, rng, game)
    memory["spread"][: scores.shape[1]] = np.std(scores - scores[:, :1], axis=0)
    return AgentData(memory, weights)


ESTIMATOR = Estimator(
    estimate,
    prepare,
    source="the learned value of each sheet, if all play on for their own highest score",
    luck="how much better or worse the shared rolls suited a sheet than rolls do on average",
)
