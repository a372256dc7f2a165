"""The exact turn against reference values and a slow solver; loaded dice; the stored studies."""

import collections
import functools
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import gamelab
from gamelab import pickomino
from gamelab.pickomino import Game, Rules, advise, check_dice, roll_probability, turn_odds
from gamelab.pickomino.analysis import Problem, keep_odds
from gamelab.pickomino.board import roll_rarity
from gamelab.pickomino.remake import STUDIES, play_study

ROLL = "1 2 2 2 2 2 4 5"

# The value, the chance of a bust and the mean points without one: at the start of a turn, and after
# keeping the 1, the 2s, the 4 and the 5 of ROLL. From a solver that shares no code with gamelab's.
REFERENCE = {
    ("points", 0): [
        (22.331975, 0.086198, 24.438535),
        (18.702021, 0.129540, 21.485220),
        (11.481481, 0.413580, 19.578947),
        (19.865471, 0.101719, 22.114991),
        (19.584941, 0.095359, 21.649396),
    ],
    ("points", None): [
        (21.826475, 0.133056, 25.176336),
        (16.861836, 0.296711, 23.975700),
        (6.688529, 0.708333, 22.932099),
        (18.024327, 0.249490, 24.016115),
        (17.763126, 0.250022, 23.684875),
    ],
    ("survival", 0): [
        (0.993426, 0.006574, 9.311531),
        (0.975338, 0.024662, 10.154402),
        (0.625000, 0.375000, 16.825926),
        (0.975338, 0.024662, 12.790532),
        (0.975338, 0.024662, 13.733310),
    ],
    ("survival", None): [
        (0.893027, 0.106973, 23.034259),
        (0.720193, 0.279807, 22.857247),
        (0.291667, 0.708333, 22.847884),
        (0.755963, 0.244037, 23.246193),
        (0.763631, 0.236369, 22.764306),
    ],
    ("worms", None): [
        (1.644730, 0.232232, 26.452658),
        (1.053931, 0.392492, 24.896102),
        (0.332433, 0.708848, 22.882509),
        (1.203652, 0.291450, 24.647488),
        (1.122053, 0.318595, 24.411342),
    ],
}


@pytest.mark.parametrize(("objective", "minimum"), REFERENCE)
def test_reference_values(objective, minimum):
    figures, aim = ["value", "p_bust", "mean_points"], {"objective": objective, "minimum": minimum}
    start = [turn_odds(**aim).attrs[name] for name in figures]
    keeps = advise(ROLL, **aim).sort_values("face")[figures].to_numpy()
    assert np.vstack([start, keeps]) == pytest.approx(
        np.array(REFERENCE[objective, minimum]), abs=1e-6
    )


def slow_turn(rules, centre, steal, own_top, hasty=False):
    """`after(kept)` gives the mean worms and the chance of a bust, trying every order of dice."""
    lose = (-rules.worms_on(own_top) if own_top else 0, 1.0)

    def rank(result):
        return round(result[0], 9), -result[1]

    @functools.cache
    def rolls(count):
        every = itertools.product(range(1, 7), repeat=count)
        return collections.Counter(tuple(sorted(roll)) for roll in every).items()

    @functools.cache
    def after(kept):
        total, left = sum(min(face, 5) for face in kept), rules.dice - len(kept)
        tile = total if total in steal else max((t for t in centre if t <= total), default=None)
        options = [(rules.worms_on(tile), 0.0)] if tile and 6 in kept else []
        if left and not (hasty and options):
            mean = np.zeros(2)
            for roll, times in rolls(left):
                faces = sorted(set(roll) - set(kept))[-1 if hasty else 0 :]
                keeps = [after(tuple(sorted(kept + (f,) * roll.count(f)))) for f in faces]
                mean += times / 6**left * np.array(max(keeps, key=rank, default=lose))
            options.append(tuple(mean.tolist()))
        return max(options, key=rank, default=lose)

    return after


