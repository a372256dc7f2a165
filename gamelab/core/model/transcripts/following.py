"""Playing a transcript's entries in a game, with the steps that go without saying."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ... import checks
from ...errors import NotationError, RulebookError
from ...native.kernels import CHANCE, SHARED
from ..moves import locate, understand
from ..notation import parse_dice
from .claims import borne_out, facts_of, implied_by, instead_of, skips_rolls, ways_on
from .entries import Entry, Kind
from .syntax import OPTION, PASS, ROLL_AGAIN, names_in, seat_of, words_of

if TYPE_CHECKING:
    from ..game import Game

UNKNOWN = re.compile(r"(?:\?|unknown|hidden|unseen)(?:\s*\(([0-9]+) di[c]?e\))?", re.IGNORECASE)


def refusal(action: Callable[..., object], *arguments: Any) -> Exception | None:
    """Try something, and return why it was refused if it was. A rulebook's own fault is raised."""
    try:
        action(*arguments)
    except RulebookError:
        raise
    except (TypeError, ValueError) as error:
        return error
    return None


def _option(text: str, options: Callable[[], Any]) -> list[Any]:
    """The one option that is named by its place, or none."""
    if not (found := OPTION.fullmatch(text)):
        return []
    listed = list(options())
    return [listed[checks.whole("the option", int(found[1]), 1, len(listed)) - 1]]


def moves_like(game: Game, text: str) -> list[Any]:
    """A rulebook's legal moves that print much as this text. Compiled ones never print alike."""
    moves = [] if game.engine.kernels else game.legal_moves()
    return [move for move in moves if words_of(str(move)) == words_of(text)]


def play_text(game: Game, text: str) -> None:
    """Play the legal move with this text, or else the one that the game's own notation reads."""
    alike = _option(text, game.legal_moves) or moves_like(game, text)
    if len(alike) > 1 and text not in alike:
        raise ValueError(f"{checks.brief(text)} fits several moves: write option 1, option 2…")
    moves = game.legal_moves()
    move = alike[0] if len(alike) == 1 else text.rstrip(".!") or text
    index = locate(move, moves)
    game.play(moves[understand(move, moves, game.view()) if index is None else index])


def roll_for(game: Any, text: str) -> Any:
    """The roll that some text stands for."""
    if game._asked() is not None:
        return game._entered(text.rstrip(".!"))
    chosen = _option(text, lambda: game._adapter.chances(game._position))
    return chosen[0] if chosen else game._entered(text)


def seen_in(game: Game, text: str) -> tuple[int, ...]:
    """The dice that are known of a roll with question marks."""
    if not game.engine.hides:
        raise ValueError(f"no roll of {game.engine.title} is hidden, so none can be left open")
    count, faces = game._asked() or (0, None)
    seen: tuple[int, ...] = ()
    if whole := UNKNOWN.fullmatch(text):
        written = int(whole[1] or count)
    elif faces is None:
        raise ValueError(f"write this roll in full or as ?, not as {checks.brief(text)}")
    else:
        seen = parse_dice(text.replace("?", " "), faces, game.engine.faces)
        written = len(seen) + text.count("?")
    if written != count:
        raise ValueError(f"{checks.brief(text)} stands for {written} dice")
    return seen


def check_no_hand(game: Game, entry: Entry) -> None:
    """Refuse numbers that may be a hand, or a move with the hand left out."""
    numbers = entry.kind is Kind.BARE and re.fullmatch("[0-9 ]+", entry.text)
    if numbers and not refusal(roll_for, game, entry.text):
        raise ValueError(
            f"{entry.text!r} could be dice or a move: write 'rolls {entry.text}' or 'rolls ?'"
        )


def check_no_roll(game: Game, entry: Entry, move: Any) -> None:
    """Refuse an entry that may be the forced move, or the roll after it with the move left out."""
    if words_of(str(move)) == words_of(entry.text) or OPTION.fullmatch(entry.text):
        return
    after = game.copy()
    rolls_next = not refusal(play_text, after, entry.text) and after.to_move == CHANCE
    theirs = rolls_next and entry.seat in (None, after._roller())
    if theirs and not refusal(roll_for, after, entry.text):
        raise ValueError(
            f"{entry.text!r} could be a move or the next roll: "
            f"write '{move}' or 'rolls {entry.text}'"
        )


LISTED = 8
MAX_PARTS = 100
"""The most clauses that one roll is put together from."""
MAX_IN_A_MOVE = 16
MAX_UNSAID = 1000

StandIn = Callable[[Any, tuple[int, ...]], Any]
"""`stand_in(game, seen)`: a roll that holds the dice that were seen, for one that is due."""


