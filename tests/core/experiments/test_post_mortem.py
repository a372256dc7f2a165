import numpy as np
import pytest

import gamelab
from gamelab import mensch, perudo, pickomino
from gamelab.core.solvers import judges
from tests.support.games import every_bundled_game, package, play_randomly
from tests.support.rulebooks import Craps, Kuhn, Pig, Reroll, TicTacToe, hold_at

PARTS = ["start", "luck", "own", "others"]


def played(rules, agents, number=0):
    return gamelab.simulate(rules, agents, number + 1, seed=1, jobs=1).replay(number)


def check_adds_up(game):
    report = gamelab.analyse(game)
    players, steps = report.players, report.steps
    assert players[PARTS].sum(axis=1).tolist() == pytest.approx(players["result"].tolist())
    assert steps["step"].tolist() == list(range(len(game.history)))
    assert (steps["cost"] >= 0).all()
    assert set(steps["grade"][steps["dice"].isna()]) <= {"fine", "inaccuracy", "mistake", "blunder"}
    assert players["name"].tolist() == list(game.names)
    assert all(map(str.startswith, report.sentences, game.names))
    assert report._repr_html_().count("<img") == 1 + 2 * len(report.worst())
    return report


@every_bundled_game
def test_the_four_parts_add_up_to_the_result_in_every_game(name):
    game = play_randomly(package(name).Game(players=2, seed=1))
    report = check_adds_up(game)
    won = [(seat in game.winners) / len(game.winners) for seat in (0, 1)]
    assert report.players["result"].tolist() == won
    assert "are estimates" in report.basis
    assert len(report.worst()) == 3


@pytest.mark.parametrize("rules", [Pig(goal=20), Kuhn(), TicTacToe(), Craps(), Reroll()], ids=repr)
def test_they_add_up_in_a_rulebook_too(rules):
    report = check_adds_up(play_randomly(gamelab.Game(rules, seed=2)))
    assert ("are exact" in report.basis) != isinstance(rules, Kuhn)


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
    while not game.over and (planted is None or len(game.history) < planted + 12):
        hint = game.hint()
        move = hint["move"][0]
        if planted is None and len(game.history) > 6 and np.ptp(hint["value"].dropna()) > 0.02:
            planted, move = len(game.history), hint["move"][hint["value"].idxmin()]
        game.play(move)
    assert gamelab.analyse(game).worst()["step"].tolist() == [planted]


def test_a_move_in_perudo_is_judged_on_what_its_player_could_see():
    def cost(other_hand):
        game = perudo.Game(players=2, dice="manual", first=0)
        game.roll("2 2 3 4 5")
        game.roll(other_hand)
        game.play("5x6")
        return gamelab.analyse(game).steps["cost"].iloc[-1]

    assert cost("6 6 6 6 6") == cost("2 3 3 4 5") > 0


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
