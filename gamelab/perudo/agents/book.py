"""The rounds of a duel, how each is solved, and the book of them in `data/perudo/duels.npz`.

Each seat's strategy is solved against a rival who may do anything, while it keeps to a few raises
of its own: only those that gain it much, and in large rounds no bid so low that it says nothing.
That keeps the trees small, and the best response to each still measures the whole game.

A pure equilibrium barely punishes a plain bidder, so large rounds lean a little against one: this
is the restricted Nash response of Johanson, Zinkevich and Bowling (2007).
"""

from __future__ import annotations

import dataclasses
import functools
import io
import itertools
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamelab.core.files.paths import shipped
from gamelab.core.model.rules import packed, rulebook_of
from gamelab.core.native.chance import stream
from gamelab.core.native.kernels import Array, Choice, Record, new_record

from ..compiled import CALZA, DUDO, FIRST_BID, after, bid_of, current_round, position_record
from ..compiled import moves as legal_moves
from ..rules import FACES, MAX_BIDS, MAX_HAND, PACO, Bid, Rulebook, Rules, State
from .cfr import (
    RAISE,
    UNLISTED,
    Bidding,
    FixedRival,
    Solver,
    Strategy,
    best_response,
    reach_and_value,
    unpacked,
)
from .odds import (
    AT_LEAST,
    FIRST_HAND,
    HAND_CHANCE,
    IDM_MEMORY,
    SUPPORT,
    choose_by_idm,
    choose_naively,
    hand_number,
    hands_of,
)

BELIEVABLE = 2 / 3
"""A raise that a strategy does not list is doubted, unless its chance is above this."""


class Stage(NamedTuple):
    """A duel before a round. Each pair has the opener's first."""

    dice: tuple[int, ...]
    had_palifico: tuple[bool, ...]
    palifico: bool = False


class Shape(NamedTuple):
    """All that the moves of a round depend on."""

    dice: tuple[int, ...]
    palifico: bool
    calza: bool
    lower_face: bool
    change: bool
    """Whether the second player may change the face in palifico."""


class Stakes(NamedTuple):
    """The opener's chance to win the duel, once a player has lost a die or won one by calza."""

    opener_loses: float
    other_loses: float
    opener_gains: float
    other_gains: float

    @property
    def swing(self) -> float:
        """What hangs on who loses a die."""
        return max(self.other_loses - self.opener_loses, 1e-9)

    def worst_for(self, player: int, shape: Shape) -> float:
        """The stake that a player likes least."""
        possible = self if shape.calza else self[:2]
        return max(possible) if player else min(possible)

    def scaled(self) -> Stakes:
        """These stakes, if losing the die is 0 and the other's losing it 1."""
        return Stakes(*((stake - self.opener_loses) / self.swing for stake in self))


class Decision(NamedTuple):
    """Where a player stands in a duel. `player` is 0 for the round's opener."""

    stage: Stage
    player: int
    bids: tuple[int, ...]
    """By their numbers in `bids_of`."""
    hand: int
    """Its number among the hands of its size."""


def decision_in(state: Record) -> Decision:
    """The decision of the seat to move, once two are left."""
    now = current_round(state)
    seats = [int(now["opener"]), after(now, int(now["opener"]))]
    dice = tuple(now["dice"][seats].tolist())
    had = tuple(bool(state["had_palifico"][seat] or now["dice"][seat] == 1) for seat in seats)
    player = seats.index(state["speaker"])
    bids = tuple(code - FIRST_BID for code in now["bids"][: now["bid_count"]].tolist())
    hand = hand_number(now, seats[player]) - FIRST_HAND[dice[player]]
    return Decision(Stage(dice, had, bool(now["palifico"])), player, bids, int(hand))


def _state(stage: Stage) -> State:
    return State(stage.dice, (None, None), stage.had_palifico, stage.palifico)


