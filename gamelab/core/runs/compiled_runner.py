"""Laying a run out in memory for the compiled loop."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..model.adapters import kernel_adapter
from ..model.agents import Agent, is_compiled, prepared
from ..model.rules import BaseRules
from ..native import loop
from ..native.chance import STREAM, choose_randomly
from ..native.kernels import Array, Record, new_record
from ..native.pointers import CHOICE, address_of, data_address, rule_addresses
from .runner import BaseRunner, Failure, Outcomes, PythonSeats
from .spec import RunSpec


@functools.cache
def _agent_address(choose: Any, rules: BaseRules, state: Any, memory: Any) -> int:
    if choose is choose_randomly:
        return loop.AT_RANDOM
    return address_of(choose, (rules, state, memory, CHOICE), True)


class CompiledRunner(BaseRunner):
    """Fills the loop's record, and keeps alive whatever that points to."""

    def __init__(self, spec: RunSpec) -> None:
        super().__init__(spec)
        self.adapter = kernel_adapter(spec.rules, spec.players)
        self.book, kernels = self.adapter.book, self.adapter.kernels
        self.state = bytearray(kernels.state.itemsize)
        self.codes = np.zeros(kernels.max_moves, np.int64)
        self.log = np.empty(spec.move_limit, np.int64)
        self.buffers = {
            "rules": self.book.record,
            "state": self.state,
            "codes": self.codes,
            "log": self.log,
            "values": np.zeros(kernels.max_moves),
            "streams": np.zeros(spec.players, STREAM),
        }
        if spec.start is not None:
            self.buffers["opening"] = spec.start._position
        if spec.schedule is not None:
            self.buffers["schedule"] = spec.schedule.tobytes()
        self.record: Record = new_record(
            loop.TABLE,
            **rule_addresses(kernels, self.book.record.dtype),
            **{name: data_address(buffer) for name, buffer in self.buffers.items()},
            state_size=kernels.state.itemsize,
            max_moves=kernels.max_moves,
            seed=spec.seed,
            players=spec.players,
            shuffle=spec.shuffle_seats,
            random_start=spec.engine.random_start,
            limit=spec.move_limit,
            schedule_rows=0 if spec.schedule is None else len(spec.schedule),
        )
        self.address = data_address(self.record)
        self.agents = [self._wire(p, a) for p, a in enumerate(spec.seated) if is_compiled(a)]

    def _wire(self, player: int, agent: Agent) -> Any:
        ready = prepared(agent, self.spec.rules, self.spec.players)
        types = self.book.record.dtype, self.book.kernels.state, ready.memory.dtype
        self.record["choose"][player] = _agent_address(agent._spec.choose, *types)
        self.record["memory"][player] = data_address(ready.memory)
        self.record["weights"][player] = ready.weights.ctypes.data
        self.record["weight_count"][player] = len(ready.weights)
        return ready

    def _play_many(self, first: int, outcomes: Outcomes) -> None:
        self.record["logging"] = False
        loop.play_many(self.record, first, *outcomes)

    def _play_one(self, game: int, row: int, outcomes: Outcomes, logging: bool) -> Any:
        self.record["logging"] = logging
        failure = self._play_through(game)
        loop.conclude(self.record, row, *outcomes)
        return self.log[: self.record["logged"]].copy() if logging else None, failure

    def _add_luck(self, game: int, log: Array, judge: Any, luck: Array) -> None:
        judge.add_luck(self.record, game, log, luck)

    def _play_through(self, game: int) -> Failure | None:
        book, state, codes = self.book, self.state, self.codes
        advance, new_view, decode = loop.advance_at, self.adapter.view, book.__getitem__
        to_move = memoryview(state)[:4].cast("i")
        loop.begin(self.record, game)
        choose = PythonSeats(self.spec, game, self.record["seating"].tolist()).choose
        choice: Any = loop.NO_MOVE
        while count := advance(self.address, choice):
            seat = to_move[0]
            moves = tuple(map(decode, codes[:count].tolist()))
            choice = choose(seat, new_view(bytes(state), seat), moves)
            if type(choice) is Failure:
                return choice
        return None
