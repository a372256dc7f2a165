import itertools
import re

import numpy as np
import pandas as pd
import pytest

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino
from gamelab.core.experiments import costs
from gamelab.core.model.game import before_moves
from gamelab.core.solvers import judges
from gamelab.perudo.rules import DUDO
from tests.support.games import every_bundled_game, package, play_randomly
from tests.support.rulebooks import Craps, Kuhn, Pig, Reroll, TicTacToe, hold_at

PARTS = ["start", "luck", "own", "others", "unexplained"]


def played(rules, agents, number=0):
    return gamelab.simulate(rules, agents, number + 1, seed=1, jobs=1).replay(number)


def check_adds_up(game):
    report = gamelab.analyse(game)
    players, steps = report.players, report.steps
    assert players[PARTS].sum(axis=1).tolist() == pytest.approx(players["result"].tolist())
    assert steps["step"].tolist() == list(range(len(game.history)))
    assert (steps["cost"] >= 0).all()
    for seat, row in players.iterrows():
        own = steps["seat"] == seat
        assert row["own"] == pytest.approx(steps["effect"][own].sum())
        assert row["others"] == pytest.approx(steps[f"effect_{seat}"][~own.fillna(False)].sum())
        assert row["luck"] == pytest.approx(steps[f"luck_{seat}"].sum())
    assert (steps["effect"] <= 0).all()
    assert not steps["effect"][steps["cost"] == 0].any()
    assert "fine" not in report.worst(1000)["grade"].tolist()
    assert report.worst(1000)["effect"].is_monotonic_increasing
    assert "step" not in " ".join(report.sentences)
    assert set(steps["grade"][steps["dice"].isna()]) <= {"fine", "inaccuracy", "mistake", "blunder"}
    assert players["name"].tolist() == list(game.names)
    assert all(map(str.startswith, report.sentences, game.names))
    assert report._repr_html_().count("<img") == 1 + 2 * len(report.worst())
    return report


@every_bundled_game
def test_the_parts_add_up_to_the_result_in_every_game(name):
    game = play_randomly(package(name).Game(players=2, seed=1))
    report = check_adds_up(game)
    won = [(seat in game.winners) / len(game.winners) for seat in (0, 1)]
    assert report.players["result"].tolist() == won
    assert "are estimates" in report.basis
    assert len(report.worst()) == 3
    assert report.players["own"].tolist() == pytest.approx(
        (-report.players["others"])[::-1].tolist()
    )
    assert report.players["unexplained"].abs().max() < report.players["own"].abs().max()


@pytest.mark.parametrize("rules", [Pig(goal=20), Kuhn(), TicTacToe(), Craps(), Reroll()], ids=repr)
def test_they_add_up_in_a_rulebook_too(rules):
    report = check_adds_up(play_randomly(gamelab.Game(rules, seed=2)))
    assert "are exact" in report.basis
    assert not report.players["unexplained"].any()


@pytest.mark.parametrize("moves", ["pass pass", "bet pass", "bet bet", "pass bet pass"])
def test_nothing_is_unexplained_in_a_solved_game_that_hides_its_cards(moves):
    for cards in itertools.permutations((1, 2, 3)):
        game = gamelab.Game(Kuhn(), dice="manual")
        game.roll(cards)
        for move in moves.split():
            game.play(move)
        assert gamelab.analyse(game).players["unexplained"].abs().max() < 1e-9


def test_an_unfinished_game_ends_on_the_present_chances():
    report = check_adds_up(play_randomly(mensch.Game(seed=1), 30))
    assert report.players["result"].between(0.01, 0.9).all()
    assert "now has a chance" in report.sentences[0]


def test_between_optimal_agents_nothing_costs_and_luck_is_all():
    solution = gamelab.solve(Pig(goal=30))
    report = gamelab.analyse(played(Pig(goal=30), [solution.agent] * 2))
    assert not report.steps["cost"].any()
    assert report.players[["own", "others"]].abs().max(axis=None) < 1e-9
    assert report.players["start"][0] == pytest.approx(solution.value)


def test_in_a_solved_game_a_players_own_part_is_what_their_moves_cost():
    report = gamelab.analyse(played(Pig(goal=30), [hold_at(3), hold_at(6)]))
    costs = report.steps.groupby("seat")["cost"].sum()
    assert costs.min() > 0
    assert report.players["own"].tolist() == pytest.approx((-costs).tolist())


def test_a_rolls_luck_is_its_value_less_the_mean_of_all_rolls():
    game = gamelab.Game(Reroll(rolls=2), dice="manual")
    game.roll(6)
    assert gamelab.analyse(game).steps["luck"].item() == pytest.approx(6 - 4.25)


@every_bundled_game
def test_a_blunder_planted_in_an_experts_game_is_its_worst_move(name):
    game, planted = package(name).Game(players=2, seed=3), None
    adviser = patchwork.agent("watchful", nodes=5000) if name == "patchwork" else "best"
    while not game.over and (planted is None or len(game.history) < planted + 12):
        hint = game.hint(adviser)
        move = hint["move"][0]
        if planted is None and len(game.history) > 6 and np.ptp(hint["value"].dropna()) > 0.04:
            planted, move = len(game.history), hint["move"][hint["value"].idxmin()]
        game.play(move)
    assert gamelab.analyse(game, adviser).worst()["step"].tolist() == [planted]


