"""Bids, hands and tables as people type and read them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from gamelab.core import checks
from gamelab.core.model.game import Step
from gamelab.core.model.language import BEGINS, ROUND, TURN, Event, Language
from gamelab.core.model.notation import (
    NUMBER_WORDS,
    is_nothing,
    note_reading,
    parse_dice,
    read_numbers,
    short_text,
)
from gamelab.core.model.rules import packed, rulebook_of

from .compiled import has_palifico
from .rules import (
    CALLS,
    FACES,
    MAX_BIDS,
    MAX_DICE,
    MAX_HAND,
    PACO,
    Bid,
    Call,
    Move,
    Rulebook,
    Rules,
    State,
    View,
)

CALL_WORDS = {word: call for call in CALLS for word in (call, call[0], f"call {call}")}
CALL_WORDS["call"] = "dudo"
PACO_WORDS = dict.fromkeys(["★", "p", "paco", "pacos", "ace", "aces", "star", "stars"], PACO)

_WORDS = list(NUMBER_WORDS)
_WORDS += [f"twenty {word}" for word in _WORDS[:9]] + ["thirty"]
QUANTITIES = {word: number for number, word in enumerate(_WORDS, 1)} | {"a": 1, "an": 1}
FACE_WORDS = PACO_WORDS | {"★s": PACO}
FACE_WORDS |= {
    name + ending: face
    for face in range(1, FACES + 1)
    for name in (str(face), _WORDS[face - 1], "⚀⚁⚂⚃⚄⚅"[face - 1])
    for ending in ("", "s", "'s", "es")
}
_BID = re.compile(
    rf"(?P<quantity>[0-9]{{1,6}}(?![0-9])|{'|'.join(QUANTITIES)})"
    r"(?: ?[x×*] ?| times |(?: dice| die)? of | ?)"
    r"(?P<face>[0-9]{1,6}(?:'?s)?|{})".replace("{}", "|".join(FACE_WORDS))
)

FOUND = "there were {n}"
LOST = "{who} lost a die"
GAINED = "{who} won a die back"
RIGHT = "{who} was right"
WRONG = "{who} was wrong"
DICE = "{who} has {n} dice"
OUT = "{who} is out"
ALL_ROLL = "everyone rolls"
PALIFICO = "the round is palifico"


def events(before: View, step: Step, after: View) -> Iterator[Event]:
    """How a call came out."""
    if after.round > before.round:
        yield Event(RIGHT if after.past_rounds[-1].right else WRONG, step.seat, other=step.seat)


def facts(view: View) -> Iterator[Event]:
    """How the table stands and, until the next bid, how the last call came out."""
    yield Event(ROUND, n=view.round + 1)
    yield Event(TURN, n=view.round + 1)
    for seat, count in enumerate(view.dice):
        yield Event(DICE, seat, count)
        if not count:
            yield Event(OUT, seat)
    if not view.bids:
        yield Event(ALL_ROLL)
    if view.palifico:
        yield Event(PALIFICO)
    yield Event(BEGINS, view.state.after(view.state.bidder) if view.bids else view.state.speaker)
    if view.bids or not view.past_rounds:
        return
    last = view.past_rounds[-1]
    caller, (bidder, bid) = last.caller, last.bids[-1]
    yield Event(FOUND, n=last.found, m=bid.face)
    yield Event(RIGHT if last.right else WRONG, caller, other=caller)
    if last.call == "dudo":
        yield Event(WRONG if last.right else RIGHT, bidder)
    for seat, hand in enumerate(last.hands):
        if view.dice[seat] != len(hand):
            yield Event(LOST if view.dice[seat] < len(hand) else GAINED, seat, 1)


LANGUAGE = Language(
    same={
        "": "another last least all everyone table times",
        "bid": "bids bidding say says said raise raises raised",
        "call": "calls called",
        "dudo": "dudos liar lie lies lying doubt doubts doubted challenge challenges challenged "
        "bluff bullshit",
        "calza": "calzas calzo exact exactly spot",
        "pass": "passes passed",
        "have": "hold holds held",
        "show": "shows showed reveal reveals revealed",
        "there": "only found count counted total",
        "lose": "loses lost losing drop drops dropped",
        "win": "gain gains gained get gets got regain regains regained",
        "right": "correct correctly rightly",
        "wrong": "wrongly incorrect fail fails failed",
        "die": "dice",
        "0": "no none zero",
        "30": "thirty",
        "1s": "paco pacos ace aces star stars",
        "out": "eliminated",
        "palifico": "palafico",
        "back": "",
        "down": "",
        "left": "",
    },
    verbs="bid call dudo calza pass roll have show there lose win right wrong out palifico start",
    phrases={
        FOUND: r"(?:there )+(?:calza )?#(?: #| die)?|#(?: #)? there|= #",
        LOST: r"lose(?: #)?(?: die)?|lose round",
        GAINED: r"win(?: back)?(?: #)? die(?: back)?",
        RIGHT: r"(?:(?:dudo|calza) @ )?right|win(?: round)?",
        WRONG: r"(?:(?:dudo|calza) @ )?wrong",
        DICE: r"(?:have |down )?# (?:die(?: left)?|left)|down #|= #",
        ALL_ROLL: r"roll(?: again)?",
        OUT: r"out(?: game)?",
        PALIFICO: r"palifico(?: round)?|round palifico",
    },
    sequels={"(?:call )?(?:dudo|calza)": "there"},
    aimed=r"\bcall @ dudo\b",
    events=events,
    facts=facts,
)


def _tidy(name: str, text: str) -> str:
    text = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", short_text(name, text).lower().replace("’", "'"))
    return " ".join(text.split()).rstrip(".!")


def parse_face(face: Any, name: str = "face") -> int:
    """A face as a number, or by its name."""
    if not isinstance(face, str):
        return checks.whole(name, face, 1, FACES)
    if _tidy(name, face) not in FACE_WORDS:
        raise ValueError(f"{name} must be 1 to {FACES} or 'pacos', not {checks.brief(face)}")
    return FACE_WORDS[_tidy(name, face)]


def parse_bid(bid: Any, name: str = "bid") -> Bid:
    """A bid as people say it, or as a pair of quantity and face.

    >>> parse_bid("9x4") == parse_bid("nine 4s") == parse_bid((9, 4))
    True
    >>> parse_bid("4 pacos")
    Bid(quantity=4, face=1)
    """
    quantity: Any
    if isinstance(bid, str):
        said = _BID.fullmatch(_tidy(name, bid))
        if not said or said.string in QUANTITIES:  # "twenty one" lacks its face
            raise ValueError(
                f"{name} must be a quantity and a face, as in '9x4', 'nine 4s' or '4 pacos', "
                f"not {checks.brief(bid)}"
            )
        quantity, face = QUANTITIES.get(said["quantity"]) or int(said["quantity"]), said["face"]
    elif isinstance(bid, set | frozenset):
        raise TypeError(f"{name} must be text or a pair in order, not a set")
    else:
        quantity, face = checks.items(name, bid, 2, 2)
    quantity = checks.whole(f"the quantity of {name}", quantity, 1, MAX_DICE)
    return Bid(quantity, parse_face(face, f"the face of {name}"))


def _split_bids(text: str) -> Iterator[str]:
    """Bids that only spaces part. Each ends at the first word that completes it."""
    words: list[str] = []
    for word in text.split():
        words.append(word)
        if _is_bid(" ".join(words)):
            yield " ".join(words)
            words.clear()
    if words:
        yield " ".join(words)


def _is_bid(text: str) -> bool:
    said = _BID.fullmatch(text)
    return bool(said and text not in QUANTITIES and said["face"] in FACE_WORDS)


def parse_bids(bids: Any, name: str) -> list[Bid]:
    """A list of bids, or their text with commas, semicolons or spaces between.

    >>> parse_bids("5x4 six 4s", "bids"), parse_bids("none", "bids")
    ([Bid(quantity=5, face=4), Bid(quantity=6, face=4)], [])
    """
    typed = isinstance(bids, str)
    if typed:
        parts = (
            []
            if is_nothing(bids)
            else re.split(r"[,;→]|-?>| (?:and then|then|and) ", _tidy(name, bids))
        )
        bids = [bid for part in parts for bid in _split_bids(part)]
    elif isinstance(bids, Bid | set | frozenset):
        raise TypeError(f"{name} must be a list of bids in order, not {checks.brief(bids)}")
    entries = checks.items(name, bids, 0, MAX_BIDS)
    read = [parse_bid(bid, f"{name}[{index}]") for index, bid in enumerate(entries)]
    if typed:
        note_reading(name, " · ".join(map(str, read)) or "none")
    return read


def parse_move(text: str) -> Move:
    """A call or a bid, with any words in front: "d", "calls liar", "raises to three 4s"."""
    words = _tidy("a move", text).strip("¡()").split()
    if call := CALL_WORDS.get(LANGUAGE.plain(" ".join(words))):
        return Call(call)
    leads_in = ("", "bid", "call", "start")
    while words and words[0] not in QUANTITIES and LANGUAGE.plain(words[0]) in leads_in:
        del words[0]
    said = _BID.fullmatch(" ".join(words))
    if not said or said.string in QUANTITIES:
        raise LANGUAGE.no_move(text, "dudo, calza, pass, or a bid such as '9x4' or 'nine 4s'")
    return parse_bid(said.string, "the bid")


def parse_hand(hand: Any, most: int, name: str = "hand", fewest: int = 1) -> tuple[int, ...]:
    """A player's dice, in rising order."""
    dice = parse_dice(hand, FACES, PACO_WORDS, name)
    if not fewest <= len(dice) <= most:
        raise ValueError(
            f"{name} must be {fewest} to {most} dice, but {checks.brief(hand)} is {len(dice)}"
        )
    return tuple(sorted(dice))