@functools.lru_cache(maxsize=64)
def stages(rules: Rules) -> dict[Stage, list[tuple[Stage | None, int]]]:
    """Every stage, the fewest dice first. For each of `Stakes`: the next one, and who opens it.

    There is no next one if that player is out.
    """
    book = rulebook_of(rules)
    players = [(1, True), *itertools.product(range(2, rules.dice + 1), (False, True))]
    found = [Stage((a, b), (had_a, had_b)) for a, had_a in players for b, had_b in players]
    if rules.palifico and rules.duel_palifico:
        found += [stage._replace(palifico=True) for stage in found if stage.dice[0] == 1]
    following: dict[Stage, list[tuple[Stage | None, int]]] = {}
    for stage in sorted(found, key=lambda stage: sum(stage.dice)):
        following[stage] = []
        for change, seat in itertools.product((book.lose_die, book.win_die), (0, 1)):
            changed = change(_state(stage), seat)
            turn = -1 if seat else 1
            turned = Stage(changed.dice[::turn], changed.had_palifico[::turn], changed.palifico)
            following[stage].append((None if changed.out else turned, seat))
    return following


def stakes_of(rules: Rules, stage: Stage, values: Mapping[Stage, float]) -> Stakes:
    """A stage's stakes, from the opener's chance to win at every stage."""
    stakes = []
    for following, seat in stages(rules)[stage]:
        chance = 0.0 if following is None else values[following]
        stakes.append(1 - chance if seat else chance)
    return Stakes(*stakes)


def shape_of(rules: Rules, stage: Stage) -> Shape:
    """The shape of a stage's round. Switches that play no part in it are off."""
    calza = rules.calza in ("turn", "any") and rules.duel_calza
    if not stage.palifico:
        return Shape(stage.dice, False, calza, rules.lower_face, False)
    change = rules.palifico_change and stage.dice[1] == 1
    return Shape(
        stage.dice, True, calza and rules.palifico_calza, rules.lower_face and change, change
    )


def bids_of(shape: Shape) -> list[Bid]:
    """The round's bids, each at its number: its code less FIRST_BID."""
    return [Bid(*bid_of(FIRST_BID + number)) for number in range(FACES * sum(shape.dice))]


@functools.cache
def round_tables(shape: Shape) -> Bidding:
    """A round with no pay-offs yet. A hand's kind is its number of dice that count for the bid."""
    bids = bids_of(shape)
    book = Rulebook(lower_face=shape.lower_face, palifico_change=shape.change)
    opened = _state(Stage(shape.dice, (True, True), shape.palifico))._replace(bids=((0, bids[0]),))
    legal = [
        [[book.tops(state, new, old) for new in bids] for old in bids]
        + [[book.may_open(state, new) for new in bids]]
        for state in (opened, opened._replace(speaker=1))
    ]
    hands = np.diff(FIRST_HAND)[list(shape.dice)]
    chance = np.zeros((2, hands.max()), np.float32)
    kinds = np.zeros((2, len(bids), max(shape.dice) + 1, hands.max()), np.float32)
    for player, dice in enumerate(shape.dice):
        own = slice(FIRST_HAND[dice], FIRST_HAND[dice + 1])
        chance[player, : hands[player]] = HAND_CHANCE[own]
        held = SUPPORT[int(shape.palifico), own].T[[bid.face for bid in bids]]
        kinds[player, ..., : hands[player]] = held[:, None] == np.arange(kinds.shape[2])[:, None]
    return Bidding(np.array(legal), 1 + shape.calza, hands, chance, kinds, np.zeros(0))


@functools.cache
def believable(shape: Shape, player: int) -> Array:
    """By bid and a player's dice that count for it: whether it is too likely for a blind dudo."""
    quantity, face = np.transpose(bids_of(shape))
    wild = ((face != PACO) & (not shape.palifico)).astype(int)
    need = np.maximum(quantity[:, None] - np.arange(MAX_HAND + 1), 0)
    return AT_LEAST[wild[:, None], shape.dice[1 - player], need] > BELIEVABLE


