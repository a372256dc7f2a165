"""The odds of a bid, what dice are worth by ICM and in play, and advice for a real game."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from gamelab.core import checks
from gamelab.core.errors import TuningWarning
from gamelab.core.model import game as core
from gamelab.core.model.adapters import view_record
from gamelab.core.model.agents import (
    BEST,
    AgentLike,
    checked_adviser,
    label_of,
    resolve,
    resolve_best,
)
from gamelab.core.model.moves import codebook
from gamelab.core.model.notation import is_nothing, read_numbers
from gamelab.core.model.rules import checked_rules, rulebook_of
from gamelab.core.native.kernels import Array, kernel, new_record
from gamelab.core.progress import progress
from gamelab.core.runs.intervals import Z
from gamelab.core.runs.simulation import simulate

from ..agents.balanced import balanced_mix, mix_by_values
from ..agents.expert import MEMORY, TABLES, caveat_for, chips_for, value_moves
from ..agents.odds import binomial
from ..compiled import CODES, MOVES, PASS, position_record
from ..game import Game
from ..notation import (
    after_bids,
    checked_palifico,
    live_seat,
    parse_bid,
    parse_bids,
    parse_counts,
    parse_face,
    parse_hand,
)
from ..rules import MAX_HAND, MAX_PLAYERS, PACO, Bid, Rules, State, counting

MAX_UNSEEN = 1000


class Odds(NamedTuple):
    """The chances that a bid is true, and that it is exact."""

    at_least: float
    exactly: float


def bid_odds(
    hand: Sequence[int] | str, others: int, quantity: int, face: int | str, wild: bool = True
) -> Odds:
    """The odds of a bid, given your `hand` and the number of `others`' dice that you cannot see.

    Pacos count for every face if `wild`; in palifico they do not.

    >>> round(bid_odds("1 4 4 2 6", 20, 9, 4).at_least, 4)
    0.7028
    """
    hand = parse_hand(hand, MAX_HAND, fewest=0)
    others = checks.whole("others", others, 0, MAX_UNSEEN)
    quantity = checks.whole("quantity", quantity, 1, MAX_UNSEEN + MAX_HAND)
    face = parse_face(face)
    wild = checks.flag("wild", wild) and face != PACO
    need = quantity - counting(hand, face, wild)
    if not 0 <= need <= others:
        return Odds(float(need < 0), 0.0)
    return Odds(*(chances[need] for chances in binomial(others, wild)))


MAX_ICM_PLAYERS = 12
MAX_STACK = 10**9
MAX_PAYOUT = 1e12
EPSILON = 1e-9
"""Values that differ by this share of the largest payout are equal."""


def _plain(values: Any, kinds: tuple[type, ...], low: float, high: float, most: int) -> bool:
    """Whether this is a list that needs no closer look. The checks cost more than ICM does."""
    return (
        type(values) in (list, tuple)
        and 1 <= len(values) <= most
        and all(type(value) in kinds and low <= value <= high for value in values)
    )


def _checked_stacks(dice: Any) -> Sequence[int]:
    """Each player's dice, at a table where someone has some."""
    if not _plain(dice, (int,), 0, MAX_STACK, MAX_ICM_PLAYERS):
        dice = read_numbers("dice", dice, whole=True)
        dice = checks.wholes("dice", dice, 0, MAX_STACK, fewest=1, most=MAX_ICM_PLAYERS)
    if not any(dice):
        raise ValueError(f"dice must give at least one player a die, not {list(dice)}")
    return dice


def _checked_payouts(payouts: Any, players: int) -> list[float]:
    """A payout for each place. Places beyond those given pay nothing."""
    if is_nothing(payouts):
        return list(range(players - 1, -1, -1))
    if not _plain(payouts, (int, float), -MAX_PAYOUT, MAX_PAYOUT, players):
        entries = checks.items("payouts", read_numbers("payouts", payouts), 1, players)
        payouts = [
            checks.number(f"payouts[{place}]", payout, -MAX_PAYOUT, MAX_PAYOUT)
            for place, payout in enumerate(entries)
        ]
    return [*payouts, *[0] * (players - len(payouts))]


