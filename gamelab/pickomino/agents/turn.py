"""The exact solver of one turn, and the agents that look no further than the turn.

A node is the turn after a keep: the faces kept, the dice left and the total. An edge is a keep. The
graph and the rolls depend only on the number of dice, so they are laid out once, and a new table
only changes the pay-offs: of each final total, and of a bust. A node is solved when first asked.

The rolls at a node form a tree, in which each adds some dice of a higher new face to its parent.
So the best keep for a roll takes one comparison with the best for its parent.
"""

from __future__ import annotations

import functools
import math

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Array, Choice, Record, int64, kernel, new_record

from ..compiled import (
    NO_ONE,
    NO_TILE,
    NOTHING,
    STATE,
    bits,
    bust,
    has,
    including,
    points,
    take,
    tile_at,
    tile_for,
    victim,
)
from ..rules import MAX_DICE, MAX_TOTAL, ROLL, STOP, WORM, WORM_POINTS, Rules

MAX_NODES, MAX_EDGES, MAX_ROLLS = 6_000, 44_000, 35_000  # enough for MAX_DICE
START = 0  # the node before the first roll
BUST = 0  # the place of a bust among the totals
TOLERANCE = 1e-9

# How much is known about a node: its value, and then also how it is played when values tie.
UNKNOWN, VALUED, SETTLED = range(3)

TURN = np.dtype(
    [
        # What is played for.
        ("pay", np.float64, (MAX_TOTAL + 1,)),
        ("enough", np.int64),  # a bit for each total that may stop
        ("hasty", np.bool_),  # not the best play: keep the highest face, and stop when possible
        # The graph. An edge leads to a later node.
        ("nodes", np.int64),
        ("node_at", np.uint16, (2 << WORM, MAX_DICE + 1, MAX_TOTAL + 1)),
        ("faces", np.int8, (MAX_NODES,)),
        ("left", np.int8, (MAX_NODES,)),
        ("total", np.int8, (MAX_NODES,)),
        ("first_edge", np.uint32, (MAX_NODES + 1,)),
        ("first_roll", np.uint32, (MAX_NODES,)),
        ("roll_count", np.uint32, (MAX_NODES,)),
        ("child", np.uint16, (MAX_EDGES,)),
        # The trees of rolls, each of which begins with the roll that shows no new face.
        ("parent", np.uint16, (MAX_ROLLS,)),
        ("keep", np.uint16, (MAX_ROLLS,)),  # which of its node's edges a roll adds
        ("chance", np.float64, (MAX_ROLLS,)),
        # The solution.
        ("known", np.int8, (MAX_NODES,)),
        ("value", np.float64, (MAX_NODES,)),
        ("rolling", np.float64, (MAX_NODES,)),  # the value of rolling on
        ("stops", np.int8, (MAX_NODES,)),
        ("risk", np.float64, (MAX_NODES,)),  # the chance of a bust
        ("share", np.float64, (MAX_EDGES,)),  # the chance that a roll leads along an edge
        ("reach", np.float64, (MAX_NODES,)),  # the chance of coming by, as `spread` found it
        # Scratch space.
        ("offer", np.float64, (WORM * MAX_DICE,)),
        ("best", np.float64, (MAX_ROLLS,)),
        ("rank", np.uint8, (WORM * MAX_DICE,)),
        ("order", np.uint8, (WORM * MAX_DICE,)),
        ("best_rank", np.uint8, (MAX_ROLLS,)),
        ("path", np.int64, (WORM + 1,)),
        ("next_edge", np.int64, (WORM + 1,)),
    ],
    align=True,
)


def _roll_tree(new_faces: int, dice: int) -> list[tuple[int, int, float]]:
    """Each roll's parent, keep and chance, with the faces kept before lumped together."""
    old = (WORM - new_faces) / WORM
    tree = [(0, 0, old**dice)]
    growing = [(0, dice, 1.0)]  # the next face, the dice that show old faces, the others' chance
    for parent, (lowest, rest, chance) in enumerate(growing):
        for face in range(lowest, new_faces):
            for count in range(1, rest + 1):
                shown = chance * math.comb(rest, count) / WORM**count
                tree.append((parent, face * dice + count - 1, shown * old ** (rest - count)))
                growing.append((face + 1, rest - count, shown))
    return tree