def bidding(shape: Shape, stakes: Stakes, unlisted: float | None = None) -> Bidding:
    """A round for the solver. Its pay-offs are the stakes less ½.

    A player who believes an unlisted raise plays on in some way that the tree does not know. That
    counts as their worst outcome, so a best response is never underrated; or else as `unlisted`.
    """
    game = round_tables(shape)
    kinds = game.kinds.shape[2]
    quantity = np.array(bids_of(shape))[:, 0, None, None]
    found = np.add.outer(np.arange(kinds), np.arange(kinds))
    payoff = np.zeros((3, 2, len(quantity), kinds, kinds), np.float32)
    for caller in (0, 1):
        wrong = stakes[caller]
        payoff[DUDO, caller] = np.where(found < quantity, stakes[1 - caller], wrong)
        prize = stakes.other_gains if caller else stakes.opener_gains
        payoff[CALZA, caller] = np.where(found == quantity, prize, wrong)
        believes = np.expand_dims(believable(shape, caller)[:, :kinds], 2 - caller)
        played_on = stakes.worst_for(caller, shape) if unlisted is None else unlisted
        payoff[UNLISTED, caller] = np.where(believes, played_on, payoff[DUDO, caller])
    return game._replace(payoff=payoff - np.float32(0.5))


SAMPLED_OPENINGS = 40
"""How often each agent is asked for an opening, which `idm` draws at random."""


@functools.lru_cache(maxsize=4)
def _plain_moves(shape: Shape, player: int) -> Array:
    """The two agents' mean chance of each move: by standing bid (last, none), code and hand."""
    rules = Rules(calza="any" if shape.calza else "off", lower_face=shape.lower_face)
    record = packed(rules)
    _, standings, bids = round_tables(shape).legal.shape
    chances = np.zeros((standings, FIRST_BID + bids, round_tables(shape).chance.shape[1]))
    codes = np.zeros(FIRST_BID + MAX_BIDS, np.int64)
    memory = new_record(IDM_MEMORY, blind_opening=True)
    rng = stream(1)
    for number, hand in enumerate(hands_of(shape.dice[player])):
        hands = (None, hand) if player else (hand, None)
        state = position_record(rules, State(shape.dice, hands, (True, True), shape.palifico))
        state["speaker"] = player
        now = current_round(state)
        now["bidder"] = 1 - player
        for standing in range(standings):
            now["bid_count"] = standing < bids
            now["bids"][0] = FIRST_BID + standing
            moves = codes[: legal_moves(record, state, codes)]
            asked = (choose_by_idm, choose_naively) * (1 if standing < bids else SAMPLED_OPENINGS)
            choice = Choice(moves, np.zeros(len(moves)), np.zeros(0, np.float32), rng)
            for choose in asked:
                chosen = choose(record, state, memory, choice)
                chances[standing, moves[chosen], number] += 1 / len(asked)
    return chances.astype(np.float32)


def plain_rival(solver: Solver, shape: Shape, player: int, share: float) -> FixedRival:
    """The two agents on the solver's tree, as a rival whom a player meets with this `share`."""
    chances = _plain_moves(shape, 1 - player)
    bids = solver.nodes["bid"]
    weights = np.zeros_like(solver.regret)
    weights[:, :RAISE] = chances[bids, :RAISE]
    weights[1:, RAISE] = chances[bids[solver.nodes["parent"][1:]], FIRST_BID + bids[1:]]
    reach, value = reach_and_value(solver.game, solver.nodes, weights, player)
    return FixedRival(player, np.float32(share) * reach, np.float32(share) * value)


# The solver's settings were set by hand. Saved runs of `balanced` replay by them.
SMALL = 4
"""The most dice in a round that is solved finely, and in a second or two."""
BATCH = 15
"""Iterations between two growths of the tree."""
NEW_NODES = 900
EXPLORING, SETTLING = 0.45, 0.8
"""The shares of the work after which first the seat gets no new raises, and then the rival."""
TREMBLE = 1e-4
IDLE = 0.81
"""A bid that is more likely than this before anyone has looked at their dice says nothing."""


class Effort(NamedTuple):
    """How finely to solve: a raise joins the tree if it gains this share of the round's swing."""

    iterations: int
    rivals_gain: float
    own_gain: float
    step: int
    """Chances are rounded to so many percent."""
    leaning: float = 0.0
    """How often the rival is one who goes by the odds alone, for each time that it plays best."""