@kernel
def fill_places(stacks: Array, odds: Array) -> None:
    """Add each player's chance of each place by Malmuth and Harville, over sets of players.

    The best place that is left goes to one of those who are left, in proportion to their stacks.
    Once only empty stacks are left, they are all alike.
    """
    players = len(stacks)
    reach = np.zeros(1 << players)  # the chance that just these players take the best places
    reach[0] = 1.0
    for placed in range(len(reach) - 1):
        left = 0.0
        place = 0
        for player in range(players):
            if placed >> player & 1:
                place += 1
            else:
                left += stacks[player]
        for player in range(players):
            if not placed >> player & 1:
                chance = reach[placed] * (stacks[player] / left if left else 1 / (players - place))
                odds[player, place] += chance
                reach[placed | 1 << player] += chance


def _places_of(stacks: Sequence[float]) -> Array:
    """`place_odds` for stacks that are known to be sound."""
    odds = np.zeros((len(stacks), len(stacks)))
    fill_places(np.array(stacks, np.float64), odds)
    return odds


def place_odds(dice: Sequence[int] | str) -> Array:
    """ICM's chance of each place: a row per player and a column per place, the best first.

    >>> place_odds([3, 1]).tolist()
    [[0.75, 0.25], [0.25, 0.75]]
    """
    return _places_of(_checked_stacks(dice))


def icm(dice: Sequence[int] | str, payouts: Sequence[float] | str | None = None) -> Array:
    """Each player's expected payout by the Independent Chip Model, with dice as chips.

    `payouts` go by place, and are N − 1, N − 2, …, 0 by default. Players with no dice share the
    last places' payouts equally.

    >>> icm([5, 3, 1]).round(3).tolist()
    [1.458, 1.125, 0.417]
    """
    stacks = _checked_stacks(dice)
    return _places_of(stacks).dot(np.array(_checked_payouts(payouts, len(stacks)), np.float64))


def _value_after(
    counts: Sequence[int], payouts: Sequence[float], chips: Array, seat: int, change: int
) -> float:
    """Seat 0's value once a seat's dice have changed. Seats that were out already finish lower."""
    changed = [count + change * (other == seat) for other, count in enumerate(counts) if count]
    stacks = [chips[min(count, len(chips) - 1)] for count in changed]
    return float(_places_of(stacks)[0] @ payouts[: len(stacks)])


def _opener(counts: tuple[int, ...], bidder: int | None, bids: int) -> int:
    """Who made the first of so many bids, of which `bidder` made the last."""
    live = np.flatnonzero(counts).tolist()
    last = live[-1] if bidder is None else live_seat("bidder", bidder, counts)
    if last == 0 or (bidder is not None and not bids):
        raise ValueError(f"bidder must be another player, who made the bid, not {bidder}")
    return live[(live.index(last) + 1 - bids) % len(live)]


def _last_and_earlier(bid: Any, earlier: Any) -> tuple[Any, Any]:
    """The standing bid and those before it, where one text may hold them all."""
    bids = parse_bids(bid, "bid") if isinstance(bid, str) else []
    if len(bids) < 2:
        return bid, earlier
    return bids[-1], [*([] if earlier is None else parse_bids(earlier, "earlier")), *bids[:-1]]


def _typed_state(
    rules: Rules, hand: Any, dice: Any, bid: Any, earlier: Any, palifico: bool, bidder: int | None
) -> State:
    """The position that `advise` is told of, as seat 0 sees it."""
    hand = parse_hand(hand, rules.dice)
    counts = parse_counts("dice", dice, rules.dice, MAX_PLAYERS)
    if counts[0] != len(hand):
        raise ValueError(
            f"dice must begin with your own, but begins with {counts[0]} and hand has {len(hand)}"
        )
    bids = [] if earlier is None else parse_bids(earlier, "earlier")
    if not is_nothing(bid):
        bids.append(parse_bid(bid))
    elif bids:
        raise ValueError("bid must be the standing bid, since earlier has bids, not None")
    opener = _opener(counts, bidder, len(bids))
    hands = (hand, *(() if count else None for count in counts[1:]))
    had_palifico = tuple(count == 1 for count in counts)
    state = State(counts, hands, had_palifico, checked_palifico(palifico, rules, counts), opener)
    state = after_bids(rules, state, bids, opening=earlier is not None)
    if state.speaker != 0 and not rulebook_of(rules).may_call_calza(state, 0):
        raise ValueError("bidder must be the player before you: here no calza is out of turn")
    return state._replace(speaker=0)


