"""Dice, moves and tiles as people type and read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from gamelab.core.model.game import Step
from gamelab.core.model.language import Event, Language
from gamelab.core.model.notation import is_nothing, note_reading, parse_dice
from gamelab.core.model.rules import rulebook_of
from gamelab.core.native.kernels import CHANCE

from .rules import MOVES, WORM, Move, View, face_name

TypedDice: TypeAlias = str | Iterable[int | str]
"""Text such as "1 2 w" or "12w", or a list of faces."""

FACES = {"w": WORM, "worm": WORM, "worms": WORM}
ONE_WORM = re.compile(r"\s*1 worm\b[\s,0-9]*", re.IGNORECASE)
"""A worm, or a 1 and a worm: only the number of dice can tell."""
MAX_MOVE = 100  # characters
MAX_ROLLS = 100_000
ACTIONS = {"roll": "roll", "r": "roll", "roll again": "roll", "again": "roll"}
ACTIONS |= {"stop": "stop", "s": "stop", "over turn": "stop"}

BUST = "{who} went bust"
TOOK = "{who} took {n}"
STOLE = "{who} stole {n} from {other}"
WORTH = "the tile is worth {n} worms"
RETURNED = "{who} returned {n}"
TURNED = "{n} was turned over"
NO_DICE = "{who} ran out of dice"
STOPPED = "{who} stopped at {n}"
TOTAL = "{who} has a total of {n}"
WORMS = "{who} has {n} worms"
TO_ROLL = "{who} is to roll"


def events(before: View, step: Step, after: View) -> Iterator[Event]:
    """What a roll or a move brought about: a total and, if the turn ended, what became of tiles."""
    seat, book = before.roller, rulebook_of(before.rules)
    face = getattr(step.move, "face", None)
    total = book.total(book.keep(before.state, face) if face else before.state)
    had, has = before.stacks[seat], after.stacks[seat]
    ended = after.roller != seat or len(after.kept) < len(before.kept) or had != has
    if len(has) > len(had):
        owners = [other for other, stack in enumerate(before.stacks) if has[-1] in stack]
        yield from (Event(STOLE, seat, has[-1], other=owner) for owner in owners)
        yield Event(TOOK, seat, has[-1], other=owners[0] if owners else None)
        yield Event(WORTH, n=book.worms_on(has[-1]))
        yield from (Event(STOPPED, seat, number) for number in (total, has[-1]))
    elif ended:
        yield Event(BUST, seat)
        yield from (Event(RETURNED, seat, tile) for tile in had[len(has) :])
        yield from (Event(TURNED, n=tile) for tile in after.turned if tile not in before.turned)
    if step.dice is None:
        yield Event(TOTAL, seat, total)
    if ended and face:
        yield Event(NO_DICE, seat)


def facts(view: View) -> Iterator[Event]:
    """Each seat's worms, and whose dice are due."""
    yield from (Event(WORMS, seat, worms) for seat, worms in enumerate(view.worms))
    if view.to_move == CHANCE:
        yield Event(TO_ROLL, view.roller)


LANGUAGE = Language(
    same={
        "": "all both tile number aside up down face here there centre center middle top table "
        "grill so far",
        "keep": "keeps kept keeping k hold holds held set sets save saves saved pick picks picked "
        "choose chooses chose",
        "take": "takes took taking get gets got grab grabs grabbed claim claims claimed",
        "steal": "steals stole stealing",
        "stop": "stops stopped stopping stand stands stay stays stick sticks done",
        "roll": "continue continues continued",
        "bust": "busts busted fail fails failed miss misses missed nothing fehlwurf",
        "return": "returns returned returning lose loses lost losing put puts give gives gave",
        "back": "",
        "no": "",
        "new": "",
        "worth": "",
        "flip": "flips flipped turns turned",
        "total": "sum makes",
        "worm": "w wurm",
        "worms": "würmer",
        "out": "",
        "run": "ran runs",
        "dice": "die",
        "double": "pair",
        "triple": "",
    },
    verbs="roll keep take steal stop bust return total win",
    phrases={
        BUST: r"bust(?: out| keep)?|no (?:new|keep)",
        TOOK: r"take(?: #(?: @)?| @ #)?|win #",
        STOLE: r"steal(?: #)?(?: @)?|steal @ #",
        RETURNED: r"return(?: back)?(?: #)?(?: back)?|# (?:return|back)",
        TURNED: r"# flip(?: over)?|flip(?: over)? #(?: over)?",
        WORTH: r"worth # worms?",
        NO_DICE: r"(?:run )?out dice",
        STOPPED: r"stop(?:(?: =)? #)?",
        TOTAL: r"(?:(?:have )?total|=) #(?: point)?|(?:have )?# (?:point|total)",
        WORMS: r"have # worms?",
        TO_ROLL: r"roll(?: again)?",
    },
    sequels={"stop": "stop", "(?:take|steal) [0-9]{2}": "worth"},
    events=events,
    facts=facts,
)


def spelled(dice: Sequence[int]) -> str:
    """Dice as people type them."""
    return " ".join(face_name(face)[0] for face in sorted(dice))


def read_dice(name: str, dice: TypedDice) -> tuple[int, ...]:
    """Dice as people type them, as sorted numbers."""
    return tuple(sorted(parse_dice(dice, WORM, FACES, name)))


def typed_dice(name: str, text: str) -> tuple[int, ...]:
    """The dice in an explorer's box, which shows how they were read."""
    dice = () if is_nothing(text) else read_dice(name, text)
    if dice:
        note_reading(name, spelled(dice))
    return dice


def parse(view: View, text: str) -> Move:
    """A move as people say it: "4", "w", "kept the worms", "keep 4 4 4", "rolls again", "s"."""
    said = LANGUAGE.plain(text) if len(text) <= MAX_MOVE else ""
    if said in ACTIONS:
        return Move(ACTIONS[said])
    said = re.sub(r"^(?:keep|take) ([2-9] worm)$", r"\1s", said)
    said = re.sub(r"^(?:keep|take) 1 (?=[2-6]$|worm$)|^(?:keep|take|k) ?", "", said)
    try:
        dice = read_dice("a keep", re.sub(r"^([1-6w])s$", r"\1", said))
    except ValueError:
        dice = ()
    is_tile = said.isdigit() and int(said) in view.rules.tiles and len(dice) > 1
    if len(set(dice)) != 1 or (is_tile and view.roll.count(dice[0]) != len(dice)):
        raise LANGUAGE.no_move(text, "'roll', 'stop', or 'keep' and 1 to 5 or worm")
    face, shown = dice[0], view.roll.count(dice[0])
    if shown and len(dice) not in (1, shown) and face not in view.kept:
        raise ValueError(
            f"all the {face_name(face)}s of a roll are kept, and {spelled(view.roll)} has "
            f"{shown}, not {len(dice)}"
        )
    return Move("keep", face)


def explain(view: View, move: object) -> str | None:
    """Why a move is not legal."""
    if not (isinstance(move, Move) and isinstance(move.face, int | None) and move in MOVES):
        return None
    if move.face and move.face in view.kept:
        return f"the {face_name(move.face)}s were kept already: a face is kept only once in a turn"
    if not view.roll:
        return "there is no roll to keep from: stop, or roll again"
    if move.face:
        return f"the roll {spelled(view.roll)} shows no {face_name(move.face)}"
    return f"a face of the roll {spelled(view.roll)} must be kept first"