def choices_in(game: Game) -> list[Any]:
    """The legal moves, but only the first if all differ in name only."""
    moves, alike = game.legal_moves(), game.engine.alike
    one_kind = len(set(map(type, moves))) == 1 and isinstance(moves[0], tuple)
    return moves[:1] if alike and one_kind and len(set(map(alike, moves))) == 1 else moves


def _unsaid(moves: list[Any], word: str, otherwise: Exception) -> Any:
    """The move that goes without saying: the only one, or the one that is called by this word."""
    for move in moves:
        if len(moves) == 1 or str(move).casefold() == word:
            return move
    raise otherwise


def _rolls_of(game: Game, seat: int | None) -> list[int]:
    return [i for i, step in enumerate(game._steps) if step.dice is not None and step.seat == seat]


def out_of_turn(game: Any, entry: Entry) -> ValueError:
    """The error for an entry under the name of a player who is not up."""
    return ValueError(f"it is not the turn of {game.names[entry.seat]}")


class Follower:
    """Plays `entries` from `index` on.

    It stops before an unknown roll that follows a move, so that each round of those can be tried
    with other stand-ins.
    """

    def __init__(self, game: Game, entries: list[Entry], index: int, stand_in: StandIn) -> None:
        self.game = game
        self.entries = entries
        self.index = index
        self.stand_in = stand_in
        self.guessed = False
        self.problem: str | None = None  # why the entry at `index` cannot be played
        self.doubted = False  # whether that is a claim which other stand-ins might bear out
        self.unreadable = False  # whether its words mean nothing in any position
        self._begun_at = self._line_begun_at = self._entry_begun_at = len(game._steps)
        self._paused = False
        self._doubt: str | None = None  # why the entry was not taken for a forced move

    def follow(self) -> None:
        """Play to the end of the entries, to the next round of unknown rolls, or to a problem."""
        while self.index < len(self.entries) and not (self._paused or self.problem):
            index = self.index
            self._doubt = None
            if error := refusal(self._follow_entry, index):
                strange = self._strange_word(self.entries[index])
                garbled = strange or isinstance(error, NotationError)
                self.unreadable = bool(garbled and self.game.engine.kernels)
                said = self.with_what_is_legal(strange or error)
                self.problem = said if strange else self._doubt or said
                self.index = index

    def _strange_word(self, entry: Entry) -> str | None:
        game, language = self.game, self.game.engine.language
        if language is None or entry.kind is Kind.WINNER:
            return None
        known = [*game.names, *game.engine.faces, "option unknown hidden unseen dice die"]
        if not game.engine.kernels:  # a house rule may have moves of its own
            known += map(str, game.legal_moves())
        return language.strange_word(entry.text, known)

    def _follow_entry(self, index: int) -> None:
        """Take the steps that an entry implies, and then its own."""
        self._entry_begun_at = len(self.game._steps)
        subject = self._subject(index)
        for _ in range(MAX_UNSAID):
            entry = self.entries[index]
            claims = tuple(claim._replace(seat=subject) for claim in entry.claims)
            self._step(entry._replace(claims=claims))
            if self.index > index or self._paused:
                return
        raise ValueError(f"{checks.brief(self.entries[index].whole)} never comes up")

    def _subject(self, index: int) -> int | None:
        """Whom an entry's claims are about: with no name, whoever took the step on its line."""
        entry, steps = self.entries[index], self.game._steps
        if self.entries[index - 1].line != entry.line:
            self._line_begun_at = len(steps)
        acted = len(steps) > self._line_begun_at
        return steps[-1].seat if acted and entry.seat is None else entry.seat

    def with_what_is_legal(self, error: Exception | str) -> str:
        """An error's words, and what could be written here."""
        game = self.game
        if game.over:
            return str(error)
        if game.to_move == CHANCE:
            whose = "" if game._roller() == SHARED else f" of {game.names[game._roller()]}"
            return f"{error}. A roll{whose} is due here: {game._due()}"
        moves = game.legal_moves()
        listed = ", ".join(map(str, moves[:LISTED]))
        more = f" and {len(moves) - LISTED:,} more" if len(moves) > LISTED else ""
        mover = game.names[game._mover]
        if listed in str(error):
            return f"{error} ({mover} is to move)"
        return f"{error}. {mover} is to move, and can play: {listed}{more}"

    def _step(self, entry: Entry) -> None:
        """Take one step: the entry's own, or one that it implies."""
        if entry.kind in (Kind.WINNER, Kind.UNFINISHED):
            self._end(entry)
        elif entry.kind is Kind.SHOWS:
            self._show(entry)
        elif entry.kind is Kind.CLAIM and self._hear(entry):
            return
        elif self.game.over:
            raise ValueError(f"the game is over before {checks.brief(entry.whole)}")
        elif self.game.to_move == CHANCE:
            self._roll(entry)
        else:
            self._move(entry)

    def _take(self, attempt: Callable[[str], None], text: str, rest: list[Entry]) -> None:
        """Use up an entry, and those of the `rest` that belong to it.

        Clauses count as one where they can, and commas part them where they can.
        """
        joined = list(itertools.accumulate([text, *(part.rest for part in rest)]))
        clauses = len(list(itertools.takewhile(lambda part: not part.after_comma, rest)))
        errors: list[Exception] = []
        for more in (*range(clauses, len(joined)), *reversed(range(clauses))):
            understood = [error for error in errors if not isinstance(error, NotationError)]
            if more < clauses and understood and self.game.to_move != CHANCE:
                break
            if not (error := refusal(attempt, joined[more])):
                self.index += more + 1
                return
            errors.append(error)
        understood = [error for error in errors if not isinstance(error, NotationError)]
        raise (understood or errors)[-1 if self.game.to_move == CHANCE else 0]

    def _rest(self, fits: Callable[[Entry], bool]) -> list[Entry]:
        """The entries that may be the rest of the present one."""
        following = self.entries[self.index + 1 : self.index + MAX_PARTS]
        return list(itertools.takewhile(lambda part: bool(part.rest) and fits(part), following))

    def _take_roll(self, entry: Entry) -> None:
        hides = self.game.engine.hides  # where "two 3s" after a hand is a bid

        def fits(part: Entry) -> bool:
            if not part.after_comma or (entry.is_dice and part.kind is Kind.BARE):
                return True
            return (entry.is_die and part.is_die) or (part.is_dice and not hides)

        self._take(
            lambda text: self.game._roll(roll_for(self.game, text)), entry.text, self._rest(fits)
        )

    def _take_move(self, entry: Entry) -> None:
        play = functools.partial(play_text, self.game)
        dice = self._rest(lambda part: part.after_comma and part.is_die)
        listed = entry.whole + "".join(die.rest for die in dice)  # as in "keeps 4, 4, 4"
        if dice and self.game.engine.language and not entry.is_die and not refusal(play, listed):
            self.index += len(dice) + 1
        else:
            self._take(play, entry.whole, self._rest(lambda part: True)[:MAX_IN_A_MOVE])

    def _hear(self, entry: Entry) -> bool:
        """Take a step towards a claim, or check it. False leaves the entry to a user's rulebook."""
        game, illegal = self.game, None
        may_be_a_move = game.legal_moves() and entry.seat in (None, game.to_move)
        if may_be_a_move and not (illegal := refusal(self._take_move, entry)):
            return True
        may_be_a_roll = game.to_move == CHANCE and not game.engine.language
        if may_be_a_roll and not refusal(self._take_roll, entry):
            return True
        if not entry.claims or borne_out(entry.claims, facts_of(game)):
            self.index += 1
        elif len(moves := choices_in(game)) == 1:
            game.play(moves[0])
        else:
            # A roll is not made up for a player whose forced move the claim may have denied.
            forced = {step.seat for step in game._steps[self._entry_begun_at :]}
            ways = list(ways_on(game, by_dice=not forced or entry.seat not in (None, *forced)))
            if after := implied_by(entry.claims, ways):
                self.game = after
            elif illegal and not isinstance(illegal, NotationError):
                raise illegal
            elif game.engine.language:
                raise self._false(entry, ways)
            else:
                self._doubt = self.with_what_is_legal(self._false(entry, ways))
                return False
        return True

    def _false(self, entry: Entry, ways: list[Game]) -> ValueError:
        self.doubted = True
        said = checks.brief(entry.whole)
        if self.guessed and self.game.to_move in (CHANCE, None):
            return ValueError(f"{said} does not fit the game, whatever the unknown dice were")
        anyones = [claim._replace(seat=None) for claim in entry.claims]
        if entry.seat is not None and implied_by(anyones, ways):
            return out_of_turn(self.game, entry)
        instead = instead_of(entry.claims, self.game, ways)
        if skips_rolls(entry.claims, self.game):
            instead += (
                ". Write each roll and move of a turn: only a roll that fails may be left out"
            )
        return ValueError(f"{said} does not fit the game{instead}")

    def _move(self, entry: Entry) -> None:
        """Play the entry's move, or else one that goes without saying."""
        game = self.game
        moves = choices_in(game)
        if entry.kind is Kind.ROLL and len(moves) > 1 and self._is_late_hand(entry):
            self._show(entry)
            return
        if entry.seat not in (None, game.to_move):
            game.play(_unsaid(moves, PASS, out_of_turn(game, entry)))
            return
        if len(moves) == 1 and entry.kind is Kind.BARE:
            check_no_roll(game, entry, moves[0])
        if error := refusal(self._take_move, entry):
            move = _unsaid(moves, ROLL_AGAIN, error)
            if entry.kind is Kind.BARE and not re.fullmatch(r"[0-9w ]+", entry.text):
                self._doubt = self._doubt or self.with_what_is_legal(error)
            game.play(move)

    def _is_late_hand(self, entry: Entry) -> bool:
        """Whether a roll is that of a player who has been moving with stand-ins."""
        game = self.game
        rolls = _rolls_of(game, entry.seat) if game.engine.hides and game.engine.language else []
        return bool(rolls) and rolls[-1] in game._unknown and "?" not in entry.text

    def _roll(self, entry: Entry) -> None:
        game = self.game
        roller = game._roller()
        roll = self._hand_of(roller) if game.engine.hides else entry
        if roll is None:
            self._guess(())
        elif roller != SHARED and roll.seat not in (None, roller):
            raise out_of_turn(game, roll)
        elif roll.text == "?" and not game.engine.hides and (after := self._told_by_its_end()):
            self.game = after
            self.index += 1
        elif "?" in roll.text or UNKNOWN.fullmatch(roll.text):
            self._guess(seen_in(game, roll.text))
            self.index += not self._paused
        else:
            self._take_roll(roll)

    def _told_by_its_end(self) -> Game | None:
        """The game after an unknown roll that the next entry says all about, as "bust" does."""
        claims = [
            c for entry in self.entries[self.index + 1 : self.index + 2] for c in entry.claims
        ]
        return implied_by(claims, list(ways_on(self.game, by_dice=True)))

    def _hand_of(self, roller: int) -> Entry | None:
        """Of the hands that are listed here in any order, bring the roller's to the front."""
        entries, here = self.entries, self.index
        for index in range(here, len(entries)):
            entry = entries[index]
            theirs = roller == SHARED or entry.seat in (None, roller)
            if index > here and (entry.goes_on_a_roll or entry.kind is Kind.CLAIM):
                continue
            if not entry.is_hand:
                if theirs and index == here:
                    check_no_hand(self.game, entry)
                break
            if theirs:
                rest = entries[index + 1 : index + MAX_PARTS]
                hand = [entry, *itertools.takewhile(lambda part: part.goes_on_a_roll, rest)]
                entries[here : index + len(hand)] = hand + entries[here:index]
                return entry
        return None

    def _guess(self, seen: tuple[int, ...]) -> None:
        game = self.game
        if any(step.dice is None for step in game._steps[self._begun_at :]):
            self._paused = True
            return
        self.guessed = True
        game._unknown = game._unknown | {len(game._steps): seen}
        game._roll(self.stand_in(game, seen))

    def _show(self, entry: Entry) -> None:
        """Put the dice that were shown in the place of that seat's last roll."""
        game, steps = self.game, self.game.history
        if not (rolls := _rolls_of(game, entry.seat)):
            raise ValueError("only a player who has rolled can show dice, under their name")
        index = rolls[-1]
        unknown = game._unknown
        seen = unknown.get(index, steps[index].dice or ())
        game._rewind(index)
        self._take_roll(entry)
        shown = game._steps[index].dice or ()
        if any(seen.count(die) > shown.count(die) for die in seen):
            raise ValueError(f"these are not the dice of the roll {' '.join(map(str, seen))}")
        for step in steps[index + 1 :]:
            if step.dice is None:
                game.play(step.move)
            else:
                game.roll(list(step.dice))
        game._unknown = {step: dice for step, dice in unknown.items() if step != index}

    def _end(self, entry: Entry) -> None:
        game = self.game
        if entry.kind is Kind.UNFINISHED:
            if game.finished:
                raise ValueError("the game is called unfinished, but it is over")
        else:
            finish_if_forced(game)
            if not game.finished:
                raise ValueError("a winner is named, but the game is not over")
            if {seat_of(name, game.names) for name in names_in(entry.text)} != set(game.winners):
                winners = " and ".join(game.names[seat] for seat in game.winners)
                raise ValueError(f"by the lines above, {winners} won, not {entry.text}")
        self.index += 1


def finish_if_forced(game: Game) -> None:
    """Play the forced moves that are left, if they end the game."""
    steps = len(game._steps)
    while len(choices_in(game)) == 1 and len(game._steps) < steps + MAX_UNSAID:
        game.play(game.legal_moves()[0])
    if not game.finished:
        game._rewind(steps)
