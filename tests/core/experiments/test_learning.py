"""`train`, and the learner behind "best"."""

import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import gamelab
from gamelab import crisscross, mensch, perudo, pickomino
from gamelab.core.experiments import learning
from gamelab.core.model.agents import resolve, resolve_best
from gamelab.core.model.referee import Referee
from gamelab.core.model.rules import engine_of
from gamelab.core.progress import reporter
from tests.support.house_rules import BackwardHits, BothDiagonals, FreeReroll, NoWilds
from tests.support.large_games import Negated, Race, Yahtzee
from tests.support.rulebooks import Craps, Digits, Pig, Reroll, TicTacToe, hold_at


def best_for(rules, players):
    return resolve_best(resolve(engine_of(rules), "best"), rules, players)


@pytest.fixture(scope="module")
def racer():
    return gamelab.train(Race(length=12), players=2, games=400, seed=1)


def test_it_learns_a_race_nearly_perfectly(racer):
    solution = gamelab.solve(Race(length=12), 2)
    assert solution.evaluate("random")["cost"].mean() > 0.1
    assert solution.evaluate(racer.looking_ahead(0))["cost"].mean() < 0.02


def test_its_curve_rises_from_its_untrained_self():
    curve = gamelab.train(Pig(goal=30), players=2, games=300, seed=1).curve
    assert list(curve) == ["games", "win", "win_low", "win_high", "test_games"]
    assert curve["games"].tolist() == [0, 300]
    assert curve["win_low"].iloc[-1] > 0.5 > curve["win_low"].iloc[0]


def test_the_curve_of_a_game_without_chance_rests_on_different_games():
    first = gamelab.train(TicTacToe(), games=300, seed=1)._weights
    agent = learning.LearnedAgent._of(first, nodes=0)
    learner = learning.Learner(Referee(TicTacToe(), 2), 1, prior=False)
    assert len(set(learning._results(learner, agent, agent, 40)[:, 0])) == 3


def test_it_saves_and_loads_with_its_curve(racer):
    again = gamelab.load(racer.save("race.weights"), rules=Race)
    assert (again, again.rules, again.games, again.seed) == (racer, Race(length=12), 400, 1)
    assert again.curve.equals(racer.curve)
    with pytest.raises(ValueError, match="rules=Race"):
        gamelab.load("race.weights")
    with pytest.raises(ValueError, match="not of Pig"):
        gamelab.load("race.weights", rules=Pig)
    with pytest.raises(ValueError, match=r"gamelab\.load"):
        mensch.load_agent("race.weights")
    Path("cut.weights").write_bytes(Path("race.weights").read_bytes()[:5000])
    with pytest.raises(ValueError, match="truncated or damaged"):
        gamelab.load("cut.weights", rules=Race)


def test_it_warns_under_other_rules_and_refuses_another_table(racer):
    with pytest.warns(gamelab.TuningWarning, match=r"trained for Race\(length=12\)"):
        gamelab.simulate(Race(length=9), [racer, "random"], 1, seed=1)
    with pytest.raises(ValueError, match="players=2, and not for 3"):
        gamelab.simulate(Race(length=12), [racer] * 3, 1, seed=1)


@pytest.mark.slow
def test_one_seed_gives_one_agent_in_any_process():
    code = (
        "import gamelab; from tests.support.large_games import Yahtzee\n"
        "print(gamelab.train(Yahtzee(), games=3, seed=1))"
    )
    root = Path(__file__).parents[3]
    names = {
        subprocess.check_output(
            [sys.executable, "-c", f"import os; os.environ['OMP_NUM_THREADS'] = '{cores}'\n{code}"],
            cwd=root,
        )
        for cores in (1, 2)
    }
    assert len(names) == 1


def test_an_interrupt_keeps_what_was_learned():
    def interrupt(what, done, total):
        if done == total // 2:
            raise KeyboardInterrupt

    token = reporter.set(interrupt)
    try:
        agent = gamelab.train(Race(length=12), players=2, games=100, seed=1)
    finally:
        reporter.reset(token)
    assert agent.games == 50
    assert gamelab.simulate(Race(length=12), [agent, "random"], 2, seed=1).games["finished"].all()


