"""How the agents choose, from the shallowest to the deepest, and what they make of a position."""

from __future__ import annotations

import numpy as np

from gamelab.core import checks
from gamelab.core.model.adapters import view_record
from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.model.moves import codebook
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below, mix, stream
from gamelab.core.native.kernels import (
    OVER,
    Array,
    Choice,
    Record,
    boolean,
    int64,
    kernel,
    new_record,
)
from gamelab.core.solvers.weights import Weights

from .. import compiled
from ..compiled import MAX_CELLS, MAX_PAIRS, STATE, copy_sheet, open_pairs, score, write
from ..rules import EMPTY, MAX_FACES, MAX_SEATS, MAX_SIZE, Rules, View, rolls_in
from .training import (
    VALUER,
    are_shipped,
    best_weights,
    look_ahead,
    new_valuer,
    rate_moves,
    sheet_value,
    survey,
    weights_for,
)

# Without learning: the score now, or the mean score of sheets that are finished at random

MAX_PLAYOUTS = 10_000
MAX_WORK = 2_000_000_000
"""Pairs of cells that it may look at for one move, which cannot be interrupted."""

PLAYOUT_MEMORY = np.dtype(
    [
        ("playouts", np.int64),
        ("pairs", np.int32, (1, MAX_PAIRS)),
        ("grid", np.uint8, (1, MAX_CELLS)),
    ],
    align=True,
)


def prepare_greedy(rules: Rules, players: int) -> AgentData:
    return AgentData(new_record(PLAYOUT_MEMORY))


@kernel
def any_best(values: Array, rng: Record) -> int:
    """One of the highest values, each as likely as the next."""
    best, ties = 0, 1
    for i in range(1, len(values)):
        ties = 1 if values[i] > values[best] else ties + (values[i] == values[best])
        if values[i] >= values[best] and below(rng, ties) == 0:
            best = i
    return best


