"""Playing a transcript's entries in a game, with stand-ins for the rolls that it leaves open."""

from __future__ import annotations

import collections
import itertools
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ... import checks
from ...errors import RulebookError
from ...native.kernels import CHANCE, SHARED
from ..notation import parse_dice
from .syntax import OPTION, PASS, ROLL_AGAIN, Entry, Kind, names_in, seat_of, words_of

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


def move_for(game: Game, text: str) -> Any:
    """The legal move with this text; or else the text, for the game's own notation."""
    alike = _option(text, game.legal_moves) or moves_like(game, text)
    if len(alike) > 1 and text not in alike:
        raise ValueError(f"{checks.brief(text)} fits several moves: write option 1, option 2…")
    return alike[0] if len(alike) == 1 else text.rstrip(".!") or text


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
    rolls_next = not refusal(after.play, entry.text) and after.to_move == CHANCE
    theirs = rolls_next and entry.seat in (None, after._roller())
    if theirs and not refusal(roll_for, after, entry.text):
        raise ValueError(
            f"{entry.text!r} could be a move or the next roll: "
            f"write '{move}' or 'rolls {entry.text}'"
        )


LISTED = 8
MAX_PARTS = 100
"""The most pieces between commas that one roll or move is put together from."""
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


def _out_of_turn(game: Any, entry: Entry) -> ValueError:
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
        self._begun_at = len(game._steps)
        self._paused = False
        self._doubt: str | None = None  # why the entry was not taken for a forced move

    def follow(self) -> None:
        """Play to the end of the entries, to the next round of unknown rolls, or to a problem."""
        while self.index < len(self.entries) and not (self._paused or self.problem):
            index = self.index
            self._doubt = None
            if error := refusal(self._follow_entry, index):
                said = self._doubt or self._with_what_is_legal(error)
                self.problem = f"line {self.entries[index].line}: {said}"
                self.index = index

    def _follow_entry(self, index: int) -> None:
        """Take the steps that an entry implies, and then its own."""
        for _ in range(MAX_UNSAID):
            self._step(self.entries[index])
            if self.index > index or self._paused:
                return
        raise ValueError(f"{checks.brief(self.entries[index].whole)} never comes up")

    def _with_what_is_legal(self, error: Exception) -> str:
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
        elif self.game.over:
            raise ValueError(f"the game is over before {checks.brief(entry.whole)}")
        elif self.game.to_move == CHANCE:
            self._roll(entry)
        else:
            self._move(entry)

    def _take(self, attempt: Callable[[str], None], entry: Entry, text: str) -> None:
        """Use up an entry, and as many more as commas have split off from it."""
        rolling = self.game.to_move == CHANCE
        rest = itertools.takewhile(
            lambda part: entry.is_die and part.goes_on_a_roll if rolling else part.after_comma,
            self.entries[self.index + 1 : self.index + MAX_PARTS],
        )
        errors: list[Exception] = []
        for joined in itertools.accumulate([text, *(f", {part.text}" for part in rest)]):
            if not (error := refusal(attempt, joined)):
                self.index += len(errors) + 1
                return
            errors.append(error)
        raise errors[-1 if rolling else 0]

    def _take_roll(self, entry: Entry) -> None:
        self._take(lambda text: self.game._roll(roll_for(self.game, text)), entry, entry.text)

    def _move(self, entry: Entry) -> None:
        """Play the entry's move, or else one that goes without saying."""
        game = self.game
        moves = choices_in(game)
        if entry.seat not in (None, game.to_move):
            game.play(_unsaid(moves, PASS, _out_of_turn(game, entry)))
            return
        if len(moves) == 1 and entry.kind is Kind.BARE:
            check_no_roll(game, entry, moves[0])
        error = refusal(
            self._take, lambda text: game.play(move_for(game, text)), entry, entry.whole
        )
        if error:
            move = _unsaid(moves, ROLL_AGAIN, error)
            if entry.kind is Kind.BARE and not re.fullmatch(r"[0-9w ]+", entry.text):
                self._doubt = self._doubt or self._with_what_is_legal(error)
            game.play(move)

    def _roll(self, entry: Entry) -> None:
        game = self.game
        roller = game._roller()
        roll = self._hand_of(roller) if game.engine.hides else entry
        if roll is None:
            self._guess(())
        elif roller != SHARED and roll.seat not in (None, roller):
            raise _out_of_turn(game, roll)
        elif "?" in roll.text or UNKNOWN.fullmatch(roll.text):
            self._guess(seen_in(game, roll.text))
            self.index += not self._paused
        else:
            self._take_roll(roll)

    def _hand_of(self, roller: int) -> Entry | None:
        """Of the hands that are listed here in any order, bring the roller's to the front."""
        entries, here = self.entries, self.index
        for index in range(here, len(entries)):
            entry = entries[index]
            theirs = roller == SHARED or entry.seat in (None, roller)
            if index > here and entry.goes_on_a_roll:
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
        rolls = [i for i, s in enumerate(steps) if s.dice is not None and s.seat == entry.seat]
        if not rolls:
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