def test_a_rulebooks_features_are_inputs_and_are_checked():
    class Led(Race):
        def features(self, state):
            return [state[0][0] - state[0][1]]

    class Worded(Race):
        def features(self, state):
            return ["ahead"]

    class Named(Race):
        features: int = 3

    assert "features.0=2.0" in gamelab.train(Led(), games=1, seed=1)._weights.notes["names"]
    assert gamelab.train(Named(), games=1, seed=1).rules.features == 3
    with pytest.raises(gamelab.RulebookError, match=r"Worded\.features must give finite numbers"):
        gamelab.train(Worded(), games=1)


@pytest.mark.parametrize(("rules", "players"), [(Pig(goal=10), 8), (Craps(), 3), (Digits(), 2)])
def test_any_table_can_be_learned(rules, players):
    agent = gamelab.train(rules, players=players, games=5, seed=1)
    assert gamelab.simulate(rules, [agent] * players, 2, seed=1).games["win"].sum() > 1.99


def test_scores_need_to_work_only_at_the_end():
    class Late(Race):
        def scores(self, state):
            (winner,) = [seat for seat, square in enumerate(state[0]) if square >= self.length]
            return [seat == winner for seat in range(len(state[0]))]

    assert gamelab.simulate(Late(length=8), ["best"] * 3, 2, seed=1).games["win"].sum() == 2
    assert not gamelab.simulate(Late(), ["random"] * 2, 1, move_limit=3).games["finished"].any()


def test_a_games_own_rules_go_to_its_own_trainer():
    rules = crisscross.Rules(size=3)
    assert gamelab.train(rules, games=50, seed=1) == crisscross.train(rules, games=50, seed=1)


def test_best_is_the_solution_the_games_own_agent_or_else_the_learner():
    class Drawn(mensch.Rulebook):
        tokens = 3

        def draw(self, state):
            return ""

    assert best_for(Pig(goal=10), 2).name != "learner"
    assert best_for(Drawn(), 2).name == best_for(pickomino.Rulebook(), 2).name == "master"
    assert best_for(Pig(goal=10), 3).name == best_for(FreeReroll(), 2).name == "learner"


def test_best_is_kept_on_disk_until_the_rules_are_edited(monkeypatch):
    def book(bonus):
        class Edited(Pig):
            def scores(self, state):
                return [points + bonus for points in state[0]]

        return Edited(goal=10)

    first = learning.learned(book(0), 3)
    monkeypatch.setattr(learning, "_learn", lambda *_, **__: pytest.fail("it trained again"))
    assert learning.learned(book(0), 3) == first
    with pytest.raises(pytest.fail.Exception):
        learning.learned(book(1), 3)


def test_a_saved_run_holds_the_weights_of_best(monkeypatch):
    run = gamelab.simulate(Pig(goal=10), ["best", "random", "random"], 4, seed=1)
    run.save("run.parquet")
    gamelab.load("run.parquet").save("copy.parquet")  # without the rulebook's code
    monkeypatch.setattr(learning, "learned", lambda *_: pytest.fail("it asked for best"))
    assert gamelab.load("copy.parquet", rules=Pig).replay(3).history == run.replay(3).history


def test_a_checkpoint_goes_on_with_the_best_that_began_it(monkeypatch):
    arguments = Pig(goal=10), ["best", "random", "random"]
    whole = gamelab.simulate(*arguments, 6, seed=1)
    gamelab.simulate(*arguments, 3, seed=1, checkpoint="run")
    other = gamelab.train(Pig(goal=10), players=3, games=2, seed=5)
    monkeypatch.setattr(learning, "learned", lambda *_: other._weights)
    assert gamelab.simulate(*arguments, 6, seed=1, checkpoint="run").games.equals(whole.games)


@pytest.mark.slow
def test_workers_get_best_and_its_judge_ready_made():
    rules, agents = Pig(goal=10), ["best", "random", "random"]
    here, spread = (gamelab.simulate(rules, agents, 16, 1, jobs, luck=True) for jobs in (1, 2))
    assert spread.games.equals(here.games)  # a worker's own training would have full budgets
    assert here.games["luck"].any()


@pytest.mark.slow
def test_best_plays_the_negated_criss_cross_by_its_rules():
    assert gamelab.simulate(Negated(), ["best"], 8, seed=1).summary()["score"][0] > 35


