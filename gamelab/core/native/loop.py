"""The one compiled loop that plays every game.

A table record holds the addresses of a game's kernels, of its agents' and of the buffers that they
work in. `CompiledRunner` fills it, and keeps alive whatever it points to.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import carray

from .chance import AGENT, DICE, SEATING, STREAM, below, draw_dice, game_key, permute, starter
from .kernels import CHANCE, HEADER, MAX_DICE, MAX_PLAYERS, OVER, Array, Choice, Record, kernel
from .pointers import ask, call, pointer

PYTHON = 0
"""In place of an agent's address: the loop returns, and Python chooses."""
AT_RANDOM = 1
"""In place of the address of `choose_randomly`, which costs less than a call to it."""
NO_MOVE = -1
MAX_ENTRANTS = 32

ADDRESS = NUMBER = np.int64
TABLE = np.dtype(
    [
        # The game's kernels.
        ("start", ADDRESS),
        ("roll", ADDRESS),
        ("moves", ADDRESS),
        ("apply", ADDRESS),
        ("outcome", ADDRESS),
        # What they work in.
        ("rules", ADDRESS),
        ("state", ADDRESS),
        ("state_size", NUMBER),
        ("codes", ADDRESS),
        ("values", ADDRESS),
        ("max_moves", NUMBER),
        ("streams", ADDRESS),  # each seat's random numbers
        # The run.
        ("seed", NUMBER),
        ("players", NUMBER),
        ("shuffle", NUMBER),
        ("random_start", NUMBER),
        ("limit", NUMBER),
        ("opening", ADDRESS),  # the state that games go on from, if any
        ("schedule", ADDRESS),  # a tournament's seatings
        ("schedule_rows", NUMBER),
        # Each player's agent.
        ("choose", ADDRESS, (MAX_ENTRANTS,)),
        ("memory", ADDRESS, (MAX_ENTRANTS,)),
        ("weights", ADDRESS, (MAX_ENTRANTS,)),
        ("weight_count", NUMBER, (MAX_ENTRANTS,)),
        # The game in progress.
        ("steps", NUMBER),
        ("logging", NUMBER),
        ("log", ADDRESS),
        ("logged", NUMBER),
        ("dice_key", np.uint64),
        ("seating", NUMBER, (MAX_PLAYERS,)),  # the player in each seat
        ("chooser", ADDRESS, (MAX_PLAYERS,)),  # `choose`, by seat
        ("dice", NUMBER, (MAX_DICE,)),
    ],
    align=True,
)


@kernel
def begin(table: Record, game: int) -> None:
    """Seat the players and set up game number `game`."""
    table.steps = 0
    table.logged = 0
    table.dice_key = game_key(table.seed, game, DICE)
    streams = carray(pointer(table.streams), table.players, STREAM)
    for seat in range(table.players):
        table.seating[seat] = seat
        streams[seat].counter = game_key(table.seed, game, AGENT + seat)
    if table.schedule_rows:
        schedule = carray(pointer(table.schedule), (table.schedule_rows, table.players), np.int64)
        for seat in range(table.players):
            table.seating[seat] = schedule[game % table.schedule_rows, seat]
    elif table.shuffle:
        permute(game_key(table.seed, game, SEATING), 0, table.seating[: table.players])
    for seat in range(table.players):
        table.chooser[seat] = table.choose[table.seating[seat]]

    state = carray(pointer(table.state), table.state_size, np.uint8)
    if table.opening:
        opening = carray(pointer(table.opening), table.state_size, np.uint8)
        for i in range(table.state_size):
            state[i] = opening[i]
    else:
        state[:] = 0
        header = carray(pointer(table.state), 1, HEADER)[0]
        header.players = table.players
        header.first = starter(table.seed, game, table.players) if table.random_start else 0
        call(table.start, (pointer(table.rules), pointer(table.state)))