@functools.cache
def _laid_out(dice: int) -> bytes:
    turn = new_record(TURN)
    numbers = {(0, dice, 0): START}
    nodes = list(numbers)
    children = []
    first_edges = [0]
    trees = []
    rolls: list[tuple[int, int, float]] = []
    spans: dict[tuple[int, int], tuple[int, int]] = {}
    for faces, left, total in nodes:  # breadth first, as the list grows
        new = [face for face in range(1, WORM + 1) if not faces >> face & 1]
        for face in new:
            for count in range(1, left + 1):
                child = faces | 1 << face, left - count, total + count * min(face, WORM_POINTS)
                if numbers.setdefault(child, len(nodes)) == len(nodes):
                    nodes.append(child)
                children.append(numbers[child])
        first_edges.append(len(children))
        if (len(new), left) not in spans:
            tree = _roll_tree(len(new), left)
            spans[len(new), left] = len(rolls), len(tree)
            rolls += tree
        trees.append(spans[len(new), left])

    columns = {"child": children, "first_edge": first_edges}
    columns |= zip(["faces", "left", "total"], np.transpose(nodes), strict=True)
    columns |= zip(["first_roll", "roll_count"], np.transpose(trees), strict=True)
    columns |= zip(["parent", "keep", "chance"], np.transpose(rolls), strict=True)
    for name, column in columns.items():
        turn[name][: len(column)] = column
    turn["nodes"] = len(nodes)
    turn["node_at"][tuple(np.transpose(nodes))] = range(len(nodes))
    return turn.tobytes()


def new_turn(dice: int) -> Record:
    """A solver for turns with so many dice. Set `pay` and `enough`, and `forget` on a change."""
    return np.frombuffer(bytearray(_laid_out(dice)), np.dtype((np.record, TURN)))[0]


@kernel
def forget(turn: Record) -> None:
    """Drop the solution, since the pay-offs have changed."""
    turn.known[: turn.nodes] = UNKNOWN


@kernel
def can_stop(turn: Record, node: int, enough: int) -> bool:
    return has(int64(turn.faces[node]), WORM) and has(enough, int64(turn.total[node]))


@kernel
def decide(turn: Record, node: int, rolling: float) -> None:
    """Stop or roll on. A tie goes to stopping, which cannot bust."""
    pay = turn.pay[turn.total[node]]
    wise = turn.left[node] == 0 or turn.hasty or pay >= rolling - TOLERANCE
    turn.stops[node] = wise and can_stop(turn, node, turn.enough)
    turn.rolling[node] = rolling
    turn.value[node] = pay if turn.stops[node] else rolling


@kernel
def evaluate(turn: Record, node: int) -> None:
    """Find a node's value from its children's."""
    edges = turn.first_edge[node]
    rolls = turn.first_roll[node]
    for keep in range(np.uint64(turn.first_edge[node + 1] - edges)):
        turn.offer[keep] = turn.value[turn.child[edges + keep]]
    rolling = turn.chance[rolls] * turn.pay[BUST]
    turn.best[0] = -np.inf
    # Unsigned indices spare the innermost loop a test for negative ones.
    for roll in range(np.uint64(1), np.uint64(turn.roll_count[node])):
        best = max(turn.best[turn.parent[rolls + roll]], turn.offer[turn.keep[rolls + roll]])
        turn.best[roll] = best
        rolling += turn.chance[rolls + roll] * best
    decide(turn, node, rolling)


@kernel
def better(turn: Record, node: int, other: int) -> bool:
    """Whether one settled node beats another: by value, then by risk, then by stopping."""
    if abs(turn.value[node] - turn.value[other]) > TOLERANCE:
        return turn.value[node] > turn.value[other]
    if abs(turn.risk[node] - turn.risk[other]) > TOLERANCE:
        return turn.risk[node] < turn.risk[other]
    return turn.stops[node] > turn.stops[other]


