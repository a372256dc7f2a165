import collections

import numpy as np
import pig
from scipy import stats

from gamelab.core.native import chance
from gamelab.core.native.kernels import HEADER, SHUFFLE, new_record


def roll(seed=1, game=0, count=8, faces=6, **key):
    fields = {f"roll_{name}": value for name, value in key.items()}
    dice = np.zeros(count, np.int64)
    chance.roll_for(seed, game, new_record(HEADER, roll_faces=faces, **fields), dice)
    return tuple(dice.tolist())


def test_the_hash_is_splitmix64():
    # The generator's published first outputs for seed 0.
    assert [chance.subkey(0, i) for i in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_every_part_of_the_key_gives_other_dice():
    parts = ["seed", "game", "seat", "turn", "number"]
    assert len({roll(), *(roll(**{part: 2}) for part in parts)}) == 6


def test_dice_are_fair_and_independent_from_turn_to_turn():
    firsts = [roll(count=1, turn=turn)[0] for turn in range(7200)]
    pairs = collections.Counter(zip(firsts[::2], firsts[1::2], strict=True))
    assert len(pairs) == 36
    assert stats.chisquare(list(pairs.values())).pvalue > 0.001


def test_every_order_of_a_shuffle_is_as_likely():
    orders = collections.Counter(roll(game=game, count=4, faces=SHUFFLE) for game in range(4800))
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.001


def test_a_seat_rolls_the_same_whatever_the_others_did():
    def first_roll_of_seat_1(holds_after):
        game = pig.Game(seed=2)
        while not any(step.seat == 1 for step in game.history):
            game.play("hold" if len(game.history) > holds_after else "roll")
        return next(step.dice for step in game.history if step.seat == 1)

    assert len({first_roll_of_seat_1(steps) for steps in range(8)}) == 1
