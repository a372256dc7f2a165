"""Writing a game down, a turn to a line."""

from __future__ import annotations

import contextlib
import itertools
from typing import TYPE_CHECKING, Any

from ... import wiring
from ...files.text import lines_of
from ..saved_rulebooks import state_text
from ..secrets import open_steps, spoiler
from .claims import events_at
from .entries import HAD
from .following import moves_like
from .house_rules import house_rules, pairs_text
from .syntax import (
    OPTION,
    PASS,
    ROLL,
    ROLL_AGAIN,
    SHOWS,
    UNFINISHED,
    parts_of,
    words_of,
    written_name,
)

if TYPE_CHECKING:
    from ..game import Game


def transcript_of(game: Game) -> str:
    """The text that `read_game` reads back."""
    names = list(map(written_name, game.names))
    warning = [f"# {said}"] if (said := spoiler(game, with_seed=False)) else []
    lines = [*_heading(game, names), *warning, ""]
    for seat, turn in itertools.groupby(_entries(game), key=lambda entry: entry[0]):
        texts = [text for _, text in turn]
        lines += texts if seat is None else [f"{names[seat]}: {', '.join(texts)}"]
    if not game.finished:
        return "\n".join([*lines, UNFINISHED, ""])
    winners = ", ".join(names[seat] for seat in game.winners)
    scores = ", ".join(f"{score:g}" for score in game.scores)
    return "\n".join([*lines, f"winner: {winners}  # scores: {scores}", ""])


def _heading(game: Game, names: list[str]) -> list[str]:
    engine, origin = game.engine, game._origin
    lines = [engine.title if engine.name in wiring.games else f"game: {engine.name}"]
    lines.append(f"players: {', '.join(names)}")
    if changed := house_rules(game.rules):
        lines.append(f"rules: {pairs_text(changed)}")
    if origin is None and engine.kernels:
        raise ValueError("a game from view.sample() has no known beginning to write down")
    if origin is None:
        state = game._positions[0].state
        lines.append(
            f"position: {pairs_text({'state': state_text(game.rules, game.players, state)})}"
        )
    elif "position" in origin:
        lines.append(f"position: {pairs_text(origin['position'])}")
    elif origin["first"]:
        lines.append(f"first: {names[origin['first']]}")
    return lines


def _entries(game: Game) -> list[tuple[int | None, str]]:
    """Whose line each step goes on, and its text. What the next step implies is left out."""
    steps = game.history
    passes_go_unsaid = game.rules._engine is not None  # in a compiled game, and its house rules
    entries: list[tuple[int | None, str]] = []
    asked_for_by = None
    for index, (step, text, after) in enumerate(
        itertools.zip_longest(steps, _texts(game), steps[1:])
    ):
        if step.dice is not None:
            seat = asked_for_by if step.seat is None else step.seat
            entries.append((seat, f"{'roll' if seat is None else 'rolls'} {text}"))
            asked_for_by = None
        elif text == ROLL_AGAIN and after and after.dice and after.seat in (None, step.seat):
            asked_for_by = step.seat
        elif not (passes_go_unsaid and _is_implied_pass(steps, index)):
            entries.append((step.seat, text))
    return entries


def _is_implied_pass(steps: Any, index: int) -> bool:
    """Whether the next move that is no pass is by someone who has not passed meanwhile."""
    passed: set[int] = set()
    for step in itertools.islice(steps, index, None):
        if step.dice is not None or step.seat in passed:
            return False
        if str(step.move).casefold() != PASS:
            return bool(passed)
        passed.add(step.seat)
    return False


def _texts(game: Game) -> list[str]:
    """Each step's text. A rulebook's is tried where it stood, since it may fit more than one."""
    earlier = game.copy()
    texts = []
    for index, step in reversed(list(enumerate(game.history))):
        earlier._rewind(index)
        if step.dice is None:
            guessed = earlier._unknown and max(earlier._unknown) >= open_steps(earlier)
            texts.append(_move_text(earlier, step.move) + (_result(game, index) if guessed else ""))
        elif index in game._unknown and not game.engine.hides:
            texts.append(f"?{_result(game, index)}")
        elif index in game._unknown:
            texts.append(_unknown_text(earlier, game._unknown[index]))
        else:
            texts.append(_roll_text(earlier, step.dice))
    return texts[::-1]


def _result(game: Game, index: int) -> str:
    """What came of a step, as a clause to follow it. Other stand-ins must lead to the same."""
    return "".join(f", {e.words.removeprefix('{who} ')}" for e in events_at(game, index)[:1])


def _is_plain(text: str) -> bool:
    """Whether some text survives a line of a transcript."""
    safe = text.isprintable() and lines_of(text) == [text] and not set(text) & set('#";?')
    alone = parts_of(f"{text},x") == [text, "x"] and "//" not in text
    return safe and alone and not OPTION.fullmatch(text) and bool(words_of(text))


def _move_text(game: Game, move: Any) -> str:
    text = str(move)
    taken_for_dice = any(form.fullmatch(text) for form in (ROLL, SHOWS, HAD))
    if len(moves_like(game, text)) < 2 and _is_plain(text) and not taken_for_dice:
        return text
    places = [i for i, m in enumerate(game.legal_moves(), 1) if m == move and type(m) is type(move)]
    return f"option {places[0]}"


def _spelled(game: Game, dice: tuple[Any, ...]) -> str:
    """Dice, with its letter for the one face that shows a picture."""
    named = game.engine.faces if len(set(game.engine.faces.values())) == 1 else {}
    letters = {face: word for word, face in named.items() if len(word) == 1}
    return " ".join(letters.get(die, str(die)) for die in dice)


def _roll_text(game: Any, dice: tuple[Any, ...]) -> str:
    if game._asked() is not None:
        return _spelled(game, dice) if game._asked()[1] else " ".join(map(str, dice))
    outcomes = list(game._adapter.chances(game._position))
    outcome = next(each for each in outcomes if dice in (each, (each,)))
    text = " ".join(map(str, dice))
    with contextlib.suppress(ValueError):
        if _is_plain(text) and game._entered(text) == outcome:
            return text
    return f"option {outcomes.index(outcome) + 1}"


def _unknown_text(game: Game, seen: tuple[int, ...]) -> str:
    count, faces = game._asked() or (0, None)
    if seen:
        return _spelled(game, seen) + " ?" * (count - len(seen))
    return f"? ({count} {'die' if count == 1 else 'dice'})" if faces else "?"