def test_a_move_in_perudo_is_judged_on_what_its_player_could_see():
    def cost(other_hand):
        game = perudo.Game(players=2, dice="manual", first=0)
        game.roll("2 2 3 4 5")
        game.roll(other_hand)
        game.play("5x6")
        game.play("dudo")
        return gamelab.analyse(game).steps["effect"][2]

    assert cost("6 6 6 6 6") == cost("2 3 3 4 5") < 0


def duel(*lines):
    text = "\n".join(["Perudo", "players: Red, Blue", "rules: dice=2", *lines])
    return gamelab.analyse(gamelab.read_game(text))


def test_impossible_bids_are_the_bidders_own_fault():
    report = duel(
        *("Red: rolls 2 3", "Blue: rolls 5 4", "Red: 4x4", "Blue: dudo"),
        *("Red: rolls 2", "Blue: rolls 5 6", "Red: 3x4", "Blue: dudo"),
    )
    red, blue = report.players.itertuples()
    assert (red.own, red.others, blue.own) == (pytest.approx(-0.5, abs=0.03), 0, 0)
    assert abs(red.luck) < 0.03
    assert report.worst()["when"].tolist() == ["round 2", "round 1"]
    assert "Their own moves cost 49 percentage points" in report.sentences[0]


def test_whether_a_sound_guess_came_off_is_luck():
    reports = [
        duel(f"Red: rolls {hand}", "Blue: rolls 2 3", "Red: 2x6", "Blue: dudo")
        for hand in ("6 6", "5 5")
    ]
    failed, came_off = (report.steps.iloc[-1] for report in reports)
    assert (failed["best"], failed["cost"]) == (came_off["best"], came_off["cost"]) == (DUDO, 0)
    assert failed["luck"] < -0.1
    assert came_off["luck"] > 0
    assert all(report.players["own"][1] == 0 for report in reports)


def test_a_round_with_a_hand_that_was_never_shown_is_not_put_down_to_luck():
    players = duel("Red: 2x6", "Blue: dudo", "Blue: 1x2").players
    assert not players[["luck", "own", "others"]].any(axis=None)
    assert players["unexplained"][0] > 0.15


@pytest.mark.parametrize("players", [2, 3])
def test_no_move_of_the_advisers_own_mix_costs_anything(players):
    report = gamelab.analyse(played(perudo.Rules(), ["best"] * players))
    assert (report.steps["best"] != report.steps["move"]).any()
    assert not report.players[["own", "others"]].any(axis=None)


def test_whoever_follows_every_hint_has_no_cost():
    game = mensch.Game(players=2, seed=1)
    while not game.over:
        game.play(game.hint()["move"][0] if game.to_move == 0 else game.legal_moves()[0])
    players = gamelab.analyse(game).players
    assert players["own"][0] == players["others"][1] == 0
    assert players["others"][0] == pytest.approx(-players["own"][1])
    assert players["own"][1] < 0


def test_where_no_one_has_a_choice_no_move_costs_anything():
    report = gamelab.analyse(played(mensch.Rules(tokens=1), ["random"] * 3))
    assert not report.players[["own", "others"]].any(axis=None)
    assert report.players["unexplained"].all()
    assert report.worst().empty


def test_what_one_player_throws_away_the_others_share():
    steps = gamelab.analyse(played(pickomino.Rules(), ["random", "points", "points"])).steps
    effects = steps[["effect_0", "effect_1", "effect_2"]]
    assert effects.sum(axis=1).abs().max() < 1e-9
    assert steps["effect"].tolist() == pytest.approx((-steps["cost"]).tolist())
    assert (effects > 0).sum(axis=1).max() == 2


def test_points_that_were_lost_in_a_lost_game_are_not_the_worst_move():
    game = played(patchwork.Rules(), ["greedy", "random"])
    report = gamelab.analyse(game, patchwork.agent("watchful", nodes=5000))
    steps, worst = report.steps, report.worst(1).iloc[0]
    most_points = steps.loc[steps["cost"][20:].idxmax()]
    assert most_points["cost"] > 10
    assert (most_points["grade"], round(most_points["effect"], 2)) == ("fine", 0)
    fall = steps[f"value_{worst['seat']}"].diff()[worst["step"]]
    assert worst["effect"] == pytest.approx(fall, abs=0.15)
    assert fall < -0.2
    assert not report.players["luck"].any()
    assert report.players["start"][0] == steps["value_0"][0]


@every_bundled_game
def test_a_move_is_named_by_its_round_or_by_the_turn_that_a_run_counts(name):
    run = gamelab.simulate(package(name).Rules(), ["random"] * 2, 1, seed=1)
    game = run.replay(0)
    last = gamelab.analyse(game, "random").steps.dropna(subset="move").iloc[-1]
    turns = run.games.set_index("seat")["turns"][last["seat"]]
    assert last["when"] == (f"round {game.view().round}" if name == "perudo" else f"turn {turns}")