@kernel
def choose_greedily(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    grid = copy_sheet(rules, state, state.to_move, memory.grid[0])
    for i in range(len(moves)):
        write(grid, moves[i], state.dice[0], state.dice[1])
        values[i] = score(rules, grid)
        write(grid, moves[i], EMPTY, EMPTY)
    return any_best(values, choice.rng)


def prepare_playouts(rules: Rules, players: int, playouts: int) -> AgentData:
    pairs = int(packed(rules).pair_count)
    most = max(1, MAX_WORK // (pairs * rules.size) ** 2)
    checks.whole("playouts, with so many moves to try,", playouts, 1, most)
    return AgentData(new_record(PLAYOUT_MEMORY, playouts=playouts))


@kernel
def play_out(rules: Record, grid: Array, pairs: Array, rng: Record) -> int:
    """Finish a sheet with random rolls and moves, and score it."""
    count = open_pairs(rules, grid, pairs)
    while count > 0:
        pair = pairs[below(rng, count)]
        grid[rules.pairs[pair, 0]] = 1 + below(rng, rules.faces)
        grid[rules.pairs[pair, 1]] = 1 + below(rng, rules.faces)
        count = open_pairs(rules, grid, pairs)
    return score(rules, grid)


@kernel
def choose_by_playouts(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    for i in range(len(choice.moves)):
        total = 0
        for _ in range(memory.playouts):
            grid = copy_sheet(rules, state, state.to_move, memory.grid[0])
            write(grid, choice.moves[i], state.dice[0], state.dice[1])
            total += play_out(rules, grid, memory.pairs[0], choice.rng)
        choice.values[i] = total / memory.playouts
    return any_best(choice.values, choice.rng)


# The exact endgame: the expected final score under perfect play, by trying every roll and move

MAX_ROLLS = 7
"""The most rolls still to come that a search has room for."""
TAG, VALUE = 0, 1
"""The columns of a cache, which is a zeroed float array with a power of two of rows."""

# numba cannot keep recursive functions on disk, so the search has a stack: an entry per roll.
_STACK = (MAX_ROLLS + 1,)
SEARCH = np.dtype(
    [(name, np.int64, _STACK) for name in ("low_die", "high_die", "move", "pair_count")]
    + [(name, np.float64, _STACK) for name in ("best_move", "all_rolls")]
    + [
        ("key", np.uint64, _STACK),
        ("pairs", np.int32, (*_STACK, MAX_PAIRS)),
        ("renamed", np.uint64, (MAX_FACES + 1,)),
    ],
    align=True,
)


@kernel
def key_of(rules: Record, grid: Array, search: Record) -> np.uint64:
    """A hash of a sheet with its symbols renamed in order of appearance."""
    search.renamed[: rules.faces + 1] = 0
    key = np.uint64(1)
    names = 0
    for cell in range(rules.cell_count):
        if grid[cell] != EMPTY and search.renamed[grid[cell]] == 0:
            names += 1
            search.renamed[grid[cell]] = names
        key = key * np.uint64(MAX_FACES + 1) + search.renamed[grid[cell]]
        if cell % 8 == 7:
            key = mix(key)
    return mix(key)


@kernel(inline="always")
def slot_and_tag(key: np.uint64, cache: Array) -> tuple[np.uint64, float]:
    """A key's row in the cache, and as many of its bits as a float holds."""
    return key & np.uint64(len(cache) - 1), float(key >> np.uint64(11))


@kernel
def enter(rules: Record, grid: Array, search: Record, cache: Array, depth: int) -> float:
    """The value of a sheet that is finished or cached. Otherwise NaN, and its search begins."""
    search.pair_count[depth] = open_pairs(rules, grid, search.pairs[depth])
    if search.pair_count[depth] == 0:
        return float(score(rules, grid))
    search.key[depth] = key_of(rules, grid, search)
    slot, tag = slot_and_tag(search.key[depth], cache)
    if cache[slot, TAG] == tag:
        return cache[slot, VALUE]
    search.low_die[depth] = search.high_die[depth] = 1
    search.move[depth] = 0
    search.best_move[depth] = -np.inf
    search.all_rolls[depth] = 0.0
    return np.nan


@kernel(inline="always")
def cells_tried(rules: Record, search: Record, depth: int) -> tuple[int, int]:
    """Where the lower and the higher die go in the move that is being tried."""
    pair = search.pairs[depth, search.move[depth] // 2]
    turned = search.move[depth] % 2
    return rules.pairs[pair, turned], rules.pairs[pair, 1 - turned]


@kernel
def move_on(rules: Record, search: Record, depth: int, value: float) -> bool:
    """Take a move's value, and go to the next move or the next roll. False after the last."""
    double = search.low_die[depth] == search.high_die[depth]
    search.best_move[depth] = max(search.best_move[depth], value)
    search.move[depth] += 2 if double else 1
    if search.move[depth] == 2 * search.pair_count[depth]:
        search.all_rolls[depth] += search.best_move[depth] * (1 if double else 2)
        search.move[depth] = 0
        search.best_move[depth] = -np.inf
        search.low_die[depth] = 1 if double else search.low_die[depth] + 1
        search.high_die[depth] += double
    return search.high_die[depth] <= rules.faces


@kernel
def solve(rules: Record, grid: Array, search: Record, cache: Array) -> float:
    """The value of a sheet before a roll, when at most MAX_ROLLS are to come."""
    depth = int64(-1)
    while True:
        value = enter(rules, grid, search, cache, depth + 1)
        if np.isnan(value):
            depth += 1
        while depth >= 0 and not np.isnan(value):
            a, b = cells_tried(rules, search, depth)
            grid[a] = grid[b] = EMPTY
            if move_on(rules, search, depth, value):
                break
            value = search.all_rolls[depth] / rules.faces**2
            slot, tag = slot_and_tag(search.key[depth], cache)
            cache[slot, TAG], cache[slot, VALUE] = tag, value
            depth -= 1
        if depth < 0:
            return value
        a, b = cells_tried(rules, search, depth)
        grid[a], grid[b] = search.low_die[depth], search.high_die[depth]


@kernel
def solve_moves(
    rules: Record,
    grid: Array,
    x: int,
    y: int,
    moves: Array,
    values: Array,
    search: Record,
    cache: Array,
) -> None:
    """The exact value of each move of a roll."""
    for i in range(len(moves)):
        write(grid, moves[i], x, y)
        values[i] = solve(rules, grid, search, cache)
        write(grid, moves[i], EMPTY, EMPTY)


@kernel
def tree_size(rules: Record, grid: Array, search: Record) -> float:
    """About how many placements `solve_moves` tries; infinite if it has no room for them."""
    count = open_pairs(rules, grid, search.pairs[0])
    cells = 0
    for cell in range(rules.cell_count):
        for i in range(count if grid[cell] == EMPTY else 0):
            pair = search.pairs[0, i]
            if rules.pairs[pair, 0] == cell or rules.pairs[pair, 1] == cell:
                cells += 1
                break
    if cells // 2 - 1 > MAX_ROLLS:
        return np.inf
    size = 2.0 * count
    rolls = rules.faces * (rules.faces + 1) / 2
    for left in range(cells - 2, 1, -2):
        size *= rolls * min(2 * count * left / cells, left * (left - 1))
    return size


class Solver:
    """Exact values under one set of rules. It remembers the sheets that it has solved."""

    def __init__(self, rules: Rules) -> None:
        self.rules = packed(rules)
        self.search = new_record(SEARCH)
        self.cache = np.zeros((2**22, 2))

    def nodes_for(self, grid: Array) -> float:
        """About how many placements it takes to solve a sheet."""
        return tree_size(self.rules, grid.ravel(), self.search)

    def sheet(self, grid: Array) -> float:
        """The value of a sheet before a roll."""
        return solve(self.rules, grid.ravel(), self.search, self.cache)

    def moves(self, view: View) -> Array:
        """The value of each legal move."""
        codes = np.array(codebook(view.rules).legal(view_record(view)), np.int64)
        grid = np.array(view.state.sheets[view.seat], np.uint8)
        values = np.zeros(len(codes))
        x, y = view.roll
        solve_moves(self.rules, grid, x, y, codes, values, self.search, self.cache)
        return values


# The expert: a learned value, one roll of look-ahead, and the exact endgame

NODES = 3000
"""Enough to look ahead from a few moves, and to solve the last two, under the usual rules."""
ADAPTIVE_NODES = 30_000
"""Enough to look ahead from several moves on the largest grid."""
MAX_NODES = 20_000_000
CACHE_ROWS = 4096

EXPERT_MEMORY = np.dtype(
    [
        ("nodes", np.int64),
        ("valuer", VALUER),
        ("search", SEARCH),
        ("cache", np.float64, (1, CACHE_ROWS, 2)),
        ("searched", np.uint8, (2 * MAX_PAIRS,)),
        ("grid", np.uint8, (1, MAX_CELLS)),
    ],
    align=True,
)


def prepare_expert(rules: Rules, players: int, nodes: int, weights: Weights | None) -> AgentData:
    weights, caveat = weights_for(rules, weights)
    return AgentData(
        new_record(EXPERT_MEMORY, nodes=nodes, valuer=new_valuer(rules)), weights.numbers, caveat
    )


def prepare_adaptive(rules: Rules, players: int, nodes: int | None) -> AgentData:
    """The expert, but where no weights ship it trains with a head start, and looks further."""
    if nodes is None:
        nodes = NODES if are_shipped(rules) else ADAPTIVE_NODES
    return prepare_expert(rules, players, nodes, best_weights(rules))


@kernel
def best_of(values: Array, searched: Array, wanted: bool) -> int:
    """The first of the best moves among those that were searched, or among those that were not."""
    best = -1
    for i in range(len(values)):
        if searched[i] == wanted and (best < 0 or values[i] > values[best]):
            best = i
    return best


@kernel
def best_move(
    rules: Record, state: Record, moves: Array, values: Array, memory: Record, weights: Array
) -> int:
    """Value the moves as deeply as the budget of nodes allows, and choose the best."""
    grid = copy_sheet(rules, state, state.to_move, memory.grid[0])
    x, y = int64(state.dice[0]), int64(state.dice[1])
    if tree_size(rules, grid, memory.search) <= memory.nodes:
        memory.cache[0, :, TAG] = 0  # an old entry could differ in its last digit, and tip a tie
        solve_moves(rules, grid, x, y, moves, values, memory.search, memory.cache[0])
        return int(np.argmax(values))
    valuer = memory.valuer
    survey(rules, grid, valuer)
    rate_moves(rules, grid, valuer, weights, x, y, values)
    shortlist = min(len(moves), memory.nodes // (valuer.open_count * rules.faces**2))
    if shortlist < 2:
        return int(np.argmax(values))
    memory.searched[: len(moves)] = False
    for _ in range(shortlist):
        i = best_of(values, memory.searched, boolean(False))
        write(grid, moves[i], x, y)
        values[i] = look_ahead(rules, grid, valuer, weights)
        memory.searched[i] = True
        write(grid, moves[i], EMPTY, EMPTY)
    return best_of(values, memory.searched, boolean(True))


@kernel
def choose_as_expert(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    return best_move(rules, state, choice.moves, choice.values, memory, choice.weights)


def ranks(view: View, memory: Record, values: Array, chosen: int) -> Array:
    """It likes no move that it passed over better than the best that it searched."""
    return np.minimum(values, values[chosen])


# What a position is worth: a lone player's final score, or each seat's share of the win. The seats
# that still have to write the roll do so as the expert would. Each sheet then has its learned
# value, and a lead counts for more the less the coming rolls can change a score.

ROLLS_FORESEEN = 12
"""With at most this many rolls to come, it tries every next roll, which all seats must share."""
SOFTNESS = 0.75
"""A lead of this many spreads makes a seat e times as likely to win as another. Set by hand."""
TRIAL_GAMES = 200

ESTIMATOR_MEMORY = np.dtype(
    [
        ("expert", EXPERT_MEMORY),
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
    memory.expert.nodes = NODES if rolls_to_come(rules, state) <= 1 else 0
    while state.to_move >= 0:
        count = compiled.moves(rules, state, memory.moves[0])
        moves = memory.moves[0][:count]
        values = memory.values[0][:count]
        chosen = best_move(rules, state, moves, values, memory.expert, weights)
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
        grid = copy_sheet(rules, state, seat, memory.expert.grid[0])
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


def prepare_estimator(rules: Rules, players: int) -> AgentData:
    """The estimator's weights, and the spreads that some trial games show under these rules."""
    weights = best_weights(rules).numbers
    memory = new_record(ESTIMATOR_MEMORY)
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
    prepare_estimator,
    source="the learned value of each sheet, if all play on for their own highest score",
    luck="how much better or worse the shared rolls suited a sheet than rolls do on average",
)
