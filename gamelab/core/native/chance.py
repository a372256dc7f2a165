"""Keyed random numbers: every draw is a hash of what it is for, so order never matters.

The hash is SplitMix64 (Steele, Lea and Flood, 2014). Saved runs replay by drawing their dice again,
so what these functions return for a key must never change.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .kernels import SHUFFLE, Array, Choice, Record, inlined, kernel, new_record

STREAM = np.dtype([("counter", np.uint64)], align=True)
GOLDEN = np.uint64(0x9E3779B97F4A7C15)

# What a key is for. The agent in seat s draws from AGENT + s.
DICE, SEATING, STARTER, AGENT = range(4)


@kernel
def mix(bits: Any) -> Any:
    """Scramble 64 bits."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def subkey(key: Any, part: int) -> Any:
    """The key for one numbered part of whatever `key` stands for."""
    return mix(np.uint64(key) + GOLDEN * np.uint64(part + 1))


@kernel
def game_key(seed: int, game: int, purpose: int) -> Any:
    """The key for one purpose in one game of a run."""
    return subkey(subkey(subkey(0, seed), game), purpose)


@kernel
def scale(bits: Any, count: int) -> Any:
    """Random bits as a number from 0 to count − 1, for a count below 2**31."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32))


@kernel
def random_bits(rng: Record) -> Any:
    """The next 64 bits of a stream."""
    rng.counter += GOLDEN
    return mix(rng.counter)


@kernel
def below(rng: Record, count: int) -> int:
    """A random whole number from 0 to count − 1."""
    return scale(random_bits(rng), count)


@kernel
def uniform(rng: Record) -> float:
    """A random number from 0 up to, but not including, 1."""
    return (random_bits(rng) >> np.uint64(11)) * 2.0**-53


@kernel
def permute(key: Any, lowest: int, out: Array) -> None:
    """Fill `out` with lowest, lowest + 1, … in the order that the key stands for."""
    for i in range(len(out)):
        j = scale(subkey(key, i), i + 1)
        out[i] = out[j]
        out[j] = lowest + i


@inlined
def draw_dice(dice_key: Any, header: Record, dice: Array) -> None:
    """Fill `dice` with the roll that any game's state, or its header, is waiting for."""
    key = subkey(
        dice_key, (header.roll_turn << 32) + (header.roll_number << 8) + header.roll_seat + 1
    )
    if header.roll_faces == SHUFFLE:
        permute(key, 1, dice)
    else:
        for i in range(len(dice)):
            dice[i] = 1 + scale(subkey(key, i), header.roll_faces)


@kernel
def roll_for(seed: int, game: int, header: Record, dice: Array) -> None:
    """`draw_dice` for callers in Python, which should not carry keys around."""
    draw_dice(game_key(seed, game, DICE), header, dice)


@kernel
def starter(seed: int, game: int, players: int) -> int:
    """The seat that begins, where the rules leave that to chance."""
    return scale(game_key(seed, game, STARTER), players)


def stream(seed: int, part: int = 0) -> Record:
    """A stream for `below`, `uniform` and `random_bits`. Each `part` of a seed is independent."""
    return new_record(STREAM, counter=game_key(seed, part, AGENT))


@kernel
def choose_randomly(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    """The kernel of the agent "random"."""
    return below(choice.rng, len(choice.moves))


@kernel
def fill_keys(seed: int, first: int, keys: Array) -> None:
    """Every key of consecutive games: a row for each game, and a column for each purpose."""
    for row in range(keys.shape[0]):
        for purpose in range(keys.shape[1]):
            keys[row, purpose] = game_key(seed, first + row, purpose)


@kernel
def fill_seatings(seed: int, first: int, seatings: Array) -> None:
    """The shuffled seats of consecutive games: a row of players for each."""
    for row in range(len(seatings)):
        permute(game_key(seed, first + row, SEATING), 0, seatings[row])
