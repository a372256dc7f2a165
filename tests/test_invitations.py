"""The notebooks that belong to no one game stay true when a reader takes up their invitations."""

import re
from pathlib import Path

import nbformat
import pytest

import gamelab
from gamelab import mensch
from gamelab.ui.pages import notebooks
from tests.support.explorers import drive
from tests.support.large_games import LOWER, POINTS, UPPER
from tests.support.notebooks import reader
from tests.support.tables import targets_on, words_on

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("general-notebooks")]


def cells(name):
    (path,) = notebooks.find([name])
    return nbformat.read(path, 4).cells


def prose(name):
    return "\n".join(cell.source for cell in cells(name) if cell.cell_type == "markdown")


def committed_words(name):
    """What a notebook said when it last ran at full size."""
    outputs = [output for cell in cells(name) for output in cell.get("outputs", [])]
    return " ".join(" ".join(o.get("data", {}).get("text/markdown", "") for o in outputs).split())


def invited(name, code):
    """Some code, which the notebook's prose must suggest in these very words."""
    assert f"`{code}`" in prose(name)
    return code


@pytest.mark.parametrize("name", ["11", "12", "14"])
def test_a_page_of_the_manual_is_named_by_its_heading(name):
    docs = Path(__file__).parents[1] / "docs"
    headings = {page.read_text("utf-8").splitlines()[0] for page in docs.glob("*.md")}
    last = prose(name).split("\n\n")[-1]
    named = {f"# {title}" for title in re.findall("“(.*?)”", last)}
    assert named
    assert named <= headings


class TestStartHere:
    @pytest.fixture
    def outcome(self):
        return reader("00", ("games=100_000", "games=2000, jobs=1")).read()

    def test_another_roll_can_be_typed(self, outcome):
        outcome["explorer"].set(roll="w w w w w 1 2 3")
        assert "worm" in outcome["explorer"].figure.axes[0].get_title()

    def test_the_intervals_of_a_hundred_games_all_overlap(self, outcome):
        summary = outcome["few"].summary()
        assert summary["win_low"].max() < summary["win_high"].min()

    def test_the_reader_is_blue_and_has_a_token_to_click(self, outcome):
        table = outcome["table"]
        assert table.game.to_move == 0
        assert table.game.view().colours[0] == "blue"
        assert targets_on(table)


class TestYourOwnAgent:
    JUDGED = "more pairs would settle"

    @pytest.fixture
    def notebook(self):
        return reader(
            "11",
            ("games=3000", "games=60, jobs=1"),
            ("view.unsafe}, games=60", "view.unsafe}, games=8"),
            ("games=1500", "games=300, jobs=1"),
            ("games=600", "games=10, jobs=1"),
            ("games=2000", "games=60, jobs=1"),
            ("games=100,", "games=5, jobs=1,"),
            ("games=200,", "games=10, jobs=1,"),
            ("tries=200", "tries=2"),
        )

    def test_an_unedited_agent_ties_with_its_first_version(self, notebook):
        words = notebook.read(until=self.JUDGED).words
        assert "`careful` won exactly the same games as the first version: +0.0%" in words
        assert "`advised` cannot be told from the first version" in words

    def test_the_verdict_is_on_the_agent_that_was_edited(self, notebook):
        outcome = notebook.edit("bonus=20", invited("11", "bonus=-20"))
        assert "`careful` is **worse** than the first version: -" in outcome.words
        assert re.search(
            r"careful wins [\d.]+ games in 100 fewer than first_version", outcome.words
        )
        assert "The resumed run equals the unbroken one" in outcome.words

    def test_an_edit_of_advised_leaves_the_verdict_on_careful(self, notebook):
        words = notebook.edit("chooser(view, moves, rng)", "moves[-1]", until=self.JUDGED).words
        assert "`advised` is **worse**" in words
        assert "`careful` won exactly the same games" in words

    def test_an_improvement_is_called_one(self, notebook):
        weak = "def first_version(view, moves, rng):\n    return moves[-1]\n\n\ndef unused("
        words = notebook.edit("def first_version(", weak, until=self.JUDGED).words
        assert "`careful` is **better**" in words

    def test_a_new_habit_is_counted(self, notebook):
        habit = invited("11", '"enters a token": move.source < 0')
        outcome = notebook.edit('"hits": move.hits', f'"hits": move.hits, {habit}', until="overlap")
        moves = outcome["played"].query("player == 0")["move"]
        entered = sum(move.source < 0 for move in moves) / len(moves)
        assert outcome["ours"]["share"]["enters a token"] == pytest.approx(entered)

    def test_another_rule_can_be_swept(self, notebook):
        rule = invited("11", '"tokens": [2, 4]')
        outcome = notebook.edit('"home": ["bounce", "stay"]', rule, until="flattered")
        assert "tokens = " in outcome.words
        assert f"`bonus={outcome['wins'].idxmax()}` does best" in outcome.words

    def test_the_review_is_of_the_game_that_the_viewer_has_open(self, notebook):
        before = notebook.read(until="costliest")
        before["viewer"].controls["game"].value = 40
        after = notebook.edit("costliest", "costliest", until="costliest")
        assert after["number"] != before["number"]
        history = before["viewer"].game.history
        assert len(after["costliest"])
        for row in after["costliest"].itertuples():
            assert history[row.step].move == row.move
            assert row.seat not in before["viewer"].game.winners

    def test_the_proof_can_be_written_twice_to_a_new_folder(self, notebook):
        for _ in range(2):
            own = invited("11", 'Path("proof")')
            outcome = notebook.edit("Path(tempfile.mkdtemp())", own, until="now holds")
        assert len(list(Path("proof").iterdir())) == 4
        assert "`figure-1.pdf`" in outcome.words