def _by_agent(game: core.Game, agent: AgentLike) -> pd.DataFrame:
    """An agent's advice, with the `mix` if that agent is `balanced`."""
    table = core.advise(game, agent)
    adviser = resolve_best(checked_adviser(game.engine, agent), game.rules, game.players)
    if adviser.name == "balanced" and game.engine.kernels:
        codes = np.array([CODES[move] for move in table["move"]])
        table["mix"] = balanced_mix(game.rules, view_record(game.view()), codes)[0]
    return table


def _by_payouts(
    rules: Rules, state: State, payouts: list[float], chips: Array, read: bool
) -> pd.DataFrame:
    """Seat 0's moves by the expert's model. Unless the bids are `read`, unseen dice are fair."""
    stacks = chips[state.alive, : rules.dice + 1]
    memory = new_record(MEMORY, present=_value_after(state.dice, payouts, stacks, 0, 0))
    for seat in range(len(state.dice)):
        memory["lost"][seat] = _value_after(state.dice, payouts, stacks, seat, -1)
        memory["won"][seat] = _value_after(state.dice, payouts, stacks, seat, 1)
    book, record = codebook(rules), position_record(rules, state)
    codes = np.array(book.legal(record))
    values = np.zeros(len(codes))
    value_moves(book.record, record, codes, values, read, memory)
    moves = [MOVES[code] for code in codes]
    called = [memory["calls"][move] if isinstance(move, Bid) else np.nan for move in moves]
    table = pd.DataFrame(
        {
            "move": list(map(str, moves)),
            "value": values,
            "cost": values.max() - values,
            "chance": np.where(codes == PASS, np.nan, memory["chance"][codes]).clip(0, 1),
            "called": np.clip(called, 0, 1),
        }
    )
    if read or not state.bids:
        # In a duel for a first prize, to play for the payouts is to play for the win.
        for_the_win = state.alive == 2 and payouts[0] > payouts[1]
        die = abs(memory["present"] - memory["lost"][0]) + EPSILON * (max(map(abs, payouts)) or 1)
        table["mix"] = (
            balanced_mix(rules, record, codes)[0] if for_the_win else mix_by_values(values, die)
        )
    table.attrs["present"] = float(memory["present"])
    return table.sort_values("value", ascending=False, kind="stable", ignore_index=True)


def advise(
    hand: core.Game | Sequence[int] | str,
    dice: Sequence[int] | str | None = None,
    bid: Sequence[int] | str | None = None,
    earlier: Sequence[Sequence[int] | str] | str | None = None,
    *,
    palifico: bool = False,
    payouts: Sequence[float] | str | None = None,
    bidder: int | None = None,
    tables: str = "icm",
    rules: Rules | None = None,
    agent: AgentLike | None = None,
) -> pd.DataFrame:
    """Each legal `move`, best first: its `value`, `cost`, `chance` to be right, and to be `called`.

    `dice` counts your own first, then clockwise. `bid` is the standing bid, or None if you open;
    the player before you made it, unless `bidder` is another place in `dice`. Unseen dice are
    fair, unless you give the round's `earlier` bids, apart or in the text of `bid`: then all are
    read as `expert` reads them. Tables are valued by "icm", or as games are really "played". Once
    all the round's bids are known, `mix` says how often to make each move in balanced play for the
    same `payouts`.

    Given an `agent`, the values are that agent's, and its choice comes first. A `Game` may stand
    for the position; its default agent is "best", whose value is a chance to win.

    >>> advice = advise("1 4 4 2 6", [5, 5, 5], "nine 4s")
    >>> print(advice["move"][0], advice["chance"][0].round(3))
    dudo 0.923
    """
    if isinstance(hand, core.Game):
        given = any(each is not None for each in (dice, bid, earlier, payouts, bidder, rules))
        if given or palifico or tables != "icm":
            raise ValueError("hand is a game, which says all the rest: give nothing else but agent")
        if not isinstance(hand.rules, Rules):
            raise TypeError(f"hand must be dice or a game of Perudo, not {checks.brief(hand)}")
        return _by_agent(hand, BEST if agent is None else agent)
    rules = checked_rules(rules, Rules)
    bid, earlier = _last_and_earlier(bid, earlier)
    state = _typed_state(rules, hand, dice, bid, earlier, palifico, bidder)
    chips = chips_for(checks.choice("tables", tables, TABLES))
    prizes = _checked_payouts(payouts, len(state.dice))
    if agent is None:
        if caveat := caveat_for(tables, rules):
            warnings.warn(f"the advice {caveat}", TuningWarning, stacklevel=2)
        table = _by_payouts(rules, state, prizes, chips, read=earlier is not None)
    elif is_nothing(payouts) and tables == "icm":
        game = core.game_at(rules, position_record(rules, state), None, 0, "manual")
        table = _by_agent(game, agent)
        table["move"] = table["move"].map(str)
    else:
        raise ValueError("an agent values tables in its own way: give neither payouts nor tables")
    table.attrs |= {
        "hand": state.hands[0],
        "dice": state.dice,
        "bids": [str(each) for _, each in state.bids],
        "read": earlier is not None or agent is not None,
        "palifico": palifico,
        "payouts": prizes,
        "bidder": bidder,
        "tables": tables,
        "rules": repr(rules),
    }
    return table


