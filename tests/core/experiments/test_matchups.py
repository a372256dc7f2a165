import pytest

import gamelab
from gamelab import crisscross, mensch
from tests.support.rulebooks import Craps, Pig, Reroll, TicTacToe, hold_at


def holds(row, measure, value):
    return row[f"{measure}_low"] <= value <= row[f"{measure}_high"]


def test_a_matchup_is_the_run_of_one_agent_against_copies_of_another():
    table = gamelab.matchups(
        mensch.Rules(), "ad-eager", ["random", "ad-hedge"], 50, 1, players=[2, 4]
    )
    assert table[["players", "opponent"]].to_numpy().tolist()[1:3] == [
        [2, "ad-hedge"],
        [4, "random"],
    ]
    summary = gamelab.simulate(mensch.Rules(), ["ad-eager"] + ["ad-hedge"] * 3, 50, 1).summary()
    columns = ["win", "win_low", "win_high", "score", "score_low"]
    assert table[columns].iloc[3].tolist() == pytest.approx(summary[columns].iloc[0].tolist())
    assert "wins" in gamelab.plot_matchups(table).get_title()


def test_a_lone_agent_is_shown_by_its_score():
    table = gamelab.matchups(crisscross.Rules(), ["random", "greedy"], games=20, seed=1, players=1)
    assert gamelab.plot_matchups(table).get_title().startswith("greedy averages")


def test_the_starting_edge_holds_the_exact_value():
    table = gamelab.starting_edge(gamelab.simulate(Pig(goal=20), ["best"] * 2, 2000, seed=1))
    assert holds(table.iloc[0], "win", 0.615558550)
    assert table["lead"][0] == pytest.approx(-table["lead"][1])
    assert "Whoever begins wins 6" in gamelab.plot_starting_edge(table).get_title()


def test_the_order_counts_from_whoever_began():
    run = gamelab.simulate(mensch.Rules(tokens=1), ["random"] * 3, 200, seed=1)
    began = run.games["win"][run.games["started"]].mean()
    assert gamelab.starting_edge(run)["win"][0] == pytest.approx(began)


def test_rules_are_compared_on_four_questions():
    rules = {"pig": Pig(goal=20), "noughts": TicTacToe(), "craps": Craps(), "alone": Reroll()}
    table = gamelab.compare_rules(rules, games=400, seed=1, weaker="random")
    assert holds(table.loc["pig"], "first", 0.615558550)
    assert holds(
        table.loc["pig"],
        "stronger",
        1 - gamelab.solve(Pig(goal=20)).evaluate("random")["value"].mean(),
    )
    assert table.loc["noughts", ["turns", "first", "choices"]].tolist() == pytest.approx(
        [9, 0.5, 8 / 9]
    )
    assert table["choices"]["craps"] == 0
    assert table.loc["alone", ["first", "stronger"]].isna().all()
    assert "9 under “noughts”" in gamelab.plot_rules(table).get_title().replace("\n", " ")


def test_a_game_too_large_to_solve_gets_the_learner_or_the_users_agent():
    rules = {"guessed": Pig(goal=10), "own": Pig(goal=10)}
    table = gamelab.compare_rules(rules, 3, 12, seed=1, agent={"own": hold_at(5)})
    assert table["agent"].str.partition("(")[0].tolist() == ["learner", "agent"]
    assert table["stronger"].notna().all()


def test_a_game_for_stakes_is_compared_by_leads_in_points():
    class Stakes(Pig):
        aim = "score"

    table = gamelab.compare_rules({"pig": Stakes(goal=10)}, 2, 200, seed=1, agent=hold_at(10))
    assert 1 < table["first_low"]["pig"] < table["first_high"]["pig"] < 10
    assert "lead of whoever" in "".join(
        panel.get_xlabel() for panel in gamelab.plot_rules(table).figure.axes
    )
    with pytest.raises(ValueError, match="one aim"):
        gamelab.compare_rules({"wins": Pig(goal=10), "points": Stakes(goal=10)}, 2, 2)