@pytest.mark.parametrize("seed", range(4))
def test_the_solver_agrees_with_a_slow_one_on_any_table(seed):
    rng = np.random.default_rng(seed)
    rules = Rules(3 + seed, range(9 + 2 * seed, 21 + 2 * seed), rng.integers(1, 6, 12))
    tiles = rng.permutation(rules.tiles).tolist()
    table = {"centre": tiles[:5], "steal": tiles[5:7], "own_top": tiles[7] if seed else None}
    after = slow_turn(rules, **table)
    odds = turn_odds(**table, rules=rules)
    assert (odds["worms"] @ odds["chance"], odds.attrs["p_bust"]) == pytest.approx(after(()))
    assert odds["chance"].sum() == pytest.approx(1)
    assert sorted(odds["tile"].dropna()) == sorted(tiles[:7])
    for row in advise([6, 3, 3, 5, 1][: rules.dice - 1], [4], **table, rules=rules).itertuples():
        assert (row.value, row.p_bust) == pytest.approx(
            after(tuple(sorted([4] + [row.face] * row.count)))
        )
    stacks = [tiles[7:8] if seed else [], *([tile] for tile in table["steal"])]
    game = Game.from_position(table["centre"], stacks, rules=rules, dice="manual")
    hasty = pickomino.intentions(game.view(), "highest").attrs
    assert (hasty["value"], hasty["p_bust"]) == pytest.approx(
        slow_turn(rules, **table, hasty=True)(())
    )


def test_twelve_dice_fit_in_the_solver():
    odds = turn_odds(rules=Rules(dice=12), objective="survival", minimum=0)
    assert odds["chance"].sum() == pytest.approx(1)
    assert 0 < odds.attrs["p_bust"] < REFERENCE["survival", 0][0][1]


@pytest.mark.parametrize("name", ["highest", "points", "worms", "expert"])
def test_simulated_turns_bust_as_often_as_the_solver_says(name):
    # With one tile left and none held, every turn is the same one, and all but the last bust.
    start = Game.from_position([28], dice="manual")
    rows = gamelab.simulate(Rules(), [name, name], 3000, 1, 1, start=start).games
    exact, turns = pickomino.intentions(start.view(), name).attrs["p_bust"], rows["turns"].sum()
    assert abs(rows["busts"].sum() / turns - exact) < 3.3 * math.sqrt(exact * (1 - exact) / turns)


@pytest.mark.parametrize("name", ["points", "expert"])
def test_simulated_turns_take_and_steal_as_often_as_the_solver_says(name):
    start, games = Game.from_position([27], [[24], [25]], dice="manual"), 600
    exact = pickomino.intentions(start.view(), name).set_index("outcome")["chance"]
    run = gamelab.simulate(Rules(), [name, "random"], games, 1, 1, start=start, move_limit=18)
    first = collections.Counter()
    for number in range(games):
        game = start.copy()
        for step in run.replay(number).history:
            if step.seat != 0:
                break
            game.play(step.move) if step.move else game.roll(step.dice)
        first[{(24, 27): "take", (24, 25): "steal", (): "bust"}[game.view().stacks[0]]] += 1
    for outcome, chance in exact.items():
        assert abs(first[outcome] / games - chance) < 3.3 * math.sqrt(chance * (1 - chance) / games)


def test_advice_says_what_follows_each_keep():
    advice = advise("w 1", kept="5 5 5 4 4 4").set_index("face")
    assert advice["then"].to_dict() == {6: "stop", 1: "roll"}
    doomed = advise("1 1", kept="5 5 5 4 4 4", own_top=30).iloc[0]
    assert (doomed["then"], doomed["value"], doomed["p_bust"]) == ("bust", -3, 1)
    assert math.isnan(doomed["mean_points"])


def test_a_roll_with_no_new_face_has_no_keep_and_is_a_certain_bust():
    assert advise("4 5", kept="5 5 5 4 4 4").empty
    assert turn_odds("4 5", kept="5 5 5 4 4 4").attrs["p_bust"] == 1


def test_equal_keeps_go_lowest_face_first():
    assert advise("3 1 2", kept="w w w w w", objective="survival")["face"].tolist() == [1, 2, 3]


def test_the_default_centre_lacks_the_tiles_on_stacks():
    centre = [tile for tile in range(21, 37) if tile not in (25, 30)]
    assert advise(ROLL, steal=[25], own_top=30).equals(advise(ROLL, (), centre, [25], 30))