def effort_for(shape: Shape, stakes: Stakes) -> Effort:
    """The most for small rounds, and then for those that come often and decide much."""
    if sum(shape.dice) == 2:
        return Effort(4500, 1e-6, 1e-6, 1)
    if sum(shape.dice) < SMALL or shape.palifico:
        return Effort(900, 2e-6, 1e-5, 1)
    if sum(shape.dice) == SMALL:
        return Effort(480, 1e-5, 1e-4, 2)
    # The opener has just lost a die, and so seldom has the more of them.
    usual = shape.dice[0] <= shape.dice[1]
    weight = stakes.swing * (1 if usual else 0.25)
    slack = float(np.clip(0.3 / weight, 1, 6)) * (1.5 if shape.lower_face else 1)
    effort = Effort(round(480 / slack**0.5), 2e-5 * slack, 2e-4 * slack, 5)
    return effort._replace(step=2, leaning=0.12) if usual and not shape.lower_face else effort


@dataclasses.dataclass(frozen=True, eq=False)
class SolvedRound:
    """Both seats' strategies. The round's worth to the opener lies from `low` to `high`.

    Those are on the scale of `stakes`, from 0 for losing the die to 1 for the other's losing it.
    """

    shape: Shape
    stakes: Stakes
    low: float
    high: float
    packed: tuple[bytes, ...]

    @functools.cache  # noqa: B019 - a round is kept for good anyway
    def strategy(self, player: int) -> Strategy:
        """The opener's strategy, or the other player's."""
        return unpacked(self.packed[player], player, bidding(self.shape, self.stakes))


def _without_idle_bids(game: Bidding, shape: Shape, player: int) -> Bidding:
    if min(shape.dice) < 3:
        return game
    dice = sum(shape.dice)
    idle = [AT_LEAST[int(face != PACO), dice, quantity] > IDLE for quantity, face in bids_of(shape)]
    legal = game.legal.copy()
    legal[player][:, idle] = False
    return game._replace(legal=legal)


def _solve_seat(game: Bidding, shape: Shape, player: int, effort: Effort) -> Strategy:
    solver = Solver(_without_idle_bids(game, shape, player), TREMBLE)
    while solver.iterations < effort.iterations:
        fixed = plain_rival(solver, shape, player, effort.leaning) if effort.leaning else None
        solver.iterate(BATCH, fixed)
        done = solver.iterations / effort.iterations
        own = best_response(solver.game, solver.nodes, solver.average, player, fixed)
        rival = best_response(solver.game, solver.nodes, solver.average, 1 - player)
        # A gain counts for less after bids that the gainer would seldom make.
        promise = rival.gains * (own.rivals_reach[:, None] + TREMBLE) ** 0.25 / effort.rivals_gain
        if done < EXPLORING:
            promise += own.gains * (rival.rivals_reach[:, None] + TREMBLE) ** 0.25 / effort.own_gain
        if done < EXPLORING or (done < SETTLING and solver.iterations % (3 * BATCH)):
            solver.grow(promise, NEW_NODES)
        elif solver.iterations < effort.iterations:
            solver.prune(rival.rivals_reach > max(5 * effort.own_gain, 3 * TREMBLE))
    exact = Strategy(player, solver.nodes, solver.strategies())
    return exact.rounded(game.hands[player], effort.step)


def solve_round(shape: Shape, stakes: Stakes, effort: Effort | None = None) -> SolvedRound:
    """Strategies near equilibrium for a round."""
    effort = effort or effort_for(shape, stakes)
    game = bidding(shape, stakes.scaled())
    seats = [_solve_seat(game, shape, player, effort) for player in (0, 1)]
    lost, won = (best_response(game, s.nodes, s.weights, 1 - s.player).value for s in seats)
    packed = tuple(seat.packed(game.hands[seat.player]) for seat in seats)
    return SolvedRound(shape, stakes.scaled(), 0.5 - lost, 0.5 + won, packed)


BOOK_FILE = shipped("data", "perudo", "duels.npz")
ALIKE = {2: 0.004, 3: 0.03, 4: 0.1}
"""By the dice in play: how near stakes must be to share a solution. Beyond those, 0.2."""
ODDS_PER_DIE = 2.4
"""A first guess at how a lead of one die multiplies the odds of winning."""


