"""Games as people write them down."""

import fractions
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino, read_game
from gamelab.core.errors import RulebookError
from tests.support.games import every_bundled_game, every_game, package, play_randomly
from tests.support.rulebooks import Hands, Kuhn, Pig

SAMPLES = Path(__file__).parents[2] / "samples" / "format1"


def assert_round_trip(game, rules=None):
    again = read_game(game.transcript(), rules)
    assert (again.history, again.names, again.rules) == (game.history, game.names, game.rules)
    assert (again.scores, again.to_move) == (game.scores, game.to_move)
    assert again.transcript() == game.transcript()


@every_game
def test_random_games_round_trip_finished_or_not(name):
    kind = package(name).Game
    for seed, moves in enumerate([0, 1, 7, 30, 10**9]):
        players = min(kind.engine.players[0] + seed % 3, kind.engine.players[-1])
        game = kind(players=players, seed=seed, first=seed % players)
        assert_round_trip(play_randomly(game, moves, seed))


@every_bundled_game
def test_a_games_plain_rulebook_round_trips_and_reads_the_compiled_games_text(name):
    kind = package(name).Rulebook
    assert_round_trip(play_randomly(gamelab.Game(kind(), players=2, seed=1), 25))
    compiled = play_randomly(package(name).Game(players=2, seed=1, first=0), 25)
    assert read_game(compiled.transcript(), kind).scores == compiled.scores


@every_bundled_game
def test_a_game_from_a_position_round_trips(name):
    assert_round_trip(gamelab.load(SAMPLES / f"{name}-position.json"))


@pytest.mark.parametrize(
    "rules",
    [
        crisscross.Rules(size=3, faces=12, placement="free"),
        crisscross.Rules(size=6, table={2: 1, 3: 2, 4: 3, 5: 4, 6: 50}),
        mensch.Rules.official(),
        patchwork.Rules(patches=[(1, 1, 0, "##"), (2, 1, 1, "#./##"), (0, 3, 0, "#")], track=60),
        perudo.Rules(dice=2, calza="off", palifico=False),
        pickomino.Rules(dice=5, tiles=range(10, 15)),
    ],
    ids=lambda rules: type(rules).__module__.split(".")[1],
)
def test_house_rules_round_trip_in_any_letter_case(rules):
    game = play_randomly(gamelab.Game(rules, seed=2), 20)
    assert_round_trip(game)
    assert read_game(game.transcript().upper()).history == game.history


class Odd(gamelab.Rulebook):
    """Moves and outcomes whose texts are of no use."""

    style: str = "Plain"
    tax: object = None
    THINGS = (
        1,
        "1",
        "a",
        "A",
        "",
        "x # y",
        "a, b",
        (1, 2),
        (1, (2,)),
        "rolls 4",
        "roll",
        "pass",
        "?",
    )

    def start(self, players):
        return 0

    def to_move(self, state):
        return None if state == 60 else [0, gamelab.CHANCE, 1, 1][state % 4]

    def moves(self, state):
        return self.THINGS

    def chances(self, state):
        return dict.fromkeys(self.THINGS, 1)

    def play(self, state, move):
        return state + 1

    roll = play

    def scores(self, state):
        return 0.5, 0.5


@pytest.mark.parametrize("rules", [Pig(goal=30), Kuhn(), Odd(style='"Odd" # one')], ids=str)
def test_any_rulebook_round_trips(rules):
    for seed in range(6):
        assert_round_trip(play_randomly(gamelab.Game(rules, seed=seed), seed=seed), type(rules))


def test_a_rulebooks_position_round_trips():
    for rules, state in ((Pig(), ((90, 95), 1, 3, False)), (Kuhn(), Hands((1, 3), ("pass",)))):
        game = gamelab.Game.from_position(state, rules=rules, players=2, seed=1)
        assert_round_trip(play_randomly(game), type(rules))
    with pytest.raises(ValueError, match=r"line 3: .* is no state of Pig"):
        read_game("game: Pig\nplayers: 2\nposition: state=\"open('x', 'w')\"", Pig)


def test_a_rule_without_a_text_needs_the_rules_themselves():
    game = gamelab.Game(Odd(tax=fractions.Fraction(1, 3)))
    assert_round_trip(game, game.rules)
    with pytest.raises(ValueError, match=r"rules=Odd\(tax=\.\.\.\)"):
        read_game(game.transcript(), Odd)


NAMES = st.text(min_size=1, max_size=6).filter(str.split) | st.sampled_from(
    ["rules", "Roll", "a: b", "A, B", "Red and Blue", "#1", "2", "Seat 1", "Zoë", "he has", "a…"]
)


@given(st.lists(NAMES, min_size=2, max_size=2, unique_by=lambda n: " ".join(n.casefold().split())))
def test_any_names_round_trip(names):
    game = play_randomly(gamelab.Game(Pig(goal=10), seed=1))
    game.names = names
    assert_round_trip(game, Pig)