def read_hand(hand: str | Sequence[int]) -> tuple[int, ...]:
    """One to five dice as people type them, in rising order.

    >>> read_hand("p4426")
    (1, 2, 4, 4, 6)
    """
    return parse_hand(hand, MAX_HAND)


def read_bid(bid: str | Sequence[int]) -> Bid:
    """A bid as people say it.

    >>> read_bid("nine 4s")
    Bid(quantity=9, face=4)
    """
    return parse_bid(bid)


def parse_counts(name: str, counts: Any, most: int, seats: int) -> tuple[int, ...]:
    """The number of dice in each seat of a table at which at least two players are left."""
    counts = checks.wholes(
        name, read_numbers(name, counts, whole=True), 0, most, fewest=2, most=seats
    )
    if sum(count > 0 for count in counts) < 2:
        raise ValueError(f"{name} must leave at least 2 players with dice, not {list(counts)}")
    return counts


def checked_palifico(palifico: object, rules: Rules, counts: Sequence[int]) -> bool:
    """Whether a round is palifico, at a table where it can be."""
    if not checks.flag("palifico", palifico):
        return False
    alive = sum(count > 0 for count in counts)
    if not has_palifico(packed(rules), alive):
        raise ValueError(f"palifico must be False: these rules have none for {alive} players")
    if 1 not in counts:
        raise ValueError(
            f"palifico must be False unless a player has one die, as in {list(counts)}"
        )
    return True