@kernel
def rank_keeps(turn: Record, edges: int, keeps: int) -> None:
    """Sort a node's edges, best first. Of equals the lower face stays ahead."""
    for keep in range(keeps):
        child = int64(turn.child[edges + keep])
        place = keep
        while place > 0 and (
            turn.hasty or better(turn, child, int64(turn.child[edges + turn.order[place - 1]]))
        ):
            turn.order[place] = turn.order[place - 1]
            place -= 1
        turn.order[place] = keep
    for place in range(keeps):
        turn.rank[turn.order[place]] = place


@kernel
def settle(turn: Record, node: int) -> None:
    """Find how often each keep is played at a node, and from that its value and its risk."""
    edges = int64(turn.first_edge[node])
    rolls = turn.first_roll[node]
    keeps = turn.first_edge[node + 1] - edges
    rank_keeps(turn, edges, keeps)
    turn.offer[:keeps] = 0
    turn.best_rank[0] = keeps
    for roll in range(np.uint64(1), np.uint64(turn.roll_count[node])):
        best = min(turn.best_rank[turn.parent[rolls + roll]], turn.rank[turn.keep[rolls + roll]])
        turn.best_rank[roll] = best
        turn.offer[best] += turn.chance[rolls + roll]
    risk = turn.chance[rolls]
    rolling = risk * turn.pay[BUST]
    for keep in range(keeps):
        child = turn.child[edges + keep]
        share = turn.offer[turn.rank[keep]]
        turn.share[edges + keep] = share
        risk += share * turn.risk[child]
        rolling += share * turn.value[child]
    decide(turn, node, rolling)
    turn.risk[node] = 0.0 if turn.stops[node] else risk


@kernel
def solve(turn: Record, root: int, wanted: int) -> float:
    """A node's value, once it and all that can follow it are VALUED or SETTLED."""
    depth = 0 if turn.known[root] < wanted else -1
    turn.path[0] = root
    turn.next_edge[0] = turn.first_edge[root]
    while depth >= 0:
        node = turn.path[depth]
        edge = turn.next_edge[depth]
        end = turn.first_edge[node + 1]
        while edge < end and turn.known[turn.child[edge]] >= wanted:
            edge += 1
        if edge < end:
            turn.next_edge[depth] = edge + 1
            depth += 1
            turn.path[depth] = turn.child[edge]
            turn.next_edge[depth] = turn.first_edge[turn.child[edge]]
        else:
            if wanted == SETTLED:
                settle(turn, node)
            else:
                evaluate(turn, node)
            turn.known[node] = wanted
            depth -= 1
    return turn.value[root]


@kernel
def spread(turn: Record, root: int, enough: int, must_roll: bool, chances: Array) -> None:
    """Fill in the chance of a BUST and of each final total, when a node is played as solved.

    Only the totals in `enough` really stop, whatever the solution takes to be enough.
    """
    solve(turn, root, int64(SETTLED))
    chances[:] = 0
    turn.reach[: turn.nodes] = 0
    turn.reach[root] = 1
    for node in range(root, turn.nodes):
        reach = turn.reach[node]
        if reach == 0:
            continue
        if turn.stops[node] and can_stop(turn, node, enough) and not (must_roll and node == root):
            chances[turn.total[node]] += reach
            continue
        chances[BUST] += reach * turn.chance[turn.first_roll[node]]
        for edge in range(turn.first_edge[node], turn.first_edge[node + 1]):
            turn.reach[turn.child[edge]] += reach * turn.share[edge]


# Playing a turn as the solver says


@kernel
def copy_table(state: Record, copy: Record) -> bool:
    """Copy whose turn it is and where the tiles lie. Returns whether that changed anything."""
    changed = (copy.players, copy.seat, copy.centre) != (state.players, state.seat, state.centre)
    copy.players = state.players
    copy.seat = state.seat
    copy.centre = state.centre
    for seat in range(state.players):
        changed |= copy.heights[seat] != state.heights[seat]
        copy.heights[seat] = state.heights[seat]
        for place in range(state.heights[seat]):
            changed |= copy.stacks[seat, place] != state.stacks[seat, place]
            copy.stacks[seat, place] = state.stacks[seat, place]
    return changed