@pytest.mark.slow
def test_a_sure_dudo_under_no_wilds_is_the_hint_and_no_fault():
    rules = NoWilds()
    dealt = gamelab.Game(rules, 2, dice="manual")
    dealt.roll("2 3 4 5 6")
    dealt.roll("1 1 1 1 1")
    dealt.play(perudo.Bid(6, 2))
    hint = dealt.hint()
    assert str(hint["move"][hint["value"].idxmax()]) == "dudo"
    dealt.play("dudo")
    assert gamelab.analyse(dealt).steps.query("seat == 1 and dice.isna()")["cost"].tolist() == [0]


def test_a_learner_that_loses_its_trial_plays_as_the_usual_agent(monkeypatch):
    lost = gamelab.Interval(-1, -2, -0.5)
    monkeypatch.setattr(learning, "_lead", lambda *_: lost)
    rules = BothDiagonals()
    agent = gamelab.train(rules, players=1, games=1, seed=1)
    with pytest.warns(gamelab.TuningWarning):
        found = gamelab.compare(rules, agent, "expert", 2, seed=1, opponents=[])
    assert found.difference == 0


def test_only_tuned_agents_warn_and_only_under_overridden_rules():
    for name in ("expert", "master"):
        with pytest.warns(gamelab.TuningWarning, match="does not know the rules of BackwardHits"):
            gamelab.simulate(BackwardHits(), [name, "random"], 1, seed=1, move_limit=20)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        gamelab.simulate(BackwardHits(), ["ad-eager", "random"], 1, seed=1, move_limit=20)
        gamelab.simulate(mensch.Rulebook(), ["master", "expert"], 1, seed=1, move_limit=20)


def test_a_lone_player_learns_for_points():
    agent = gamelab.train(Yahtzee(), games=20, seed=1)
    assert list(agent.curve)[1] == "score"
    assert gamelab.Game(Yahtzee(), seed=1).hint(agent).attrs["unit"] == "expected score"


def test_skill_is_measured_against_the_same_agent_erring():
    designs = {"luck": mensch.Rules(tokens=1), "skill": crisscross.Rules()}
    stronger = gamelab.compare_rules(designs, players=2, games=100, seed=1)["stronger"]
    assert 0.38 < stronger["luck"] < 0.62
    assert 0.7 < stronger["skill"] < 1


def test_a_house_rule_may_lead_where_the_usual_agent_cannot_play():
    class Helped(pickomino.Rulebook):
        def dice_left(self, state):
            return super().dice_left(state) + any(state.stacks)

    rules = Helped(tiles=range(21, 25))
    agent = gamelab.train(rules, players=2, games=1, seed=1)
    leaning = learning.LearnedAgent._of(agent._weights.noting(margin=None), nodes=0)
    assert gamelab.simulate(rules, [leaning] * 2, 1, seed=1).games["finished"].all()
    table = gamelab.compare_rules({"helped": rules}, 2, 2, seed=1, agent=leaning, weaker="random")
    assert "usual agent" in table["caveat"]["helped"]


def test_a_loaded_run_keeps_its_best_beside_agents_that_are_passed_again(monkeypatch):
    agents = ["best", hold_at(5), hold_at(5)]
    run = gamelab.simulate(Pig(goal=10), agents, 2, seed=1)
    loaded = gamelab.load(run.save("run.parquet"), rules=Pig)
    monkeypatch.setattr(learning, "learned", lambda *_: pytest.fail("it asked for best"))
    assert loaded.replay(1, agents=agents).history == run.replay(1).history


def test_a_grade_does_not_depend_on_what_all_scores_start_from():
    def grade(bank):
        class Banked(Reroll):
            def scores(self, state):
                return [bank + state[1]]

        game = gamelab.Game(Banked(), dice="manual")
        game.roll(1)
        game.play("keep")
        return gamelab.analyse(game).steps["grade"].iloc[-1]

    assert grade(0) == grade(1000) == "blunder"


def test_an_agent_for_a_games_rulebook_says_which_rules_it_plays():
    agent = gamelab.train(pickomino.Rulebook(tiles=range(21, 23)), games=1, seed=1)
    with pytest.raises(ValueError, match=r"plays pickomino.Rulebook\(\), not pickomino.Rules"):
        gamelab.simulate(pickomino.Rules(), [agent, "random"])