def test_a_blind_objective_may_stop_on_a_total_that_takes_nothing():
    odds = turn_odds(kept="w w w w w", centre=[30], objective="survival").set_index("outcome")
    assert odds["chance"].to_dict() == {"take": 0, "nothing": 1, "bust": 0}


def test_the_spread_of_totals_adds_up_to_the_advice():
    odds, advice = keep_odds(Problem(ROLL)), advise(ROLL).set_index("face")
    worms = odds["total"].map(lambda total: total and Rules().worms_on(min(total, 36)))
    means = (worms * odds["chance"]).groupby(odds["face"], sort=False).sum()
    assert means.to_dict() == pytest.approx(advice["value"].to_dict())


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"roll": "1 2 3"}, "roll must have 8 dice"),
        ({"roll": "1 2 2 2 2 2 4 7"}, "no face of a die"),
        ({"kept": "w" * 8}, "there can be no roll"),
        ({"centre": [21, 25], "steal": [25]}, "only one tile 25"),
        ({"steal": [25], "own_top": 25}, "only one tile 25"),
        ({"steal": range(21, 28)}, "steal must have 0 to 6"),
        ({"own_top": True}, "own_top must be"),
        ({"objective": "worm"}, "did you mean 'worms'"),
        ({"minimum": float("nan")}, "minimum must be"),
        ({"rules": 8}, "rules must be"),
    ],
)
def test_a_bad_position_is_refused_by_name(position, message):
    with pytest.raises((ValueError, TypeError), match=message):
        advise(**{"roll": ROLL} | position)


def test_typed_advice_begins_with_the_columns_of_any_advice():
    assert list(advise(ROLL))[:3] == ["move", "value", "cost"]


@pytest.mark.parametrize("centre", [range(21, 37), list(range(21, 37))])
def test_the_whole_centre_is_without_the_tiles_that_are_held(centre):
    held = {"own_top": 30, "steal": [25]}
    assert advise(ROLL, centre=centre, **held).equals(advise(ROLL, **held))
    assert advise(ROLL, centre=range(29, 32), **held).attrs["centre"] == (29, 31)


@pytest.mark.parametrize(
    ("kept", "moves"),
    [
        ("", ["roll"]),
        ("2 worms", ["roll"]),
        ("w w w w 1", ["roll", "stop"]),
        ("w w w 4 4 4 1", ["stop", "roll"]),
        ("w w w w 4 4 4 4", ["stop"]),
        ("5 5 5 5 4 4 4 4", []),
    ],
)
def test_with_no_roll_the_advice_is_to_roll_or_to_stop(kept, moves):
    advice = advise(kept=kept, own_top=30)
    assert list(map(str, advice["move"])) == moves
    if moves:
        assert advice["value"][0] == pytest.approx(turn_odds(kept=kept, own_top=30).attrs["value"])


def test_rolling_on_is_valued_by_every_roll():
    advice = advise(None, "w w w 4 4 4 1", own_top=30)
    # 28 has two worms. A 2, 3 or 5 makes 30, 31 or 33, and the own 30 takes 29 in its place.
    assert advice["value"].tolist() == pytest.approx([2, (3 + 3 + 4 - 3 * 3) / 6])
    assert advice["p_bust"].tolist() == pytest.approx([0, 0.5])
    by_agent = advise(kept="w w w 4 4 4 1", own_top=30, agent="worms")
    assert by_agent["value"].tolist() == pytest.approx(advice["value"])


def test_counted_dice_are_counted():
    assert advise("3 fours, 1 2 3", kept="2 worms").equals(advise("444123", kept="ww"))
    with pytest.raises(ValueError, match="two ways"):
        advise(kept="1 worm")


def test_an_agent_advises_on_a_typed_roll_as_on_the_same_game():
    advice = advise(ROLL, steal=[26], own_top=30, agent="expert")
    assert advice.equals(advise(Game.from_position(None, [[30], [26]], roll=ROLL), agent="expert"))
    assert (advice.attrs["unit"], advice.attrs["own_top"]) == ("chance of winning", 30)
    assert advise(ROLL, agent="worms")["value"].tolist() == pytest.approx(advise(ROLL)["value"])
    assert advise("4 5", kept="5 5 5 4 4 4", agent="best").empty
    with pytest.raises(ValueError, match="no objective"):
        advise(ROLL, objective="points", agent="expert")


