"""A table to play any game at: people and agents, real or rolled dice, undo and hints."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import ipywidgets as widgets
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import BEST, AgentLike
from gamelab.core.model.engine import Move
from gamelab.core.model.game import Game, Step
from gamelab.core.model.rulebook import Rulebook
from gamelab.core.model.rules import BaseRules, checked_engine, checked_rules, engine_of
from gamelab.core.model.view import View
from gamelab.core.native.kernels import CHANCE, STANDING
from gamelab.core.wording import number_text

from ..plots import boards, svg
from ..plots.labels import shortened
from ..plots.text import escaped, hint_html
from . import controls
from .board import Board, Entry
from .controls import StatusLine
from .records import Records
from .saved_sittings import Saved, saved_in, saved_text
from .seating import Seating
from .sitting import PERSON, Seat, Sitting, Wording

LOG_LINES = 6
PAUSE = 0.5
"""Seconds for which each position shows before an agent moves on it."""
PAUSES = 40
"""After so many in a row, agents play on at once: the person may be out of the game."""
KEYS = "Keys: arrows choose, Enter plays, H gives a hint, U undoes."
TAP = re.compile(r"tap ([1-9])")
WAY_BACK = "Undo brings back the game before."
MISSED = "Nothing can be played there: choose something with a blue outline."


class GameTable(widgets.VBox):
    """A board with its controls. `seats` holds "person" or an agent for each seat.

    `names` are the players' own, and `first` is the seat that begins. With `start` the table goes
    on from that game. `game` is the game in progress, and `error` what the latest action raised.

    A game's own table sets the class attributes and overrides the methods from `scene` on, as it
    needs. It reads `sitting` in them.
    """

    rules_type: ClassVar[Any] = None
    """The game's `Rules`. The table takes them, and the rulebooks that derive from them."""
    usual_players: ClassVar[int | None] = 2
    """The seats that are taken by default; None for the game's usual number."""
    wording = Wording()
    keys_help = KEYS
    how_to_play = ""
    """The rules in a few lines."""

    sitting: Sitting

    def __init__(
        self,
        rules: Any = None,
        seats: Sequence[AgentLike] | None = None,
        seed: int | None = None,
        dice: str = "random",
        start: Any = None,
        *,
        names: Sequence[str] | None = None,
        first: int | None = None,
    ) -> None:
        kind = self.rules_type
        if kind is not None and not (isinstance(rules, Rulebook) and isinstance(rules, kind)):
            rules = checked_rules(rules, kind)
        engine = checked_engine(rules)
        if seats is None:
            players = getattr(start, "players", self.usual_players) or engine.usual_players
            seats = [PERSON] + [BEST] * (min(players, engine.players[-1]) - 1)
        seats = checks.items("seats", seats, engine.players[0], engine.players[-1])
        self._seed = checks.seed(seed)
        game = _first_game(rules, len(seats), self._seed, start, first)
        if names is not None:
            game.names = names
        real = checks.choice("dice", dice, ("random", "manual")) == "manual"
        self._real_dice = controls.snug(
            controls.switch(f"enter the real {self.wording.dice}", real)
        )
        self._message = StatusLine()
        self._message.add_class("gamelab-message")
        self._seating = Seating(
            game, seats, first, self._message, lambda: self._act(self._name_players)
        )
        self._records = Records(self, self._message)
        self._earlier: list[Sitting] = []  # those that New game and Open have put aside
        self._keep: Callable[[], object] = lambda: None
        super().__init__(self._lay_out())
        self.add_class("gamelab-table")
        self._sit_down(game, self._seating.seats())
        self._refresh()  # here a board that cannot be drawn raises
        self._act(pause=0)

    def _lay_out(self) -> list[widgets.Widget]:
        self._entry = Entry(self._on_entry)
        self._roll = controls.button(self.wording.roll, self.enter)
        self._next = controls.button("Next move", lambda: self._act(self.sitting.agent_moves))
        self._status = widgets.HTML().add_class("gamelab-status")
        self._board = Board(self.click, self.press, self._message.show, self._on_miss)
        self._board.observe(lambda _: self._refresh(), "narrow")
        self._notes = widgets.HTML().add_class("gamelab-notes")
        extras = self.extras()
        controls.watch(extras, self._act)
        controls.watch([self._real_dice], self._on_real_dice)
        new = controls.button("New game", self.new_game, "Start again, as under Seats and rules")
        for_the_game = [new, self._seating.opener, *self._records.buttons, self._real_dice, *extras]
        self._hint = controls.button("Hint", self.hint)
        undo, post_mortem = controls.button("Undo", self.undo), self._records.post_mortem
        for_a_move = [undo, self._hint, self._next, self._roll, post_mortem, self._entry]
        return [
            controls.row(for_the_game).add_class("gamelab-setup"),
            self._seating,
            controls.row(for_a_move).add_class("gamelab-moves"),
            self._status,
            self._message,
            self._records,
            widgets.Box([self._board, self._notes]).add_class("gamelab-playing"),
        ]

    def _sit_down(self, game: Game, seats: Sequence[Seat]) -> None:
        self.sitting = self._sitting_at(game, seats, self._real_dice.value)
        self._name_players()

    def _sitting_at(self, game: Game, seats: Sequence[Seat], real_dice: bool) -> Sitting:
        return Sitting(game, seats, real_dice, self.wording, self._on_position)

    def _change_to(self, sitting: Sitting) -> None:
        """Go on with another game and its players, and set the controls to match."""
        self._seating.fill(sitting.game, sitting.seats)
        self.sitting = sitting
        self._real_dice.value = sitting.real_dice
        self._name_players()

    def _put_aside(self) -> None:
        """Keep the game for Undo. One that nobody has touched must not bury the one before."""
        if self.sitting.touched or not self._earlier:
            self._earlier.append(self.sitting)

    def _restored(self, saved: Saved) -> Sitting:
        """A game from a file. If that does not say who played, those at the table do."""
        here = [seat.label for seat in self.sitting.seats] + [BEST] * saved.game.players
        places = saved.seats or list(enumerate(here[: saved.game.players]))
        seats = [self._seating.seat(place, label) for place, label in places]
        real_dice = self.sitting.real_dice if saved.real_dice is None else saved.real_dice
        sitting = self._sitting_at(saved.game, seats, real_dice)
        sitting.furthest = saved.furthest
        return sitting

    def _open(self, name: str, read: Callable[[], Saved]) -> None:
        def open_it() -> None:
            sitting = self._restored(read())
            self._put_aside()
            self._change_to(sitting)

        self._act(open_it, done=f"Opened {name}. {WAY_BACK}")

    def _snapshot(self) -> str:
        """All that `_resume` needs: the game in progress, and the one before it."""
        return json.dumps([saved_text(each) for each in (*self._earlier[-1:], self.sitting)])

    def _resume(self, snapshot: str) -> None:
        sittings = []
        for text in json.loads(snapshot):
            saved = saved_in(text, "the kept game", self.game.rules)
            sittings.append(self._restored(saved))
            sittings[-1].opening, sittings[-1].marks = saved.opening, list(saved.marks)
        *self._earlier, last = sittings
        self._act(lambda: self._change_to(last), pause=0)

    def _speak_plainly(self, if_gone: str) -> None:
        """Word everything for someone who sees no code."""
        self._message.plain = True
        self._board.if_gone = if_gone
        self._seating.count_from_one()
        self._act(self._name_players)

    def _name_players(self) -> None:
        self.game.names = self._seating.names_of(self.sitting.seats)
        self.sitting.plain = self._message.plain
        self.sitting.once.cache_clear()
        self._on_position()

    def _on_position(self) -> None:
        self._moved = True
        self._records.hide()

    def _on_real_dice(self) -> None:
        wanted, dice = self._real_dice.value, self.wording.dice
        if wanted == self.sitting.real_dice:
            return
        self._act(lambda: self.sitting.use_real_dice(wanted))
        if wanted and not self.sitting.entering and self.error is None:
            self._message.show(f"You enter the {dice} when next due, or in a new game.")

    def _on_miss(self) -> None:
        self._act(self.sitting.needed_moves, done=MISSED)

    def _on_entry(self, text: str, purpose: str) -> None:
        if purpose != self._entry.purpose:
            self._message.show(f"{text!r} was not entered: it was typed for an earlier position.")
            return
        if self.game.to_move == CHANCE:
            self._act(lambda: self.sitting.roll(text))
        else:
            self.play(text)
        if self.error is not None:
            self._entry.offer(text)

    @property
    def game(self) -> Any:
        """The game in progress. Assign another, and the same players go on with that."""
        return self.sitting.game

    @game.setter
    def game(self, game: Game) -> None:
        _check_fit("game", game, self.game.rules, self.game.players)
        self._act(lambda: self._sit_down(game, self.sitting.seats))

    @property
    def error(self) -> Exception | None:
        """What the latest action raised, if anything."""
        return self._message.error

    def new_game(self) -> None:
        """Start again, with the seats and rules as chosen and the next seed."""

        def start() -> None:
            game = self._seating.new_game((self._seed + 1) % checks.MAX_SEED)
            self._seed = game.seed
            self._put_aside()
            self._sit_down(game, self._seating.seats())

        self._act(start, done=WAY_BACK if self.sitting.touched else "")

    def play(self, move: Move | str) -> None:
        """Play a move for the person to move."""
        self._act(lambda: self.sitting.play(move))

    def enter(self, dice: Any = None) -> None:
        """Enter the dice that are due; with none, the table rolls them."""
        self._entry.clear()
        self._act(lambda: self.sitting.roll(dice))

    def undo(self) -> None:
        """Take back what is pencilled in, or a person's last move or roll, or else New game."""
        if self.sitting.pencilled or self.sitting.marks or not self._earlier:
            self._act(self.sitting.undo)
        else:
            self._act(lambda: self._change_to(self._earlier.pop()), done="The game before is back.")

    def hint(self) -> None:
        """Show how the strongest agent ranks the moves of the person to move."""

        def ask() -> None:
            self.sitting.needed_moves()
            self._message.show("Thinking…")
            self.sitting.hint = self.game.hint(self.adviser())

        self._act(ask)

    def click(self, target: str) -> None:
        """Act as if a button of the drawing had been clicked."""
        self._act(lambda: self._respond(target))

    def press(self, key: str) -> None:
        """Act as if a key had been typed on the board."""
        if key == "u":
            self.undo()
        elif key == "h":
            self.hint()
        else:
            self._act(lambda: self._on_key(key))

    def _on_key(self, key: str) -> None:
        tap = f"tap {self.game.engine.faces.get(key, key)}"
        if key == "backspace":
            self._respond("erase")
        elif any(self.sitting.dice_to_tap) and TAP.fullmatch(tap):
            self._respond(tap)
        elif target := self.target_of(key):
            self._respond(target)

    def _respond(self, target: str) -> None:
        sitting = self.sitting
        if checks.instance("target", target, str, "text") == "look":
            sitting.look()
        elif target == "erase":
            del sitting.pencilled[-1:]
        elif tap := TAP.fullmatch(target):
            sitting.tap(int(tap[1]))
        elif target.startswith("move "):
            sitting.play(target.removeprefix("move "))
        elif (move := self.clicked(target, sitting.needed_moves())) is not None:
            sitting.play(move)

    def _act(
        self, action: Callable[[], object] | None = None, pause: float | None = None, done: str = ""
    ) -> None:
        """Do what was asked, let dice and agents go on until a person is needed, and redraw.

        `done` is said if all went well.
        """
        pause = PAUSE if pause is None else pause
        hurry = time.monotonic() + PAUSES * pause

        def show_position() -> None:
            if time.monotonic() < hurry:
                self._refresh()
                time.sleep(pause)

        with self._message.reporting():
            try:
                if action is not None:
                    action()
                self.sitting.go_on(show_position)
            finally:
                self._refresh()
        if done and not self._message.value:
            self._message.show(done)

    def _refresh(self) -> None:
        game, sitting = self.game, self.sitting
        moves = sitting.moves
        view = game._view(sitting.viewer)
        with svg.laid_out(self._board.narrow):
            shown = self._drawing = boards.draw(view, moves, sitting.hint, game, self.scene)
            if game.to_move in sitting.people and not moves:
                label = f"I am {shortened(game.names[game.to_move], 20)}: {self.wording.look}"
                shown = svg.under_button(shown, "look", label)
        self._board.show(shown, self._moved)
        self._moved = False
        seen = f" <em>{escaped(self.wording.seen)}</em>" if sitting.seen else ""
        self._status.value = f"<b>{escaped(self.headline())}</b>{seen}"
        self._notes.value = self._side_notes()
        self._ask_for_entry(moves)
        controls.reveal(self._next, not (sitting.people or sitting.real_dice or game.over))
        controls.reveal(self._records.post_mortem, game.over)
        controls.reveal(self._roll, sitting.real_dice and not game.over)
        for control in (self._hint, self._entry):
            controls.reveal(control, not game.over)
        self._keep()

    def _ask_for_entry(self, moves: list[Move]) -> None:
        """Dice may be typed ahead of the screen. A move belongs to one position."""
        entry = self._entry
        with entry.hold_sync():
            if self.game.to_move == CHANCE:
                entry.label = entry.purpose = self.wording.dice
                entry.placeholder = f"type the {self.wording.dice}, then Enter"
            else:
                entry.label = "move"
                entry.purpose = f"move {self._board.edition}"
                entry.placeholder = f"or type one: {moves[0]}" if moves else ""

    def _side_notes(self) -> str:
        hint = self.sitting.hint
        steps = list(self.game.history)
        for index in self.game.unknown:  # such as a bust that was typed without its dice
            steps[index] = steps[index]._replace(dice=("?",))
        told = [self.describe(step) for step in steps[-4 * LOG_LINES :]]
        log = "<br>".join(escaped(line) for line in [t for t in told if t][-LOG_LINES:])
        rules = f"<details><summary>How to play</summary>{escaped(self.how_to_play)}</details>"
        return (
            f"{'' if hint is None else hint_html(hint)}<div>{self.notes()}</div>"
            f'<div style="opacity:0.75;margin-top:8px"><p class="gamelab-log">{log}</p>'
            f'<small class="gamelab-keys">{escaped(self.keys_help)}</small></div>'
            f"{rules if self.how_to_play else ''}"
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and its board for readers without a kernel."""
        title = self.game.engine.title
        still = {"text/plain": f"<{title} table>", "text/html": self._drawing.picture()}
        return super()._repr_mimebundle_(**options) | still

    def scene(self, view: View, moves: list[Move], hint: pd.DataFrame | None) -> svg.Drawing:
        """The board. `moves` is empty unless a person is to move; `hint` is `Game.hint`'s table."""
        return boards.usual_scene(view, moves, hint, self.game)

    def clicked(self, target: str, moves: list[Move]) -> Move | None:
        """The move that a click stands for, or None if it only pencilled something in."""
        return target

    def target_of(self, key: str) -> str | None:
        """The target of the click that a key of the game's own stands for."""
        return None

    def extras(self) -> list[widgets.Widget]:
        """More controls. The table redraws when one changes."""
        return []

    def headline(self) -> str:
        """The sentence above the board: who is to do what, or how the game ended."""
        tied = self.sitting.tied
        return f"{self.sitting.status()} {self.tie_break(tied)}" if tied else self.sitting.status()

    def tie_break(self, tied: list[int]) -> str:
        """What decided between these seats, which have the winner's score."""
        standings = self.game._outcome()[:, STANDING]
        each = ", ".join(f"{self.game.names[s]} {number_text(standings[s])}" for s in tied)
        return f"The scores are level, so the rules' tie-break decides: {each}."

    def notes(self) -> str:
        """HTML to show beside the board."""
        return ""

    def adviser(self) -> AgentLike:
        """The built-in agent that gives hints."""
        return BEST

    def describe(self, step: Step) -> str:
        """A line of the log; empty for a step that should not show, as hidden dice must not."""
        who = "The table" if step.seat is None else self.game.names[step.seat]
        if step.dice is None:
            return f"{who}: {step.move}"
        return "" if self.game.engine.hides else f"{who} rolled {' '.join(map(str, step.dice))}"


def _first_game(rules: BaseRules, players: int, seed: int, start: Any, first: int | None) -> Any:
    if start is None:
        return engine_of(rules).game(rules, players, seed, "manual", first)
    if first is not None:
        raise ValueError(f"first must be None, not {checks.brief(first)}: start has begun already")
    _check_fit("start", start, rules, players)
    return start.copy()


def _check_fit(name: str, game: Game, rules: BaseRules, players: int) -> None:
    """Refuse what is not a game of this kind, for so many players."""
    engine = checked_engine(rules)
    checks.instance(name, game, engine_of(rules).game, f"a game of {engine.title}")
    checks.instance(f"the rules of {name}", game.rules, engine.rules)
    if game.players != players:
        raise ValueError(f"{name} has {game.players} seats, but the table has {players}")