class TestYourOwnGame:
    QUICK = ("games=5000", "games=200"), ("games=2000", "games=200"), ("games=600", "games=2")

    @pytest.fixture
    def to_fifty(self):
        return reader("12", ("goal: int = 100", invited("12", "goal: int = 50")), *self.QUICK)

    def test_the_usual_game_has_its_published_solution(self):
        words = committed_words("12")
        assert "wins 53.06% of the games. That agrees" in words
        assert "At the start, you should hold at 21" in words
        assert "Pig to 100 depends on both scores. Holding at 20 comes close" in words

    def test_prose_and_table_follow_another_goal(self, to_fifty):
        outcome = to_fifty.read()
        assert "differs from the 53.06%" in outcome.words
        assert "With 25 in the bank against nothing" in outcome.words
        assert "and at goal 50" in outcome.words
        assert "Perfect Pig to 50" in outcome.words
        assert outcome["table"].game.rules == outcome["solution"].rules
        assert "Goal: 50" in words_on(outcome["table"])

    def test_the_slider_offers_only_totals_that_can_be_banked(self, to_fifty):
        (explorer,) = to_fifty.read().explorers
        drive(explorer)
        assert [total for _, total in explorer.controls["their_points"].options][:3] == [0, 2, 3]

    def test_holding_at_twenty_is_not_close_where_a_two_loses_too(self):
        harsher = (
            ("goal: int = 100", "goal: int = 40"),
            ("die == 1", invited("12", "die in (1, 2)")),
        )
        notebook = reader("12", *harsher, *self.QUICK)
        assert "Holding at 20 falls well short" in notebook.read().words
        words = notebook.edit("limit = 20", "limit = 9").words
        assert "Holding at 9 comes close" in words
        assert "at 20" not in words

    def test_a_game_too_short_to_hold_in_says_so(self):
        words = reader("12", ("goal: int = 100", "goal: int = 10"), *self.QUICK).read().words
        assert "you should never hold at all" in words
        assert "does not depend on both scores" in words
        assert "gamble" not in words

    def test_yahtzee_has_the_benchmarks_rules_and_trains_on(self, to_fifty):
        longer = to_fifty.edit(
            "games=2, seed=1, progress", invited("12", "games=None") + ", progress"
        )
        assert longer["learner"].games > 2
        assert f"{longer['learner'].games} games take it from" in longer.words
        for dice in gamelab.Dice(5):
            assert list(longer["points_of"](dice).values()) == [
                POINTS[b, dice] for b in UPPER + LOWER
            ]

    def test_the_bluffing_game_follows_the_size_of_a_bet(self):
        assert "0.0556 chips to the first player, which is the −1/18" in committed_words("12")
        smaller = "bet: float = 1", invited("12", "bet: float = 0.5")
        words = (
            reader("12", ("goal: int = 100", "goal: int = 10"), smaller, *self.QUICK).read().words
        )
        assert "Kuhn found" not in words
        assert "bluffs 20% of the time" in words  # a bet of b into a pot of 2: b / (2 + b)