def test_case_spacing_comments_and_short_forms_are_forgiven():
    typed = """Friday, at the club
        PICKOMINO   # the first game
        Players :  Red and Blue
        Rules: flip returned = yes

        1. blue rolls 1,6,4,4,4,w,w,1, KEEP worms;  11351 , 5. // lucky
        2. B: roll 4 4 2 5, 4, stop
        red: 1 2 3 4 5 5 5 w"""
    game = read_game(typed)
    assert game.names == ("Red", "Blue")
    assert game.rules.flip_returned
    assert (game.view().stacks, game.to_move) == (((), (28,)), 0)


@pytest.mark.parametrize("name", ["mensch", "pickomino"])
def test_forced_moves_may_be_left_out(name):
    game = play_randomly(package(name).Game(players=2, seed=3))
    earlier, lines = game.copy(), []
    for index, step in reversed(list(enumerate(game.history))):
        earlier._rewind(index)
        if len(earlier.legal_moves()) != 1:
            lines.append(str(step))
    assert len(lines) < len(game.history)
    assert read_game("\n".join([name, "players: 2", *lines[::-1]])).history == game.history


def test_which_waiting_token_enters_goes_without_saying():
    game = read_game("Mensch\nBlue: 6, 4\nRed: 2")
    assert game.view().tokens[0] == (4, -1, -1, -1)


def test_a_game_that_is_not_over_waits_for_its_dice():
    game = read_game("Red: rolls 4, rolls 3, hold\nBlue: roll", Pig)
    assert (game.names, game.scores, game.to_move) == (("Red", "Blue"), (7, 0), gamelab.CHANCE)


PICKOMINO = "Pickomino\nplayers: Red, Blue\nRed: rolls 1 1 2 2 3 3 w w"
PERUDO = "Perudo\nplayers: Red, Blue, Green\nrules: dice=2\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{PICKOMINO}\n\nRed: keep 5", "line 5: .*no 5.* Red is to move, and can play: keep 1, "),
        (f"{PICKOMINO}\nBlue: keep 1", "line 4: it is not the turn of Blue. Red is to move"),
        (f"{PICKOMINO}, keep 1, rolls 1 2", "line 3: 6 dice are due, but '1 2' has 2"),
        (f"{PICKOMINO}\nRde: keep 1", "line 4: the player must be one of 'Red', 'Blue'"),
        (f"{PICKOMINO}\nwinner: Red", "line 4: a winner is named, but the game is not over"),
        (f"{PICKOMINO}, keep 1, rolls ?", "line 3: no roll of Pickomino is hidden"),
        (f"{PICKOMINO}\nrules: dice=4", "line 3: the heading must come first"),
        ("Perudo\nRed: 2x4\nBlue: dudo\nrules: dice=2", "line 2: the heading must come first"),
        ("Perudo\nRed: 2x4\nrules: dice=2\nBlue: 3x4\nRed: 4x4", "line 2: the heading must come"),
        (f"{PERUDO}R: 2x4\nfirst: Red", "line 4: the heading must come first"),
        (f"{PERUDO}Red rolls 2 4\nfirst: Red", "line 4: the heading must come first"),
        (f"{PERUDO}position: counts=many", "^line 4: counts must be"),
        (f"{PICKOMINO}, 1, 1 1 1 1 1 2, keep 3", "line 3: .*can play: keep 2"),
        (f"{PICKOMINO}, 1, 1 2 2 2 2 3, 2, 3 1, 3", "line 3: '3' could be a move or the next roll"),
        (f"{PERUDO}Red: 2x4\nBlue: 1x4", "line 5: 1x4 is not a legal bid.*can play: dudo"),
        (f"{PERUDO}Red: 3 4", "line 4: '3 4' could be dice or a move"),
        (f"{PERUDO}Red: rolls 2 3, 6x4\nBlue: dudo\nBlue: 1x2", "line 6: it is not the turn"),
        (f"{PERUDO}Red: rolls 2 3, 6x4\nBlue: dudo\nRed: shows 4 4", "line 6: these are not"),
        ("Perudo\nrules: dise=2", "line 2: .*did you mean 'dice'"),
        ("Perudo\nrules: dice=9", "line 2: dice must be"),
        ("Perudo\nplayers: Red", "line 2: players must be"),
        ("Pickomino\nRed: rolls 11223344", "list everyone"),
        ("game: Pig\nplayers: 2", "line 1: 'Pig' is none of .* pass its class"),
        ("Red: 2x4\nBlue: dudo", "the first line must name the game"),
        ('{\n"format": "gamelab game"}', "gamelab.load"),
    ],
)
def test_an_impossible_line_gets_its_number_and_what_was_legal(text, message):
    with pytest.raises(ValueError, match=message):
        read_game(text)


def test_titles_in_the_heading_are_passed_over():
    game = read_game("Red wins again\nPerudo\nDate: Friday\nplayers: Red, Blue\nRed: 2x4")
    assert game.view().bid == (2, 4)
    assert read_game("Winner: B\nplayers: A, B\nA: bet\nB: bet\nwinner: B", Kuhn).winners == (1,)