MAX_GAMES = 1_000_000
RANDOM_TABLES = 200


def _places_from(
    rules: Rules, counts: Array, agent: AgentLike, games: int, seed: int, jobs: int
) -> Array:
    """Each seat's place in the finished games from a table, a row per game."""
    start = Game.from_position(counts.tolist(), rules=rules, dice="manual", seed=0)
    rows = simulate(rules, [agent] * len(counts), games, seed, jobs, start=start).games
    return rows["place"][rows["finished"]].to_numpy().reshape(-1, len(counts))


def fit_chips(
    players: int = 4,
    agent: AgentLike = "idm",
    games: int = 4000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """The `chips` that 1 to 5 `dice` stand for, if ICM is to say who outlasts whom.

    Copies of one agent play on from random tables. One die is one chip, and the others have an
    interval. If dice were chips, five dice would be five.
    """
    rules = checked_rules(rules, Rules)
    players = checks.whole("players", players, 2, MAX_PLAYERS)
    games = checks.whole("games", games, RANDOM_TABLES, MAX_GAMES)
    seed = checks.seed(seed)
    rng = np.random.default_rng(seed)
    features = []
    results = []
    first, second = np.triu_indices(players, 1)
    with progress(RANDOM_TABLES, "tables") as advance:
        for number in range(RANDOM_TABLES):
            counts = rng.integers(1, rules.dice + 1, players)
            share = len(range(number, games, RANDOM_TABLES))
            its_seed = int(rng.integers(checks.MAX_SEED))
            places = _places_from(rules, counts, agent, share, its_seed, jobs)
            indicators = np.eye(rules.dice)[counts - 1, 1:]
            features.append(indicators[first] - indicators[second])
            results.append(
                [(places[:, first] < places[:, second]).sum(axis=0), [len(places)] * len(first)]
            )
            advance(1)
    ahead, played = np.swapaxes(results, 0, 1)
    logs, errors = _logistic_fit(np.array(features), ahead, played)
    columns = {"players": players, "dice": range(1, rules.dice + 1)}
    ends = {"chips": 0, "chips_low": -Z, "chips_high": Z}
    table = pd.DataFrame(
        columns | {name: np.exp([0, *(logs + z * errors)]) for name, z in ends.items()}
    )
    table.attrs = {"agent": label_of(resolve(Game.engine, agent)), "games": games, "seed": seed}
    return table


def _logistic_fit(features: Array, ahead: Array, played: Array) -> tuple[Array, Array]:
    """Newton's method on arrays by table and pair. The errors treat a table as one draw."""
    logs = np.zeros(features.shape[-1])
    ridge = 1e-3  # keeps the fit finite when the bigger hand always wins
    for _ in range(100):
        chance = special.expit(features @ logs)
        scores = np.einsum("tp,tpf->tf", ahead - played * chance, features)
        curvature = np.einsum("tp,tpf,tpg->fg", played * chance * (1 - chance), features, features)
        inverse = np.linalg.inv(curvature + ridge * np.eye(len(logs)))
        logs += np.clip(inverse @ (scores.sum(axis=0) - ridge * logs), -1, 1)
    return logs, np.sqrt(np.diag(inverse @ scores.T @ scores @ inverse))