class TestDesigningMensch:
    @pytest.fixture
    def notebook(self):
        smaller = ("games=150", "games=2, jobs=1"), ("players=6, games=2", "games=1")
        return reader("13", *smaller, ("games=60", "games=2, jobs=1"), ("games=5,", "games=1,"))

    def test_the_strong_players_study_can_be_run_again(self, notebook):
        outcome = notebook.edit("study_again = False", "study_again = True", until="same order as")
        strong, stored = outcome["strong"], gamelab.mensch.shipped("designs")
        assert ["rules", *strong] == list(stored)
        assert strong["games"].tolist() == [2] * 4
        assert strong["agent"].str.startswith("learner").tolist() == [False, True, True, True]

    def test_a_variant_of_ones_own_joins_the_study(self, notebook):
        own = invited("13", '"three tokens": (ForSix.official().replace(tokens=3), 6)')
        outcome = notebook.edit('"the box": (', f'{own}, "the box": (')
        study = outcome["study"]
        assert study.loc["three tokens", "players"] == 6
        assert "three tokens" in outcome.tables[0].index
        times = study.loc["for six", "turns"] / study.loc["the box", "turns"]
        assert f"Six players need {times:.1f} times as long as four" in outcome.words
        assert "raise `games`" in outcome.words
        assert "wins 53.2% of the games, against 55.2% without" in outcome.words
        assert outcome["table"].game.names[0] in ("Blue", "You")

    def test_more_games_end_the_call_for_more(self, notebook):
        study = "compare_rules(rule_sets, seats, games=2, jobs=1, seed=1, agent=careful)"
        quick = "dict.fromkeys(rule_sets, mensch.Rules(tokens=2))"  # compiled, and so is the agent
        larger = f"compare_rules({quick}, 2, games=3000, jobs=1, seed=1, agent='ad-eager')"
        words = notebook.edit(study, larger, until="**Length.**").words
        assert "is good to ±2%." in words
        assert "gross" not in words


def typed_openings():
    """The texts in notebook 14's table of notations."""
    rows = [re.findall("`(.*?)`", row) for row in prose("14").splitlines() if row.startswith("| `")]
    return {game: "\n".join([game, "players: Ada, Ben", *lines]) for game, *lines in rows}


OWN_GAMES = typed_openings() | {
    "not begun": "Pickomino\nplayers: Ada, Ben",
    "in mid-turn": "pickomino\nplayers: ada, ben, cy\nada: 1 1 2 2 3 3 w w",
    "alone": "Criss Cross\nplayers: Ada\nAda: rolls 1\nroll 4 4\nAda: a4 a5",
    "finished": "Perudo\nrules: dice=1\nAda: rolls 2\nBen: rolls 3\nAda: 1x6\nBen: dudo",
}


class TestLuckOrMe:
    @pytest.fixture
    def notebook(self):
        return reader(
            "14", ("games=400", "games=60, jobs=1"), ("games=10_000", "games=200, jobs=1")
        )

    def type_in(self, notebook, text, until=None):
        (old,) = re.findall('text = """.*?"""', "".join(notebook.cells), re.DOTALL)
        return notebook.edit(old, f"text = {text!r}", until)

    def test_the_luck_of_a_roll_is_that_of_a_post_mortem(self, notebook):
        outcome = notebook.read(until="cross_check")
        assert "The luckiest roll is a 4" in outcome.words
        assert "agree on all 6 numbers" in outcome.words
        four = mensch.Game.from_position(outcome["tokens"], die=4)
        assert any(move.hits for move in four.legal_moves())
        assert "differ" in notebook.edit(".mean()", ".median()", until="cross_check").words

    def test_the_sample_shows_whole_turns_that_can_be_typed_in(self, notebook):
        (shown,) = [c.outputs[0].text for c in cells("14") if c.source.startswith("sample =")]
        history = gamelab.read_game(shown).history
        assert shown.count(", stop\n") == 6
        assert history == gamelab.sample_game("pickomino").history[: len(history)]

    def test_the_table_has_the_notation_of_each_other_game(self):
        assert set(typed_openings()) == {"Criss Cross", "Mensch", "Patchwork", "Perudo"}

    @pytest.mark.parametrize("name", OWN_GAMES)
    def test_a_game_of_ones_own_gets_its_report(self, notebook, name):
        outcome = self.type_in(notebook, OWN_GAMES[name], until="own_report")
        page = outcome["own_report"]._repr_html_().lower()
        assert "ada began with" in page
        assert ("and lost" in page) == (name == "finished")
        assert not re.search(r"\bnan\b", re.sub('src="[^"]*"', "", page))

    def test_later_cells_do_not_depend_on_the_typed_game(self, notebook):
        said = self.type_in(notebook, OWN_GAMES["alone"]).said
        assert "is the luckiest" in said[-1]
        assert said == notebook.read().said[-len(said) :]

    def test_better_players_leave_more_to_luck(self, notebook):
        usual = notebook.read()["shares"]["share"]["Mensch"]
        outcome = notebook.edit('"ad-hedge"', invited("14", '"expert"'))
        assert outcome["shares"]["share"]["Mensch"] > usual
        assert f"{outcome['shares']['share'].idxmax()} is the luckiest" in outcome.words

    def test_only_patchwork_has_no_luck(self, notebook):
        shares = notebook.read()["shares"]["share"]
        assert shares["Patchwork"] == 0 < shares.drop("Patchwork").min()
        known = {"Pickomino": 0.9, "Mensch": 0.8, "Criss Cross": 0.6, "Perudo": 0.14}
        assert shares.drop("Patchwork").to_dict() == pytest.approx(known, abs=0.15)