def test_a_rulebooks_own_fault_is_not_blamed_on_the_file():
    class Broken(Pig):
        def roll(self, state, outcome):
            raise KeyError(outcome)

    Path("g.txt").write_text("players: Red, Blue\nRed: rolls 4", encoding="utf-8")
    with pytest.raises(RulebookError):
        read_game("g.txt", Broken)


def test_rules_that_are_given_must_be_those_of_the_transcript():
    with pytest.raises(ValueError, match="line 1: this is a game of Perudo, not of Pig"):
        read_game(PERUDO, Pig)
    with pytest.raises(ValueError, match="line 3: the game was played with dice=2"):
        read_game(PERUDO, perudo.Rules())


def test_a_file_is_read_and_named_in_messages():
    Path("g.txt").write_text(f"{PICKOMINO}, keep 5", encoding="utf-16", newline="\r\n")
    with pytest.raises(ValueError, match=r"g\.txt, line 3"):
        read_game("g.txt")
    with pytest.raises(FileNotFoundError):
        read_game("missing.txt")


def public(game):
    return [(seat, move, dice and len(dice)) for seat, move, dice in game.history], game.scores


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("hidden", ["all", "the others'"])
def test_hands_that_were_never_shown_fit_what_followed_and_stay_unknown(seed, hidden):
    game = gamelab.simulate(perudo.Rules(), ["random"] * (2 + seed), 1, seed).replay(0)
    rolls = [i for i, step in enumerate(game.history) if step.dice]
    game._unknown = {i: () for i in rolls if hidden == "all" or game.history[i].seat}
    text = game.transcript()
    assert len(re.findall(r"rolls \?", text)) == len(game.unknown)
    read = read_game(text)
    assert public(read) == public(game)
    assert read.history != game.history
    for kept in (read, read.copy(), gamelab.load(read.save("game.json"))):
        assert (kept.unknown, kept.transcript()) == (game.unknown, text)


def test_a_late_typo_is_refused_without_trying_all_dice_for_each_unknown_round(monkeypatch):
    game = gamelab.simulate(perudo.Rules(), ["idm"] * 3, 1, 0).replay(0)
    game._unknown = {i: () for i, step in enumerate(game.history) if step.dice}
    lines = game.transcript().splitlines()
    lines[-2] += "x"
    note, steps = perudo.Game._take, []
    monkeypatch.setattr(perudo.Game, "_take", lambda *given: steps.append(note(*given)))
    with pytest.raises(ValueError, match=f"line {len(lines) - 1}: "):
        read_game("\n".join(lines))
    assert len(steps) < 10_000


def test_hands_may_be_left_out_come_in_any_order_be_partly_known_or_be_shown_later():
    game = read_game(
        f"{PERUDO}Green: rolls 4 ?\nRed: has 2, 3\nRed: 2x4\nBlue: dudo\nBlue shows 4 6\nBlue: 1x5"
    )
    assert [step.dice[0] for step in game.history[:3]] == [2, 4, 4]
    assert game.view().dice == (2, 1, 2)
    assert game.unknown == (2, 6, 7, 8)
    assert "Green: rolls 4 ?\n" in game.transcript()
    while game.history:
        game.undo()
    assert game.unknown == ()


def test_a_result_that_unknown_hands_leave_open_is_said_to_be():
    with pytest.warns(UserWarning, match="leave open how this game stands"):
        read_game(f"{PERUDO}Red: 2x4\nBlue: dudo")


def test_a_rulebooks_unknown_deal_fits_the_winner():
    for winner in (0, 1):
        game = read_game(f"A: bet\nB: bet\nwinner: {'AB'[winner]}", Kuhn)
        assert (game.winners, game.unknown) == ((winner,), (0,))


def test_a_post_mortem_gives_an_unknown_hand_no_luck_and_does_not_judge_its_moves():
    game = read_game("Perudo\nRed: rolls 2 2 3 3 5, 1x4\nBlue: 15x6\nGreen: dudo\nBlue: 1x2")
    report = gamelab.analyse(game)
    steps = report.steps
    assert not steps.loc[list(game.unknown), ["luck_0", "luck_1", "luck_2"]].to_numpy().any()
    assert steps["dice"][1] == ("?",) * 5
    assert set(steps.loc[steps["grade"] != "", "seat"]) == {0}
    parts = report.players[["start", "luck", "own", "others", "unexplained"]].sum(axis=1)
    assert np.allclose(parts, report.players["result"])
    assert "never shown" in report.basis


@every_bundled_game
def test_each_game_has_a_whole_sample(name):
    game = gamelab.sample_game(name)
    assert game.finished
    assert game.engine.name == name


@given(st.data())
def test_any_damage_gives_a_game_or_a_value_error(data):
    game = play_randomly(
        package(data.draw(st.sampled_from(["pickomino", "mensch"]))).Game(seed=1), 6
    )
    words = re.findall(r"\w+|\W", game.transcript())
    stray = st.sampled_from(
        [*'\n:,;"([?#= 07', "", "rolls", "rules:", "first:", "position:", "shows"]
    )
    for _ in range(3):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(stray)
    try:
        read_game("".join(words))
    except ValueError as error:
        message = str(error)
    else:
        message = "line"
    assert "line" in message
