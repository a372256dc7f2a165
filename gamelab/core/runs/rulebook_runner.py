"""Playing a rulebook's games, nearly as fast as a bare loop over its methods."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..errors import RulebookError
from ..model.adapters import RulebookAdapter
from ..model.agents import Agent
from ..model.referee import blamed
from ..model.rolls import Throw, Turns, drawer, subkey
from ..model.rulebook import defines
from ..native.chance import AGENT, DICE, fill_keys, fill_seatings
from ..native.kernels import CHANCE, COUNTS, SHARED, Array
from ..solvers.judges import luck_by_step
from ..solvers.solve import solution_for
from .runner import BaseRunner, Failure, Outcomes, PythonSeats, rebuild
from .spec import RunSpec


class RulebookRunner(BaseRunner):
    """Calls the methods directly, and has the referee ask again when an answer looks wrong."""

    def __init__(self, spec: RunSpec) -> None:
        super().__init__(spec)
        self.adapter = RulebookAdapter(spec.rules, spec.players)
        self.referee = self.adapter.referee
        self.is_turn = None if spec.keyed_turns else spec.engine.is_turn
        self.opening = self.referee.start() if spec.start is None else spec.start.state
        self.at_random = [isinstance(a, Agent) and a.name == "random" for a in spec.seated]
        self.solutions = [solution_for(agent, spec.rules, spec.players) for agent in spec.seated]
        self.has_roller = defines(spec.rules, "roller")
        self.has_standings = defines(spec.rules, "standings")
        self.chances: Any = object()
        self.outcomes: list[Any] = []

    def _begin_chunk(self, first: int, outcomes: Outcomes) -> None:
        spec, seatings = self.spec, outcomes.seatings
        if spec.schedule is not None:
            seatings[:] = spec.schedule[(first + np.arange(len(seatings))) % len(spec.schedule)]
        elif spec.shuffle_seats:
            fill_seatings(spec.seed, first, seatings)
        else:
            seatings[:] = np.arange(spec.players)
        keys = np.zeros((len(seatings), AGENT + spec.players), np.uint64)
        fill_keys(spec.seed, first, keys)
        self.keys = keys.tolist()
        self.seatings = seatings.tolist()
        self.tables: list[Any] = []
        self.endings: list[Any] = []

    def _end_chunk(self, outcomes: Outcomes) -> None:
        if count := len(outcomes.tables):
            outcomes.tables[:, :, :COUNTS] = np.swapaxes(self.tables[:count], 1, 2)
            outcomes.endings[:] = self.endings[:count]

    def _play_one(self, game: int, row: int, outcomes: Outcomes, logging: bool) -> Any:
        spec, referee = self.spec, self.referee
        turns = Turns(spec.players) if spec.start is None else spec.start._position.turns.copy()
        log: list[int] = []
        counted = [0] * spec.players
        for seat, move, dice in spec.start.history if spec.start else ():
            if self.is_turn and dice is None:
                counted[seat] += self.is_turn(move)
        state, failure = self._play_through(game, row, turns, log, counted)
        scores = referee.so_far("scores", state)
        standings = referee.so_far("standings", state) if self.has_standings else scores
        self.tables.append((scores, standings, counted if self.is_turn else turns.taken[:SHARED]))
        self.endings.append((max(turns.first, 0), referee.ask("to_move", state) is None))
        return np.array(log, np.int64) if logging else None, failure

    def _add_luck(self, game: int, log: Array, judge: Any, luck: Array) -> None:
        first = 0 if self.spec.start is None else len(self.spec.start.history)
        luck += luck_by_step(rebuild(self.spec, game, log), judge, first).sum(axis=0)

    def _play_through(
        self, game: int, row: int, turns: Turns, log: list[int], counted: list[int]
    ) -> Any:
        """The last state, and the `Failure` that ended the game early, if any."""
        rules, referee, players = self.spec.rules, self.referee, self.spec.players
        to_move, moves_in, play = rules.to_move, rules.moves, rules.play
        keys, seating, at_random = self.keys[row], self.seatings[row], self.at_random
        new_view, python_seats = self.adapter.view_of, None
        state = self.opening
        try:
            for _ in range(self.spec.move_limit):
                seat = to_move(state)
                if seat is None:
                    break
                if seat == CHANCE:
                    state = self._roll(state, turns, keys[DICE])
                    continue
                if type(seat) is not int or not 0 <= seat < players:
                    seat = referee.to_move(state)
                if seat != turns.seat or players == 1:
                    turns.begin(seat)
                moves = moves_in(state)
                if type(moves) not in (list, tuple) or not moves:
                    moves = referee.moves(state)
                if at_random[seating[seat]]:
                    choice: Any = subkey(keys[AGENT + seat], len(log)) * len(moves) >> 64
                elif not (solution := self.solutions[seating[seat]]) or (
                    (choice := solution._choice(state)) is None
                ):
                    python_seats = python_seats or PythonSeats(self.spec, game, seating)
                    choice = python_seats.choose(seat, new_view(state, seat, seat), moves)
                    if type(choice) is Failure:
                        return state, choice
                log.append(choice)
                if self.is_turn:
                    counted[seat] += self.is_turn(moves[choice])
                state = play(state, moves[choice]) or referee.play(state, moves[choice])
        except RulebookError:
            raise
        except Exception as error:
            raise blamed(rules, state, error) from error
        return state, None

    def _roll(self, state: Any, turns: Turns, dice_key: int) -> Any:
        rules = self.spec.rules
        if self.has_roller and (roller := self.referee.roller(state)) not in (SHARED, turns.seat):
            turns.begin(roller)
        chances = rules.chances(state)
        # The latest chances are often the next ones too; equal dicts may differ in their order.
        if chances != self.chances or (type(chances) is dict and list(chances) != self.outcomes):
            self._take_chances(state)
        outcome = self.draw(turns.next_key(dice_key))
        return rules.roll(state, outcome) or self.referee.roll(state, outcome)

    def _take_chances(self, state: Any) -> None:
        chances = self.referee.chances(state)
        self.draw = drawer(chances)
        self.chances = chances if isinstance(chances, Throw) else dict(chances)
        self.outcomes = [] if isinstance(chances, Throw) else list(chances)