def test_intentions_refuse_a_rulebook_whose_house_rules_the_solver_cannot_know():
    with pytest.raises(TypeError, match="not the rulebook"):
        pickomino.intentions(gamelab.Game(pickomino.Rulebook(), seed=1).view())


def test_advice_prints_moves_as_people_type_them():
    assert "keep 4" in pickomino.advise("1 2 2 2 2 2 4 5").to_html()


def test_a_rolls_chance_and_rarity_agree_with_counting_every_roll():
    seen = collections.Counter(tuple(sorted(r)) for r in itertools.product(range(1, 7), repeat=4))
    for roll, times in seen.items():
        assert roll_probability(roll) == pytest.approx(times / 6**4)
        assert roll_rarity(roll) == pytest.approx(
            sum(n for n in seen.values() if n <= times) / 6**4
        )


def test_a_small_samples_p_value_agrees_with_counting_every_roll():
    every = np.array(list(itertools.product(range(6), repeat=6)))
    squares = sum((every == face).sum(axis=1) ** 2 for face in range(6))
    worms = (every == 5).sum(axis=1)
    expected = [(squares >= 16 + 1 + 1).mean(), (worms >= 4).mean()]
    assert check_dice("w w w w 1 2")["p_value"].tolist() == pytest.approx(expected)


def test_a_large_samples_p_values_agree_with_scipy():
    counts = [90, 100, 95, 105, 85, 135]
    check = check_dice(np.repeat(np.arange(1, 7), counts))
    worms = stats.binomtest(135, sum(counts), 1 / 6, "greater")
    assert check["p_value"].tolist() == pytest.approx(
        [stats.chisquare(counts).pvalue, worms.pvalue]
    )
    assert check["suspicious"].all()


@pytest.mark.parametrize("dice", [30, 600])
def test_fair_dice_fail_no_more_often_than_the_level(dice):
    samples = np.random.default_rng(1).integers(1, 7, (400, dice)).astype(str)
    failed = [check_dice(" ".join(faces), level=0.2)["suspicious"].any() for faces in samples]
    assert 0.08 < np.mean(failed) < 0.24


@pytest.mark.parametrize(
    "rolls",
    [
        "1 2 2 4 w\n3 w w\n5",
        "1224W, 3ww; 5",
        ["1224w", [3, 6, 6], 5],
        [(1, 2, 2, 4, 6), (3, 6, 6), (5,)],
    ],
)
def test_rolls_are_taken_as_people_type_them(rolls):
    assert check_dice(rolls).attrs["counts"] == (1, 2, 1, 1, 1, 3)


@pytest.mark.parametrize(
    "rolls", ["", [], "1 2 7", None, [True], [1.5], {1, 2}, itertools.repeat(1)]
)
def test_bad_rolls_are_refused_by_name(rolls):
    with pytest.raises((ValueError, TypeError), match="rolls"):
        check_dice(rolls)


@pytest.mark.parametrize("name", STUDIES)
def test_a_shipped_study_agrees_with_a_small_live_run(name):
    shipped, live = pickomino.shipped(name), play_study(name, 60)
    labels = ["agent", "opponent", "players", "flip_returned"]
    pd.testing.assert_frame_equal(shipped[labels], live[labels])
    assert list(shipped) == list(live)
    spread = np.sqrt(shipped["win"] * (1 - shipped["win"]) / 60)
    assert (abs(live["win"] - shipped["win"]) < 3.3 * spread + 1 / 60).all()
    assert (abs(live["turns"] - shipped["turns"]) < live["turns_high"] - live["turns_low"]).all()


@pytest.mark.parametrize(
    ("agent", "below", "games"),
    [("highest", "random", 30), ("points", "highest", 200)],
)
def test_a_low_rung_of_the_ladder_beats_the_next_in_fresh_games(agent, below, games):
    # Notebook 04's verdicts do the same for the upper rungs.
    duels = gamelab.matchups(pickomino.Rules(), agent, below, games, seed=3, jobs=1)
    assert duels["win_low"][0] > 0.5
