import numpy as np
import pytest

import gamelab
from gamelab import perudo
from gamelab.core.model.agents import prepared
from gamelab.core.model.game import whole_state
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import stream
from gamelab.core.native.kernels import Choice
from gamelab.perudo import Bid, Call, Game, Rules


def choice(name, game, seed=1, **parameters):
    agent = perudo.agent(name, **parameters)
    return agent(game.view(), game.legal_moves(), np.random.default_rng(seed))


def facing(hand, others, *bids, **options):
    """Seat 1 holds `hand` in a duel, and is to move."""
    opener = 1 - len(bids) % 2
    return Game.from_position([others, len(hand)], [None, hand], bids, opener, seed=1, **options)


def test_naive_calls_dudo_just_when_the_bid_is_more_likely_false():
    assert choice("naive", facing("23", 2, "1x4")) != Call("dudo")  # true in 5 of 9
    assert choice("naive", facing("23", 1, "1x4")) == Call("dudo")  # true in 1 of 3


@pytest.mark.parametrize("name", ["naive", "idm"])
def test_the_safest_raise_breaks_ties_by_quantity_and_then_face(name):
    assert choice(name, facing("33556", 5, "1x2")) == Bid(1, 3)
    assert choice(name, facing("22556", 5, "1x2")) == Bid(1, 5)
    assert choice(name, facing("12556", 5, "2x2")) == Bid(1, 1)


@pytest.mark.parametrize("name", ["naive", "idm"])
def test_they_pass_out_of_turn_and_call_when_no_raise_is_left(name):
    asked = Game.from_position([1, 1, 2], [None, None, "44"], "2x4", to_move=2)
    assert choice(name, asked) == Call("pass")
    cornered = facing("11", 1, "1x2", "3 pacos", rules=Rules(calza="off"))
    assert cornered.legal_moves() == [Call("dudo")] == [choice(name, cornered)]


def test_idm_calls_calza_when_that_beats_its_present_value():
    game = Game.from_position([1, 4], [None, "4423"], "2x4")
    assert (choice("idm", game), choice("naive", game)) == (Call("calza"), Bid(3, 4))


@pytest.mark.parametrize(
    ("counts", "palifico", "quantity", "faces"),
    [([5, 5, 5], False, 3, 5), ([2, 1], False, 1, 5), ([1, 5, 5, 4], True, 2, 6)],
)
def test_idm_opens_on_a_share_of_the_dice_and_any_face(counts, palifico, quantity, faces):
    game = Game.from_position(counts, palifico=palifico, seed=1)
    openings = {choice("idm", game, seed) for seed in range(60)}
    assert openings == {Bid(quantity, 6 - step) for step in range(faces)}
    assert choice("idm", game, opening="safest") == choice("naive", game)


@pytest.mark.parametrize("name", ["random", "naive", "idm", "expert"])
def test_changing_the_hidden_dice_changes_no_view_and_no_choice(name):
    """A simulation hands its compiled agents the whole state, so that is what they get here."""
    rules, engine, rng = Rules(), Game.engine, np.random.default_rng(1)
    game, ready = Game(players=3, seed=2), prepared(perudo.agent(name), rules, 3)
    while not game.over:
        view, results = game.view(), []
        codes = np.array(game._options()[0])
        for twin in (game, view.sample(rng), view.sample(rng)):
            assert twin.view()._seen == view._seen
            state, values = whole_state(twin), np.zeros(len(codes))
            offer = Choice(codes, values, ready.weights, stream(1))
            arguments = packed(rules), state, ready.memory, offer
            results.append((engine.agents[name].choose(*arguments), values.tobytes()))
        assert len(set(results)) == 1
        game.play(choice("expert", game))


def test_what_the_expert_has_cached_changes_no_value():
    games = [Game(players=3, seed=seed) for seed in (1, 2)]
    for _ in range(60):
        for game in games:
            game.play(choice("idm", game))
            game.hint("expert")
    seasoned = games[0].hint("expert")
    prepared.cache_clear()
    assert games[0].view().round > 1
    assert games[0].hint("expert").equals(seasoned)


def test_the_expert_learns_from_shown_hands_whether_an_opening_means_anything():
    def doubt(shown):
        game = Game(Rules(), 2, dice="manual")
        for _ in range(3):
            game.roll(shown[: game.view().dice[0]])
            game.roll("22233")
            for move in ("1x4", "2x4", "calza"):
                game.play(move)
        game.roll("66")
        game.roll("22233")
        game.play("1x4")
        hint = game.hint("expert")
        return hint["value"][hint["move"].map(str) == "dudo"].item()

    assert doubt("44455") < doubt("66655")


def test_an_expert_under_other_rules_says_so_unless_it_uses_icm():
    game = Game(Rules(lower_face=True), seed=1)
    with pytest.warns(gamelab.TuningWarning, match="default rules"):
        choice("expert", game)
    assert choice("expert", game, tables="icm") in game.legal_moves()


@pytest.mark.parametrize(
    "rules",
    [Rules(dice=1), Rules(calza="off", lower_face=True), Rules(dice=3, duel_calza=False)],
    ids=["one die", "no calza", "no calza in duels"],
)
def test_all_agents_finish_their_games_under_other_rules(rules):
    agents = [perudo.agent("expert", tables="icm"), "idm", "naive", "random", "naive", "idm"]
    summary = gamelab.simulate(rules, agents, 60, seed=1, jobs=1).summary()
    assert not summary["unfinished"].any()
    assert summary["score"].idxmax() == 0


@pytest.mark.parametrize(("players", "target"), [(2, 0.7), (4, 0.4)])
def test_the_expert_beats_idm(players, target):
    table = gamelab.matchups(Rules(), "expert", "idm", games=150, seed=77, jobs=1, players=players)
    assert table["win_low"].item() > target
