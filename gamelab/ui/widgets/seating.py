"""The form for a new game: who sits where, under which names, and by which rules."""

from __future__ import annotations

import contextlib
import numbers
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import ipywidgets as widgets

from gamelab.core import checks
from gamelab.core.model.agents import BEST, AgentLike, label_of, listing, resolve
from gamelab.core.model.game import Game
from gamelab.core.model.notation import numbers_in
from gamelab.core.model.rules import BaseRules, engine_of, rule_names
from gamelab.core.wording import YOU, counted

from . import controls
from .controls import StatusLine
from .sitting import PERSON, Seat

COMPUTER = "Computer"
EMPTY = "(empty)"
BY_THE_RULES = "as the rules say"
RESEATED = "Press New game to play with these seats and rules."
ENTRIES = {PERSON: "Person", BEST: f"{COMPUTER}: its best", EMPTY: "Nobody"}


@contextlib.contextmanager
def worded_for(fields: Mapping[str, widgets.Widget]) -> Iterator[None]:
    """Let a refusal of some rules speak of their controls, where it would of their arguments."""

    def said(found: re.Match[str]) -> str:
        name, value = found["name"], (found["value"] or "").strip("'")
        if name not in fields or not (value or "_" in name):
            return found[0]
        label = fields[name].description
        return f"“{label}”" if value in ("", "True") else f"“{label}: {value}”"

    try:
        yield
    except ValueError as error:
        argument = r"\b(?P<name>\w+)(?:=(?P<value>'[^']*'|-?\w+))?"
        raise ValueError(re.sub(argument, said, str(error))) from None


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
        with worded_for(self.fields):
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

    The button `opener` shows and hides it. `message` says when a choice waits for a new game, and
    `renamed` is called when a name has been typed.
    """

    def __init__(
        self,
        game: Game,
        seats: Sequence[AgentLike],
        first: int | None,
        message: StatusLine,
        renamed: Callable[[], object],
    ) -> None:
        engine = self._engine = game.engine
        self._message = message
        self._filling = False
        self._players: dict[str, Any] = {PERSON: None}
        self._players |= {name: resolve(engine, name) for name in listing(engine.agents)}
        labels = [self._offer(seat) for seat in seats]
        order = dict.fromkeys([PERSON, BEST, *self._players, EMPTY])
        entries = [(ENTRIES.get(label, f"{COMPUTER}: {label}"), label) for label in order]
        places = [engine.seat_name(place) for place in range(engine.players[-1])]
        self.menus = [
            controls.menu(place, label, entries)
            for place, label in zip_longest(places, labels, fillvalue=EMPTY)
        ]
        self.names = [
            controls.text("", "" if name == place else name, "name")
            for place, name in zip_longest(places, game.names, fillvalue="")
        ]
        chosen = BY_THE_RULES if first is None else first
        self.first = controls.menu("who begins", chosen, self._beginners())
        # Under a rulebook, `start` says who begins.
        controls.reveal(self.first, bool(game.engine.kernels))
        self.form = RulesForm(game.rules)
        pairs = [
            widgets.HBox(pair).add_class("gamelab-place")
            for pair in zip(self.menus, self.names, strict=True)
        ]
        super().__init__(
            [controls.row([*pairs, self.first]), self.form], layout={"display": "none"}
        )
        self.add_class("gamelab-seating")
        self.opener = widgets.ToggleButton(description="Seats and rules", layout={"width": "auto"})
        controls.watch([self.opener], lambda: controls.reveal(self, self.opener.value))
        self._choices = [*self.menus, self.first, *self.form.fields.values()]
        self._in_play = self._chosen()
        controls.watch(self._choices, self._on_choice)
        controls.watch(self.names, lambda: self._filling or renamed())

    def _on_choice(self) -> None:
        if not self._filling:
            self._message.show("" if self._chosen() == self._in_play else RESEATED)

    def _beginners(self) -> list[tuple[str, int | str]]:
        places = [(menu.description, place) for place, menu in enumerate(self.menus)]
        return [(BY_THE_RULES, BY_THE_RULES), *places]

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

    def count_from_one(self) -> None:
        """Call the places Player 1, Player 2 and so on, unless the game has names for them."""
        for place, menu in list(enumerate(self.menus))[len(self._engine.seat_names) :]:
            menu.description = f"Player {place + 1}"
        self.first.options = self._beginners()

    def seat(self, place: int, label: str) -> Seat:
        """A place and its player. For an agent that this table does not have, "best" sits in."""
        label = label if label in self._players else BEST
        return Seat(place, label, self._players[label])

    def seats(self) -> list[Seat]:
        """The places that are taken."""
        labels = [menu.value for menu in self.menus]
        return [self.seat(place, label) for place, label in enumerate(labels) if label != EMPTY]

    def _usual_names(self, seats: Sequence[Seat]) -> list[str]:
        """Those of the places; or in plain words, You for a lone person and Computer for agents."""
        names = {seat.place: self.menus[seat.place].description for seat in seats}
        people = [seat.place for seat in seats if seat.agent is None]
        agents = [seat.place for seat in seats if seat.agent is not None]
        if self._message.plain:
            names |= {place: YOU for place in people if len(people) == 1}
            for number, place in enumerate(agents, start=1):
                names[place] = f"{COMPUTER} {number}" if len(agents) > 1 else COMPUTER
        return list(names.values())

    def names_of(self, seats: Sequence[Seat]) -> list[str]:
        """What the players in these seats are called: as typed, or else as usual."""
        typed = [self.names[seat.place].value.strip() for seat in seats]
        return [own or usual for own, usual in zip(typed, self._usual_names(seats), strict=True)]

    def fill(self, game: Game, seats: Sequence[Seat]) -> None:
        """Show the seats, names and rules of a game that comes to the table."""
        labels = {seat.place: seat.label for seat in seats}
        named = zip(labels, game.names, self._usual_names(seats), strict=True)
        own = {place: name for place, name, usual in named if name != usual and game._names}
        self._filling = True
        try:
            for place, (menu, box) in enumerate(zip(self.menus, self.names, strict=True)):
                menu.value, box.value = labels.get(place, EMPTY), own.get(place, "")
            self.form.fill(game.rules)
        finally:
            self._filling = False
        self._in_play = self._chosen()

    def new_game(self, seed: int) -> Game:
        """A new game as chosen, which waits for its dice."""
        places = [seat.place for seat in self.seats()]
        rules, first = self.form.chosen(), self.first.value
        if len(places) < (fewest := self._engine.players[0]):
            raise ValueError(f"this game needs at least {counted(fewest, 'player')}")
        if first != BY_THE_RULES and first not in places:
            raise ValueError(f"{self.first.label} cannot begin: that seat is empty")
        first = None if first == BY_THE_RULES else places.index(first)
        game = engine_of(rules).game(rules, len(places), seed, "manual", first)
        game.names = self.names_of(self.seats())
        self._in_play = self._chosen()
        return game