FAIR_TRIES = 20
"""Stand-ins are thrown as fair dice this often, and then as loaded ones, to reach rare results."""
TRIES = 400
MAX_STEPS = 60_000
"""The search gives up after so many rolls and moves without getting any further."""
SPARE_STEPS = 5000
"""A round that is unlikely to end in any new way is given up sooner."""
LOOKAHEAD = 20


class StandIns:
    """One try at a round's unknown rolls."""

    def __init__(self, rng: np.random.Generator, fair: bool) -> None:
        self.rng = rng
        self.fair = fair
        self.weights: dict[int, Any] = {}  # by the number of faces

    def __call__(self, game: Game, seen: tuple[int, ...]) -> Any:
        count, faces = game._asked() or (0, None)
        if faces is None:
            other = game.copy()
            other._seed = int(self.rng.integers(checks.MAX_SEED))
            return other._drawn()
        if not self.fair and faces not in self.weights:
            self.weights[faces] = self.rng.dirichlet([0.3] * faces)
        unseen = 1 + self.rng.choice(faces, count - len(seen), p=self.weights.get(faces))
        return game._entered([*seen, *unseen.tolist()])


def _prospect(game: Game) -> tuple[Any, ...]:
    """How a game stands and goes on. Stand-ins that lead to the same are as good as each other."""
    ahead = game.copy()
    due: list[tuple[int, str]] = []
    while ahead.to_move == CHANCE and len(due) < LOOKAHEAD:
        due.append((ahead._roller(), ahead._due()))
        ahead.roll()
    return game._outcome().tobytes(), *due, ahead.to_move, len(ahead.legal_moves())


class Search:
    """A depth-first search through the rounds. Without unknown rolls it plays each entry once.

    A round that is unlikely to end in any new way waits until the others have had their tries.
    """

    def __init__(self, game: Game, entries: list[Entry]) -> None:
        self.entries = entries
        self.rng = np.random.default_rng(0)
        self.tries = TRIES
        self.steps_in_vain = 0
        self.furthest: Follower | None = None  # of those that met a problem
        self.reached: set[tuple[Any, ...]] = set()
        self.rounds = collections.deque([self._continuations(game, 0)])

    def next_ending(self) -> Any:
        """A game after all the entries that stands otherwise than those before it, or None."""
        while self.rounds:
            match next(self.rounds[-1], None):
                case None:
                    self.rounds.pop()
                case "wait":
                    self.rounds.rotate()
                case Follower(game=game, index=index) if index < len(self.entries):
                    self.rounds.append(self._continuations(game, index))
                case Follower(game=game):
                    self.tries = 2 * FAIR_TRIES  # any other ending only gives a warning
                    return game
        return None

    def _continuations(self, game: Game, index: int) -> Iterator[Follower | Literal["wait"]]:
        """Each different way in which the round that begins at this entry can end."""
        outcomes = set()
        for attempt in range(TRIES):
            stand_ins = StandIns(self.rng, fair=attempt < FAIR_TRIES)
            follower = Follower(game.copy(), self.entries, index, stand_ins)
            follower.follow()
            self.steps_in_vain += len(follower.game._steps) - len(game._steps)
            if self._gets_somewhere_new(follower):
                yield follower
            if not follower.guessed:
                return
            # Hidden dice mostly settle one question, and seldom which moves are legal.
            outcomes.add(follower.game._outcome().tobytes())
            settled = len(outcomes) > 1 or (follower.problem and follower.game.legal_moves())
            if settled:
                yield "wait"
            patience = SPARE_STEPS if settled else MAX_STEPS
            if attempt + 1 >= self.tries or self.steps_in_vain > patience:
                return

    def _gets_somewhere_new(self, follower: Follower) -> bool:
        if follower.problem:
            if self.furthest is None or follower.index > self.furthest.index:
                self.furthest = follower
                self.steps_in_vain = 0
            return False
        if not follower.guessed:
            return True
        key = follower.index, *_prospect(follower.game)
        new = key not in self.reached
        self.reached.add(key)
        return new
