"""An advisor for a real game."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.errors import TuningWarning
from gamelab.core.model.adapters import view_record
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.moves import codebook
from gamelab.core.model.notation import is_nothing
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.kernels import new_record

from ..agents.balanced import balanced_mix
from ..agents.chips import TABLES, caveat_for, chips_for
from ..agents.expert import MEMORY, weigh_moves
from ..game import Game, add_bids, live_seat
from ..notation import parse_bid, parse_bids, parse_counts, parse_hand
from ..rules.compiled import has_calza_out_of_turn
from ..rules.moves import PASS, Bid, encode
from ..rules.options import MAX_PLAYERS, Rules
from ..rules.positions import current_round, seat_table
from .icm import checked_payouts, value_after


def _opener(counts: tuple[int, ...], bidder: Any, bids: int) -> int:
    """Who made the first of so many bids, of which `bidder` made the last."""
    live = np.flatnonzero(counts).tolist()
    last = live[-1] if bidder is None else live_seat("bidder", bidder, counts)
    if last == 0 or (bidder is not None and not bids):
        raise ValueError(f"bidder must be another player, who made the bid, not {bidder}")
    return live[(live.index(last) + 1 - bids) % len(live)]


def _for_game(game: Game) -> pd.DataFrame:
    table = game.hint()
    codes = np.array([encode(move) for move in game.legal_moves()])
    chances, _ = balanced_mix(game.rules, view_record(game.view()), codes)
    table["cost"] = table["value"].max() - table["value"]
    table["mix"] = chances[[game.legal_moves().index(move) for move in table["move"]]]
    return table.sort_values(["mix", "value"], ascending=False, kind="stable", ignore_index=True)


def advise(
    hand: Any,
    dice: Any = None,
    bid: Any = None,
    earlier: Any = None,
    *,
    palifico: bool = False,
    payouts: Any = None,
    bidder: int | None = None,
    tables: str = "icm",
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Each legal `move`, best first: its `chance` to be right, to be `called`, `value` and `cost`.

    `dice` counts your own first, then clockwise. `bid` is the standing bid, or None if you open;
    the player before you made it, unless `bidder` is another place in `dice`. Unseen dice are
    fair, unless you give the round's `earlier` bids: then all bids are read as `expert` reads them.
    Tables are valued by "icm", or as games are really "played".

    Once all the round's bids are known, `mix` says how often `balanced` makes each move, and `win`
    is its chance to win after it. Given only a `Game`, the table is `balanced`'s, and its `value`
    is that chance.

    >>> advice = advise("1 4 4 2 6", [5, 5, 5], "nine 4s")
    >>> print(advice["move"][0], advice["chance"][0].round(3))
    dudo 0.923
    """
    if isinstance(hand, CoreGame):
        given = any(each is not None for each in (dice, bid, earlier, payouts, bidder, rules))
        if given or palifico or tables != "icm":
            raise ValueError("hand is a game, which says all the rest: give nothing else")
        return _for_game(checks.instance("hand", hand, Game, "dice or a perudo.Game"))
    rules = checked_rules(rules, Rules)
    hand = parse_hand(hand, rules.dice)
    counts = parse_counts("dice", dice, rules.dice, MAX_PLAYERS)
    if counts[0] != len(hand):
        raise ValueError(
            f"dice must begin with your own, but begins with {counts[0]} and hand has {len(hand)}"
        )
    payouts = checked_payouts(payouts, len(counts))
    chips = chips_for(checks.choice("tables", tables, TABLES))
    if caveat := caveat_for(tables, rules):
        warnings.warn(f"the advice {caveat}", TuningWarning, stacklevel=2)
    bids = [] if earlier is None else parse_bids(earlier, "earlier")
    bid = None if is_nothing(bid) else bid
    if bid is None and bids:
        raise ValueError("bid must be the standing bid, since earlier has bids, not None")
    bids += [] if bid is None else [parse_bid(bid)]

    state = seat_table(rules, counts, [hand], _opener(counts, bidder, len(bids)), palifico)
    add_bids(rules, state, bids, opening=earlier is not None)
    if state["speaker"] != 0 and not has_calza_out_of_turn(packed(rules), current_round(state)):
        raise ValueError("bidder must be the player before you: here no calza is out of turn")
    state["to_move"] = state["speaker"] = 0
    state["had_palifico"][: len(counts)] = [count == 1 for count in counts]

    stacks = chips[np.count_nonzero(counts), : rules.dice + 1]
    memory = new_record(MEMORY, present=value_after(counts, payouts, stacks, 0, 0))
    for seat in range(len(counts)):
        memory["lost"][seat] = value_after(counts, payouts, stacks, seat, -1)
        memory["won"][seat] = value_after(counts, payouts, stacks, seat, 1)
    book = codebook(rules)
    codes = np.array(book.legal(state))
    values = np.zeros(len(codes))
    weigh_moves(book.record, state, codes, values, earlier is not None, memory)

    moves = [book[code] for code in codes.tolist()]
    called = [memory["calls"][move] if isinstance(move, Bid) else np.nan for move in moves]
    table = pd.DataFrame(
        {
            "move": list(map(str, moves)),
            "chance": np.where(codes == PASS, np.nan, memory["chance"][codes]).clip(0, 1),
            "called": np.clip(called, 0, 1),
            "value": values,
            "cost": values.max() - values,
        }
    )
    if earlier is not None or not bids:
        table["mix"], table["win"] = balanced_mix(rules, state, codes)
    table.attrs = {
        "hand": hand,
        "dice": counts,
        "bids": [str(each) for each in bids],
        "read": earlier is not None,
        "palifico": palifico,
        "payouts": payouts,
        "bidder": bidder,
        "tables": tables,
        "rules": repr(rules),
        "present": float(memory["present"]),
    }
    return table.sort_values("value", ascending=False, kind="stable", ignore_index=True)
