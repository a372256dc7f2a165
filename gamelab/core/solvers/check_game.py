"""Playing a rulebook at random to find what breaks its contract."""

from __future__ import annotations

import copy
import itertools
import random
from typing import Any

import numpy as np

from .. import checks
from ..errors import RulebookError
from ..model.referee import Referee, shown
from ..model.rolls import draw
from ..model.rulebook import Rulebook, defines
from ..model.rules import checked_engine, plain
from ..native.kernels import CHANCE, OVER, SPECTATOR
from ..progress import progress as progress_bar
from .merging import Lookalikes, check_aim, check_merge

MAX_GAMES = 100_000
USUAL_STEPS = 10_000
"""By default it begins no more games after this many rolls and moves."""
USUAL_GAMES = 200
KEPT_STATES = 2_000
"""So many of the first states are kept, to compare later ones with."""


class _Inspector:
    """Asks each question twice, and watches the state meanwhile."""

    def __init__(self, referee: Referee, seed: int) -> None:
        self.referee = referee
        self.rng = random.Random(seed)
        self.generator = np.random.default_rng(seed)
        self.met: dict[Any, Any] = {}
        self.lookalikes = Lookalikes(referee)

    def ask(self, method: str, state: Any, before: Any, *more: Any) -> Any:
        """A method's answer in a state, of which `before` is a copy."""
        referee = self.referee
        if method in ("scores", "standings", "estimate"):
            question, arguments = referee.per_seat, (method, state)
        else:
            question, arguments = getattr(referee, method), (state, *more)
        answer = question(*arguments)
        if state != before:
            advice = "return a new state, and leave the old one as it is"
            referee.refuse(method, before, f"changed its state in place ({advice})")
        again = question(*arguments)
        # Equal dicts may differ in their order, which decides what a seed rolls.
        if again != answer or (isinstance(answer, dict) and list(again) != list(answer)):
            referee.refuse(
                method,
                state,
                f"gave {shown(answer)}, and when asked again {shown(again)} (it must depend on "
                "the state alone; dice belong in chances)",
            )
        return answer

    def copy_of(self, state: Any, method: str, earlier: Any) -> Any:
        """A copy of the state that a method made."""
        if (copied := copy.deepcopy(state)) != state or hash(copied) != hash(state):
            self.referee.refuse(
                method,
                earlier,
                f"gave {shown(state)}, which could be changed in place, and does not equal its own "
                "copy (use tuples, a NamedTuple or a frozen dataclass)",
            )
        return copied

    def check_moves(self, state: Any, moves: list[Any]) -> None:
        refuse = self.referee.refuse
        try:
            distinct = len({(type(move), move) for move in moves})
        except TypeError:
            refuse("moves", state, f"gave {shown(moves)}, and not all of them are hashable")
        if distinct < len(moves):
            refuse("moves", state, f"gave {shown(moves)}, in which a move is there twice")
        printed = {" ".join(str(move).casefold().split()) for move in moves}
        if len(printed) < len(moves) or " object at 0x" in str(plain(moves[0])):
            problem = "which people and files cannot tell apart by how they print"
            refuse("moves", state, f"gave {shown(moves)}, {problem}")

    def check_hidden(self, state: Any, before: Any, mover: int) -> None:
        referee, seat = self.referee, max(mover, SPECTATOR)
        seen = self.ask("visible", state, before, seat)
        if not defines(referee.rules, "redraw"):
            return
        redrawn = referee.redraw(seen, seat, self.generator)
        if referee.visible(redrawn, seat) != seen:
            referee.refuse("redraw", seen, f"gave {shown(redrawn)}, which the seat sees otherwise")
        if mover >= 0 and referee.moves(redrawn) != referee.moves(state):
            referee.refuse("moves", state, "depends on what the seat to move cannot see")

    def step(self, state: Any, before: Any) -> tuple[str, Any] | None:
        """Check a state. Returns the method that led on from it and the next state, if any."""
        rules = self.referee.rules
        mover = self.ask("to_move", state, before)
        if self.referee.engine.hides:
            self.check_hidden(state, before, mover)
        if defines(rules, "without_points"):
            self.ask("without_points", state, before)
            check_merge(self.referee, state, self.rng)
        meet = self.met.setdefault if len(self.met) < KEPT_STATES else self.met.get
        self.lookalikes.add(meet(state, state), state)
        if mover == OVER:
            self.ask("scores", state, before)
            self.ask("standings", state, before)
            return None
        if defines(rules, "estimate"):
            self.ask("estimate", state, before)
        if mover == CHANCE:
            self.ask("roller", state, before)
            outcome = draw(self.ask("chances", state, before), self.rng.getrandbits(64))
            return "roll", self.ask("roll", state, before, outcome)
        moves = self.ask("moves", state, before)
        self.check_moves(state, moves)
        return "play", self.ask("play", state, before, self.rng.choice(moves))

    def play(self, limit: int) -> int:
        """Check one random game, and return its number of steps."""
        referee = self.referee
        state = referee.start()
        before = self.copy_of(state, "start", None)
        if referee.start() != state:
            referee.refuse(
                "start", None, "gave another state when asked again (dice belong in chances)"
            )
        for steps in itertools.count():
            if defines(referee.rules, "draw") and steps % 10 == 0:
                referee.ask("draw", referee.visible(state, SPECTATOR))
            if (made := self.step(state, before)) is None:
                break
            if steps == limit:
                raise RulebookError(
                    f"{referee.rules} never ends: a random game was still going after {limit:,} "
                    f"rolls and moves, in the state {shown(state)}"
                )
            before = self.copy_of(made[1], made[0], state)
            state = made[1]
        self.lookalikes.check(steps)
        return steps


def check_game(
    rules: Rulebook,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = 0,
    *,
    move_limit: int | None = None,
) -> str:
    """Play random games, and raise `RulebookError`, with the position, at the first breach.

    Returns a sentence on what was checked. By default it plays up to 200 games, or fewer long ones.
    """
    engine = checked_engine(rules)
    checks.instance("rules", rules, Rulebook)
    inspector = _Inspector(Referee(rules, engine.checked_players(players)), checks.seed(seed))
    check_aim(inspector.referee)
    most = USUAL_GAMES if games is None else checks.whole("games", games, 1, MAX_GAMES)
    limit = engine.move_limit if move_limit is None else move_limit
    limit = checks.whole("move_limit", limit, 1, 10 * engine.move_limit)
    played = steps = 0
    with progress_bar(most, "games") as advance:
        while played < most and (games is not None or steps < USUAL_STEPS):
            steps += inspector.play(limit)
            played += 1
            advance(1)
    return f"{rules} kept the contract in {played:,} random games, with {steps:,} rolls and moves."