@kernel(inline="always")
def make_move(table: Record, code: int) -> None:
    if table.logging:
        carray(pointer(table.log), table.limit, np.int64)[table.logged] = code
        table.logged += 1
    call(table.apply, (pointer(table.rules), pointer(table.state), code))
    table.steps += 1


@kernel(inline="always")
def built_in_choice(table: Record, seat: int, count: int) -> int:
    player = table.seating[seat]
    choice = Choice(
        carray(pointer(table.codes), count, np.int64),
        carray(pointer(table.values), count, np.float64),
        carray(pointer(table.weights[player]), table.weight_count[player], np.float32),
        pointer(table.streams + 8 * seat),
    )
    memory = pointer(table.memory[player])
    index = ask(table.choose[player], (pointer(table.rules), pointer(table.state), memory, choice))
    if not 0 <= index < count:
        raise IndexError("a built-in agent chose a move that was not offered")
    return index


@kernel(inline="always")
def random_choice(table: Record, seat: int, count: int) -> int:
    """What `choose_randomly` picks. A forced move takes nothing from the seat's stream."""
    rng = carray(pointer(table.streams + 8 * seat), 1, STREAM)[0]
    before = rng.counter
    index = below(rng, count)
    # Cheaper than drawing only when there is a choice, which the processor cannot predict.
    rng.counter = before + (rng.counter - before) * np.uint64(count > 1)
    return index


@kernel
def advance(table: Record, chosen: int) -> int:
    """Play Python's choice, if any, and go on until Python has to choose again.

    Returns the number of moves that it has to choose from, or 0 when the game is over.
    """
    rules, state = pointer(table.rules), pointer(table.state)
    header = carray(state, 1, HEADER)[0]
    codes = carray(pointer(table.codes), table.max_moves, np.int64)
    if chosen != NO_MOVE:
        make_move(table, codes[chosen])
    while header.to_move != OVER and table.steps < table.limit:
        if header.to_move == CHANCE:
            dice = table.dice[: header.roll_count]
            if header.roll_count == 1:  # compiled without a loop, which costs more than the die
                dice = table.dice[:1]
                draw_dice(table.dice_key, header, dice)
            else:
                draw_dice(table.dice_key, header, dice)
            call(table.roll, (rules, state, dice))
            table.steps += 1
            if header.to_move < 0 or table.steps == table.limit:
                continue
        count = ask(table.moves, (rules, state, codes))
        if count == 0:
            raise ValueError("the rules left a seat to move that has no move")
        seat: Any = np.uint32(header.to_move)  # unsigned, so that indexing needs no test
        chooser = table.chooser[seat]
        if chooser == AT_RANDOM:
            index = random_choice(table, seat, count)
        elif chooser == PYTHON:
            return count
        else:
            index = built_in_choice(table, seat, count) if count > 1 else 0
        make_move(table, codes[np.uint64(index)])
    return 0


@kernel
def advance_at(address: int, chosen: int) -> int:
    """`advance` for Python, which takes ten times as long to pass a record as its address."""
    return advance(carray(pointer(address), 1, TABLE)[0], chosen)


@kernel
def conclude(table: Record, row: int, seatings: Array, outcomes: Array, endings: Array) -> None:
    """Note who sat where, the game's outcome, who began and whether it finished."""
    header = carray(pointer(table.state), 1, HEADER)[0]
    for seat in range(table.players):
        seatings[row, seat] = table.seating[seat]
    call(table.outcome, (pointer(table.rules), pointer(table.state), outcomes[row]))
    endings[row, 0] = header.first
    endings[row, 1] = header.to_move == OVER


@kernel
def play_many(table: Record, first: int, seatings: Array, outcomes: Array, endings: Array) -> None:
    """Play consecutive games among built-in agents."""
    for row in range(len(seatings)):
        begin(table, first + row)
        advance(table, np.int64(NO_MOVE))  # type: ignore[arg-type]
        conclude(table, row, seatings, outcomes, endings)