@kernel
def totals_that_take(state: Record) -> int:
    """The set of totals that take a tile."""
    totals = NOTHING
    for total in range(1, MAX_TOTAL + 1):
        if tile_for(state, total) != NO_TILE:
            totals = including(totals, total)
    return totals


@kernel
def end_turn(rules: Record, state: Record, ending: int) -> None:
    """End the turn with a total that takes a tile, or with a BUST."""
    if ending == BUST:
        bust(rules, state)
    else:
        take(rules, state, ending)


@kernel
def node_now(turn: Record, state: Record) -> int:
    return int64(turn.node_at[state.faces, state.left, state.total])


@kernel
def node_after(turn: Record, state: Record, face: int) -> int:
    """The node to which keeping a face of the roll leads."""
    count = state.rolled[face]
    faces = including(state.faces, face)
    total = state.total + count * points(face)
    return int64(turn.node_at[faces, state.left - count, total])


@kernel
def play_exactly(turn: Record, state: Record, moves: Array, values: Array) -> int:
    """The best move for the turn's pay-offs."""
    if moves[0] == STOP:
        node = node_now(turn, state)
        solve(turn, node, int64(VALUED))
        values[0] = turn.pay[state.total]
        values[1] = turn.rolling[node]
        return 0 if turn.stops[node] else 1
    best = 0
    for i in range(len(moves)):
        node = node_after(turn, state, moves[i])
        values[i] = solve(turn, node, int64(VALUED))
        if i > 0 and abs(values[i] - values[best]) <= TOLERANCE:
            other = node_after(turn, state, moves[best])
            solve(turn, node, int64(SETTLED))
            solve(turn, other, int64(SETTLED))
            best = i if better(turn, node, other) else best
        elif values[i] > values[best]:
            best = i
    return best


# The beginner: keep the highest face, and stop as soon as possible


@kernel
def keep_highest(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    for i in range(len(moves)):
        values[i] = -1 if moves[i] == ROLL else moves[i]
    return 0 if moves[0] == STOP else len(moves) - 1


# Playing each turn for the most points, blind to the tiles


def aim_blindly(turn: Record, pay: Array | float, minimum: int) -> None:
    """Pay so much for each total of at least `minimum`, whatever the table, and 0 for a bust."""
    turn["pay"] = pay
    turn["enough"] = bits(range(minimum, MAX_TOTAL + 1))
    turn["pay"][BUST] = 0
    forget(turn)


@kernel
def play_for_points(rules: Record, state: Record, turn: Record, choice: Choice) -> int:
    return play_exactly(turn, state, choice.moves, choice.values)


def prepare_points(rules: Rules, players: int) -> AgentData:
    """A solver that is aimed once and for all."""
    turn = new_turn(rules.dice)
    aim_blindly(turn, np.arange(MAX_TOTAL + 1), rules.tiles[0])
    return AgentData(turn)


# Playing each turn for the most worms, on the table as it is


WORMS_MEMORY = np.dtype(
    [
        ("turn", TURN),
        ("seen", STATE),  # the table that the turn's pay-offs are for
        ("steal", np.float64),  # what a stolen worm counts for
    ],
    align=True,
)


@kernel
def aim_at_worms(rules: Record, state: Record, turn: Record, steal: float) -> None:
    """Pay the worms taken, and charge those returned."""
    turn.enough = totals_that_take(state)
    turn.pay[BUST] = -rules.worms[tile_at(state, state.seat, 0)]
    for total in range(1, MAX_TOTAL + 1):
        weight = 1.0 if victim(state, total) == NO_ONE else steal
        turn.pay[total] = weight * rules.worms[tile_for(state, total)]
    forget(turn)


@kernel
def play_for_worms(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    if copy_table(state, memory.seen):
        aim_at_worms(rules, state, memory.turn, memory.steal)
    return play_exactly(memory.turn, state, choice.moves, choice.values)


def prepare_worms(rules: Rules, players: int, steal: float) -> AgentData:
    """The memory of an agent to which a stolen worm counts as `steal` worms."""
    return AgentData(new_record(WORMS_MEMORY, turn=new_turn(rules.dice), steal=steal))