def live_seat(name: str, seat: object, counts: Sequence[int]) -> int:
    """A seat that has dice."""
    number = checks.whole(name, seat, 0, len(counts) - 1)
    if not counts[number]:
        raise ValueError(f"{name} must be a seat that has dice, not {number}")
    return number


def after_bids(rules: Rules, state: State, bids: Sequence[Bid], opening: bool = True) -> State:
    """Make bids in turn, with no calza between. Unless `opening`, the first may be on pacos."""
    book = rulebook_of(rules)
    for bid in bids:
        if state.bids:
            legal = book.tops(state, bid, state.bid)
        else:
            legal = book.may_open(state, bid) or not opening
        if not legal or bid.quantity > sum(state.dice):
            raise ValueError(_objection(book, state, bid))
        state = book.play(state, bid)._replace(speaker=state.after(state.speaker))
    return state


def _objection(book: Rulebook, state: State, bid: Bid) -> str:
    """Why the next player cannot make a bid, and the lowest ones that they can."""
    standing = state.bid
    if bid.quantity > sum(state.dice):
        why = f"only {sum(state.dice)} dice are in play"
    elif standing is None:
        why = "no one opens on pacos"
    elif bid.face != standing.face and not book.may_change_face(state):
        why = "the face cannot change in palifico"
    elif bid.face < standing.face and (bid.face != PACO or state.palifico) and not book.lower_face:
        why = f"the face cannot go down from {standing}"
    else:
        why = f"it does not top {standing}"
    raises = [move for move in book.moves(state) if isinstance(move, Bid)]
    lowest = [str(min(bids)) for _, bids in itertools.groupby(raises, lambda move: move.face)]
    instead = f"the lowest legal bids are {', '.join(lowest)}" if lowest else "no raise is left"
    return f"{bid} is not a legal bid: {why}; {instead}"


def explain(view: View, move: object) -> str | None:
    """Why the seat to move cannot make a move."""
    state = view.state
    if state.bids and state.speaker != state.after(state.bidder):
        return "a player who is asked out of turn may only call calza or pass"
    if isinstance(move, Bid):
        return _objection(rulebook_of(view.rules), state, parse_bid(move))
    if not (isinstance(move, Call) and isinstance(move.action, str) and move.action in CALLS):
        return None
    if view.bid is None:
        return f"there is no bid to {move} yet: open the round with one, such as 1x2"
    if move.action == "pass":
        return "only a seat that is asked out of turn may pass: call or raise"
    return _no_calza(view.rules, view.palifico)


def _no_calza(rules: Rules, palifico: bool) -> str:
    """Why the next player cannot call calza."""
    if rules.calza == "off":
        return "calza is off"
    if palifico and not rules.palifico_calza:
        return "calza is off in a palifico round"
    if rules.calza == "others":
        return "calza is not open to the next player: call dudo or raise"
    return "calza is off once two players remain"
