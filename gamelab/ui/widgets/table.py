"""A table to play any game at: people and agents, real or rolled dice, undo and hints."""

from __future__ import annotations

import numbers
import re
import time
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, ClassVar

import ipywidgets as widgets
import pandas as pd

from gamelab.core import checks
from gamelab.core.experiments.post_mortem import analyse
from gamelab.core.model.agents import BEST, AgentLike, label_of, listing, resolve
from gamelab.core.model.engine import Move
from gamelab.core.model.game import Game, Step
from gamelab.core.model.notation import numbers_in
from gamelab.core.model.rulebook import Rulebook
from gamelab.core.model.rules import BaseRules, checked_engine, checked_rules, engine_of, rule_names
from gamelab.core.model.view import View
from gamelab.core.native.kernels import CHANCE

from ..plots import boards, svg
from ..plots.post_mortem import analysis_html
from ..plots.text import download_link, escaped, hint_html
from . import controls
from .board import Board, Entry
from .controls import StatusLine
from .sitting import PERSON, Seat, Sitting, Wording

LOG_LINES = 6
PAUSE = 0.5
"""Seconds for which each position shows before an agent moves on it."""
PAUSES = 40
"""After so many in a row, agents play on at once: the person may be out of the game."""
KEYS = "On the board: arrows choose, Enter plays, H gives a hint, U undoes."
TAP = re.compile(r"tap ([1-9])")
EMPTY = "(empty)"
BY_THE_RULES = "as the rules say"
RESEATED = "Press New game to play with these seats and rules."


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
        self._seating = Seating(game, seats, first, self._message)
        self._game_over = GameOverPanel(self, self._message)
        super().__init__(self._lay_out())
        self.add_class("gamelab-table")
        self._sit_down(game, self._seating.seats())
        self._refresh()  # here a board that cannot be drawn raises
        self._act(pause=0)

    def _lay_out(self) -> list[widgets.Widget]:
        self._entry = Entry(self._on_entry)
        self._roll = controls.button(self.wording.roll, self.enter)
        self._next = controls.button("Next move", lambda: self._act(self.sitting.agent_moves))
        self._status = widgets.HTML()
        self._board = Board(self.click, self.press, self._message.show)
        self._notes = widgets.HTML().add_class("gamelab-notes")
        extras = self.extras()
        controls.watch(extras, self._act)
        controls.watch(self._seating.names, lambda: self._act(self._name_players))
        controls.watch([self._real_dice], self._on_real_dice)
        buttons = [
            self._seating.opener,
            controls.button("New game", self.new_game, "Start again, as under Seats and rules"),
            controls.button("Undo", self.undo),
            controls.button("Hint", self.hint),
            self._next,
            self._entry,
            self._roll,
            self._real_dice,
        ]
        playing = widgets.Box([self._board, self._notes]).add_class("gamelab-playing")
        toolbar = controls.row([*buttons, *extras])
        return [toolbar, self._seating, self._status, self._message, self._game_over, playing]

    def _sit_down(self, game: Game, seats: Sequence[Seat]) -> None:
        self.sitting = Sitting(game, seats, self._real_dice.value, self.wording, self._on_position)
        self._on_position()
        self._name_players()

    def _name_players(self) -> None:
        self.game.names = self._seating.names_of(self.sitting.seats)
        self.sitting.once.cache_clear()
        self._game_over.text.value = ""

    def _on_position(self) -> None:
        self._moved = True
        self._game_over.text.value = ""

    def _on_real_dice(self) -> None:
        wanted, dice = self._real_dice.value, self.wording.dice
        self._act(lambda: self.sitting.use_real_dice(wanted))
        if wanted and not self.sitting.entering and self.error is None:
            self._message.show(f"You enter the {dice} when next due, or in a new game.")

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
            self._sit_down(game, self._seating.seats())

        self._act(start)

    def play(self, move: Move | str) -> None:
        """Play a move for the person to move."""
        self._act(lambda: self.sitting.play(move))

    def enter(self, dice: Any = None) -> None:
        """Enter the dice that are due; with none, the table rolls them."""
        self._entry.clear()
        self._act(lambda: self.sitting.roll(dice))

    def undo(self) -> None:
        """Take back what is pencilled in, or else the last move or roll that a person made."""
        self._act(self.sitting.undo)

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

    def _act(self, action: Callable[[], object] | None = None, pause: float | None = None) -> None:
        """Do what was asked, let dice and agents go on until a person is needed, and redraw."""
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

    def _refresh(self) -> None:
        game, sitting = self.game, self.sitting
        moves = sitting.moves
        view = game._view(sitting.viewer)
        self._drawing = boards.draw(view, moves, sitting.hint, game, self.scene)
        shown = self._drawing
        if game.to_move in sitting.people and not moves:
            label = f"I am {game.names[game.to_move]}: {self.wording.look}"
            shown = svg.under_button(shown, "look", label)
        self._board.show(shown, self._moved)
        self._moved = False
        self._status.value = f"<b>{escaped(self.headline())}</b>"
        self._notes.value = self._side_notes()
        self._ask_for_entry(moves)
        controls.reveal(self._next, not (sitting.people or sitting.real_dice or game.over))
        controls.reveal(self._game_over, game.over)
        controls.reveal(self._roll, sitting.real_dice)
        self._roll.disabled = not sitting.entering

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
        told = [self.describe(step) for step in self.game.history[-4 * LOG_LINES :]]
        log = "<br>".join(escaped(line) for line in [t for t in told if t][-LOG_LINES:])
        return (
            f"{'' if hint is None else hint_html(hint)}<div>{self.notes()}</div>"
            f'<div style="opacity:0.75;margin-top:8px"><p class="gamelab-log">{log}</p>'
            f"<small>{escaped(self.keys_help)}</small></div>"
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
        return self.sitting.status()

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


class RulesForm(widgets.VBox):
    """A control for each rule that is a switch, a number, a word or a list of whole numbers."""

    def __init__(self, rules: BaseRules) -> None:
        self.fields, own = {}, controls.for_rules(rules)
        for name in rule_names(rules):
            control = own.get(name) or _rule_control(name, getattr(rules, name))
            if control is not None:
                self.fields[name] = control
        parts = list(self.fields.values())
        if hasattr(rules, "official"):
            parts.append(
                controls.button("Rules as in the box", lambda: self.fill(rules.official()))
            )
        super().__init__([controls.row(parts)])
        self.fill(rules)

    def fill(self, rules: BaseRules) -> None:
        """Show these rules."""
        self._rules = rules
        for name, control in self.fields.items():
            control.value = _rule_text(getattr(rules, name), control)

    def chosen(self) -> Any:
        """The rules that the controls stand for."""
        changes = {}
        for name, control in self.fields.items():
            was = getattr(self._rules, name)
            if control.value != _rule_text(was, control):
                changes[name] = _rule_value(control, was)
        return self._rules.replace(**changes) if changes else self._rules


def _rule_control(name: str, value: object) -> widgets.Widget | None:
    label = name.replace("_", " ")
    if isinstance(value, bool):
        return controls.switch(label)
    listed = isinstance(value, tuple) and all(type(entry) is int for entry in value)
    return controls.text(label) if listed or isinstance(value, numbers.Real | str) else None


def _rule_text(value: Any, control: widgets.Widget) -> Any:
    if not isinstance(control, widgets.Text):
        return value
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _rule_value(control: widgets.Widget, was: Any) -> Any:
    """A control's value, as the type of the rule's value before."""
    if isinstance(was, str) or not isinstance(control, widgets.Text):
        return controls.value_of(control)
    name, listed = control.description, isinstance(was, tuple)
    found = numbers_in(name, control.value, whole=listed, spans=listed)
    if listed:
        return tuple(found)
    if len(found) != 1 or "%" in control.value:
        raise ValueError(f"{name} must be one plain number, not {checks.brief(control.value)}")
    return int(found[0]) if isinstance(was, int) and found[0].is_integer() else found[0]


class Seating(widgets.VBox):
    """A menu and a name for each place at the table, who begins, and the rules; at first a game's.

    The button `opener` shows and hides it. `message` says when a choice waits for a new game.
    """

    def __init__(
        self,
        game: Game,
        seats: Sequence[AgentLike],
        first: int | None,
        message: StatusLine,
    ) -> None:
        engine = self._engine = game.engine
        self._players: dict[str, Any] = {PERSON: None}
        self._players |= {name: resolve(engine, name) for name in listing(engine.agents)}
        places = [engine.seat_name(place) for place in range(engine.players[-1])]
        labels = [self._offer(seat) for seat in seats]
        self.menus = [
            controls.narrow(controls.menu(place, label, [*self._players, EMPTY]), 226, label=65)
            for place, label in zip_longest(places, labels, fillvalue=EMPTY)
        ]
        self.names = [
            controls.text("", "" if name == place else name, "name", width=110)
            for place, name in zip_longest(places, game.names, fillvalue="")
        ]
        firsts = [(BY_THE_RULES, BY_THE_RULES), *zip(places, range(len(places)), strict=True)]
        self.first = controls.menu("who begins", BY_THE_RULES if first is None else first, firsts)
        # Under a rulebook, `start` says who begins.
        controls.reveal(self.first, bool(game.engine.kernels))
        self.form = RulesForm(game.rules)
        pairs = [widgets.HBox(pair) for pair in zip(self.menus, self.names, strict=True)]
        super().__init__(
            [controls.row([*pairs, self.first]), self.form], layout={"display": "none"}
        )
        self.opener = widgets.ToggleButton(description="Seats and rules", layout={"width": "auto"})
        controls.watch([self.opener], lambda: controls.reveal(self, self.opener.value))
        self._choices = [*self.menus, self.first, *self.form.fields.values()]
        self._in_play = self._chosen()
        controls.watch(
            self._choices, lambda: message.show("" if self._chosen() == self._in_play else RESEATED)
        )

    def _offer(self, seat: AgentLike) -> str:
        """The menu entry for a person or an agent, added if it is the user's own."""
        if isinstance(seat, str):
            return checks.choice("each of seats", seat, self._players)
        agent = resolve(self._engine, seat)
        label = label_of(agent)
        while label == EMPTY or self._players.setdefault(label, agent) != agent:
            label += "′"
        return label

    def _chosen(self) -> list[Any]:
        """All that a new game depends on, as it stands in the controls."""
        return [control.value for control in self._choices]

    def seats(self) -> list[Seat]:
        """The places that are taken."""
        labels = [menu.value for menu in self.menus]
        taken = [(place, label) for place, label in enumerate(labels) if label != EMPTY]
        return [Seat(place, label, self._players[label]) for place, label in taken]

    def names_of(self, seats: Sequence[Seat]) -> list[str]:
        """What the players in these seats are called: as typed, or else after their places."""
        places = [seat.place for seat in seats]
        return [self.names[p].value.strip() or self._engine.seat_name(p) for p in places]

    def new_game(self, seed: int) -> Game:
        """A new game as chosen, which waits for its dice."""
        places = [seat.place for seat in self.seats()]
        rules, first = self.form.chosen(), self.first.value
        if first != BY_THE_RULES and first not in places:
            raise ValueError(f"{self.first.label} cannot begin: that seat is empty")
        first = None if first == BY_THE_RULES else places.index(first)
        game = engine_of(rules).game(rules, len(places), seed, "manual", first)
        game.names = self.names_of(self.seats())
        self._in_play = self._chosen()
        return game


class GameOverPanel(widgets.VBox):
    """Once a game has ended: buttons that open the post-mortem or the transcript and close it."""

    def __init__(self, table: GameTable, message: StatusLine) -> None:
        self._table = table
        self._message = message
        self.text = widgets.HTML()
        self.post_mortem = controls.button(
            "Post-mortem", lambda: self._toggle(_post_mortem), "Was it luck?"
        )
        self.transcript = controls.button(
            "Transcript", lambda: self._toggle(_transcript), "The game, written down"
        )
        super().__init__([controls.row([self.post_mortem, self.transcript]), self.text])

    def _toggle(self, write: Callable[[GameTable], str]) -> None:
        with self._message.reporting():
            self._message.show("Looking back over the game…")
            page = self._table.sitting.once(write, self._table)
            self.text.value = "" if self.text.value == page else page


def _post_mortem(table: GameTable) -> str:
    return analysis_html(analyse(table.game, table.adviser()))


def _transcript(table: GameTable) -> str:
    text = table.game.transcript()
    link = download_link(f"{table.game.engine.name}.txt", "text/plain", text.encode())
    style = "max-height:320px;overflow:auto;line-height:1.4;margin:0 0 8px"
    return f'{link}, for gamelab.read_game to open.<pre style="{style}">{escaped(text)}</pre>'