@pytest.mark.parametrize(("error", "graded"), [(0.49, True), (0.51, False)])
def test_a_move_is_a_fault_only_if_it_costs_twice_the_advisers_error(monkeypatch, error, graded):
    game = played(Pig(goal=30), [hold_at(3), hold_at(6)])
    (cost,) = gamelab.analyse(game).worst(1)["cost"]
    monkeypatch.setattr(costs, "error_of", lambda *_: error * cost)
    report = gamelab.analyse(game)
    assert len(report.worst(1)) == graded
    assert f"over twice that agent's usual error: {2 * error * cost:.1%}" in report.basis


@pytest.mark.parametrize(
    ("game", "deeper"),
    [
        (mensch, mensch.agent("master", nodes=1000)),
        (crisscross, crisscross.agent("expert", nodes=10**5)),
    ],
)
def test_of_a_deeper_searchs_moves_under_two_in_a_hundred_are_called_mistakes(game, deeper):
    run = gamelab.simulate(game.Rules(), [deeper] * 2, 4, seed=1, jobs=1, record=4)
    steps = pd.concat([gamelab.analyse(run.replay(number)).steps for number in range(4)])
    assert steps["grade"][steps["dice"].isna()].isin(["mistake", "blunder"]).mean() < 0.02


class Purses(gamelab.Rulebook):
    """Each seat in turn takes a coin of 1 or of 5, from the bank or from the other."""

    aim = "score"
    player_counts = range(2, 3)
    from_the_other: bool = False

    def start(self, players):
        return ()

    def to_move(self, state):
        return len(state) % 2 if len(state) < 4 else None

    def moves(self, state):
        return [1, 5]

    def play(self, state, move):
        return (*state, move)

    def scores(self, state):
        taken = sum(state[::2]), sum(state[1::2])
        return [taken[seat] - self.from_the_other * taken[1 - seat] for seat in (0, 1)]


@pytest.mark.parametrize("from_the_other", [False, True])
def test_where_the_aim_is_the_score_the_report_is_in_points(from_the_other):
    game = gamelab.Game(Purses(from_the_other))
    for coin in (1, 5, 5, 5):
        game.play(coin)
    report = check_adds_up(game)
    assert report.players["result"].tolist() == list(game.scores)
    assert report.players["own"].tolist() == pytest.approx([-4, 0], abs=0.3)
    assert report.players["others"].tolist() == pytest.approx([0, 4 * from_the_other], abs=0.3)
    assert "in turn 1" in report.sentences[0]
    shown = gamelab.export(report, "a.md").read_text(encoding="utf-8") + repr(report)
    assert not re.search("%|percent|chance", shown)
    assert "score" in gamelab.plot_analysis(report).get_ylabel()


@pytest.mark.parametrize("name", ["crisscross", "patchwork", "perudo"])
def test_an_agents_values_are_not_bent_to_suit_its_choice(name):
    rules = package(name).Rules()
    adviser = patchwork.agent("expert", nodes=2000) if name == "patchwork" else "best"
    run = gamelab.simulate(rules, ["random", adviser], 5, seed=1, jobs=1)
    hints = (g.hint(adviser) for n in range(5) for g, _ in before_moves(run.replay(n)))
    assert any(hint["value"].max() > hint["value"][0] + 1e-3 for hint in hints)


def test_review_is_a_view_of_the_same_costs():
    game = play_randomly(mensch.Game(players=2, seed=1), 40)
    review, steps = gamelab.review(game), gamelab.analyse(game).steps
    assert review["differs"].any()
    assert review["cost"].tolist() == steps["cost"][review["step"]].tolist()
    assert review["advice"].tolist() == steps["best"][review["step"]].tolist()


def test_a_name_stays_text_in_the_report():
    game = played(Pig(goal=20), ["random"] * 2)
    game.names = ["</script><b>", "$1 & $2"]
    assert "</script>" not in gamelab.analyse(game)._repr_html_()


def test_a_roll_is_valued_once_so_that_a_move_gets_none_of_its_noise(monkeypatch):
    monkeypatch.setattr(judges, "TRIED_OUTCOMES", 0)  # so that the judge remembers no position
    game = play_randomly(gamelab.Game(Kuhn(), seed=2))
    monkeypatch.setattr(judges.RulebookJudge, "expected", lambda *_: np.full(2, 0.5))
    rolls = gamelab.analyse(game).steps.dropna(subset="dice")
    assert rolls["luck_0"].tolist() == pytest.approx((rolls["value_0"] - 0.5).tolist())


def test_moves_that_the_agent_could_not_value_are_not_called_free_of_mistakes():
    report = gamelab.analyse(play_randomly(mensch.Game(players=2, seed=1)), "random")
    assert all("None of their moves that could be judged" in said for said in report.sentences)


def test_a_lone_players_chance_to_win_is_not_taken_for_a_score():
    game = gamelab.Game(pickomino.Rulebook(), players=1, seed=1)
    assert game.hint().attrs["unit"] == "expected score"
    assert "learned these rules" in gamelab.analyse(play_randomly(game, 5)).basis