def as_arrays(rounds: list[SolvedRound]) -> dict[str, Array]:
    """A book as its file holds it: a JSON index, and the packed strategies one after another."""
    index = [[r.shape, r.stakes, r.low, r.high, list(map(len, r.packed))] for r in rounds]
    contents = {
        "index": json.dumps(index).encode(),
        "strategies": b"".join(packed for each in rounds for packed in each.packed),
    }
    return {name: np.frombuffer(content, np.uint8) for name, content in contents.items()}


def read_book(path: Path) -> list[SolvedRound]:
    """The rounds in a book's file."""
    with np.load(path) as arrays:
        index = json.loads(arrays["index"].tobytes())
        stream = io.BytesIO(arrays["strategies"].tobytes())
    return [
        SolvedRound(
            Shape(tuple(dice), *switches),
            Stakes(*stakes),
            low,
            high,
            tuple(map(stream.read, sizes)),
        )
        for (dice, *switches), stakes, low, high, sizes in index
    ]


@functools.cache
def _shipped_rounds() -> list[SolvedRound]:
    return read_book(BOOK_FILE)


def _misfit(solved: SolvedRound, stakes: Stakes) -> float:
    """How far a round's prizes for calza lie from these, where 1 is as good as the same.

    Without calza a round is simply won or lost, and one solution serves for all stakes.
    """
    allowed = ALIKE.get(sum(solved.shape.dice), 0.2)
    gaps = (
        abs(a - b) / max(1, abs(b)) for a, b in zip(solved.stakes, stakes.scaled(), strict=True)
    )
    return max(gaps) / allowed if solved.shape.calza else 0.0


def nearest(
    rounds: Iterable[SolvedRound], shape: Shape, stakes: Stakes, most_misfit: float = np.inf
) -> SolvedRound | None:
    """The round of this shape that was solved for the most similar stakes, if any is near."""
    alike = [r for r in rounds if r.shape == shape and _misfit(r, stakes) <= most_misfit]
    return min(alike, key=lambda solved: _misfit(solved, stakes), default=None)


class Duel(NamedTuple):
    """For each stage: the opener's chance to win with best play, and the round to play."""

    values: dict[Stage, float]
    rounds: dict[Stage, SolvedRound]


def guessed_duel(rules: Rules) -> Duel:
    """Rough values to start from, and no rounds yet."""
    leads = {stage: stage.dice[0] - stage.dice[1] for stage in stages(rules)}
    return Duel({stage: 1 / (1 + ODDS_PER_DIE**-lead) for stage, lead in leads.items()}, {})


def sweep(rules: Rules, duel: Duel, round_for: Callable[[Shape, Stakes], SolvedRound]) -> None:
    """Choose and value each stage's round, from the fewest dice up.

    Calza leads back to more dice, whose values are still those of the sweep before.
    """
    for stage in stages(rules):
        stakes = stakes_of(rules, stage, duel.values)
        solved = duel.rounds[stage] = round_for(shape_of(rules, stage), stakes)
        duel.values[stage] = stakes.opener_loses + stakes.swing * (solved.low + solved.high) / 2


_on_the_spot = functools.lru_cache(maxsize=256)(solve_round)


def _from_book(shape: Shape, stakes: Stakes, most_misfit: float) -> SolvedRound:
    small = sum(shape.dice) <= SMALL
    if solved := nearest(_shipped_rounds(), shape, stakes, most_misfit if small else np.inf):
        return solved
    return _on_the_spot(shape, Stakes(*(round(250 * each) / 250 for each in stakes.scaled())))


@functools.lru_cache(maxsize=64)
def duel_for(rules: Rules) -> Duel:
    """The duel under some rules. A small round is solved anew if the book has other stakes."""
    duel = guessed_duel(rules)
    # The stakes settle on the book's rounds first, so that few rounds are solved anew.
    for most_misfit in (*[np.inf] * 5, 2, 2):
        sweep(rules, duel, functools.partial(_from_book, most_misfit=most_misfit))
    return duel
