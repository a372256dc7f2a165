import itertools

import numpy as np
import pytest

import gamelab
from gamelab.perudo import Bid, Call, Game, Rulebook, Rules
from tests.support.games import play_randomly


def after(*bids, **switches):
    return Game.from_position([5] * 5, bids=bids, rules=Rules(**switches), seed=1)


def called(call, hands, bid, **options):
    """The game after seat 0 has bid and a call was made."""
    game = Game.from_position([len(hand) for hand in hands], hands, [bid], seed=1, **options)
    game.play(call)
    return game


@pytest.mark.parametrize(
    ("bids", "lowest", "too_low"),
    [
        pytest.param(["7x3"], "8x3", "7x3", id="the quantity"),
        pytest.param(["7x3"], "7x4", "6x4", id="the face"),
        pytest.param(["7x3"], "8x5", "6x5", id="both"),
        pytest.param(["7x3"], "4 pacos", "3 pacos", id="to pacos, rounded up"),
        pytest.param(["8x3"], "4 pacos", "3 pacos", id="to pacos, half"),
        pytest.param(["7x3", "4 pacos"], "5 pacos", "4 pacos", id="more pacos"),
        pytest.param(["7x3", "4 pacos"], "9x2", "8x6", id="from pacos"),
    ],
)
def test_every_raise_in_the_article(bids, lowest, too_low):
    game = after(*bids)
    with pytest.raises(ValueError, match="not a legal bid"):
        game.play(too_low)
    game.play(lowest)
    assert str(game.view().bid) == lowest


@pytest.mark.parametrize("lower_face", [False, True])
def test_the_raises_after_every_bid_are_those_of_the_rulebook(lower_face):
    book = Rulebook(lower_face=lower_face)
    for old in itertools.starmap(Bid, itertools.product(range(1, 8), range(1, 7))):
        said = ["1x2", old] if old.face == 1 else [old]
        game = Game.from_position([4, 3], bids=said, rules=Rules(lower_face=lower_face))
        state = book.start(2)._replace(dice=(4, 3), bids=((0, old),), speaker=1)
        assert game.legal_moves() == book.moves(state)


@pytest.mark.parametrize(
    ("bids", "move", "message"),
    [
        (["7x3"], "6x4", "does not top 7x3; the lowest legal bids are 8x3, 7x4, 7x5, 7x6, 4 pacos"),
        (["7x3"], "9x2", "the face cannot go down from 7x3; the lowest legal bids are 8x3"),
        (["7x3"], "26x4", "only 25 dice are in play"),
        ([], "2 pacos", "no one opens on pacos; the lowest legal bids are 1x2, 1x3"),
        (["25x6", "25 pacos"], "3x3", "no raise is left"),
        ([], "dudo", "no bid to dudo yet"),
        (["7x3"], "pass", "only a seat that is asked out of turn"),
        (["7x3"], Bid(0, 3), "quantity of bid must be a whole number from 1 to 30"),
        (["7x3"], Call("fold"), "not a legal move"),
    ],
)
def test_an_illegal_move_is_explained(bids, move, message):
    with pytest.raises(ValueError, match=message):
        after(*bids).play(move)


@pytest.mark.parametrize(
    ("call", "bid", "dice", "opener"),
    [
        ("dudo", "5x4", (3, 4), 0),
        ("dudo", "4x4", (4, 3), 1),
        ("calza", "4x4", (4, 5), 1),
        ("calza", "3x4", (4, 3), 1),
        ("calza", "5x4", (4, 3), 1),
    ],
)
def test_a_call_counts_pacos_and_moves_one_die(call, bid, dice, opener):
    game = called(call, ["1442", "4356"], bid)
    assert (game.view().dice, game.to_move) == (dice, opener)
    assert game.view().past_rounds[-1].found == 4


def test_pacos_count_only_once_for_a_bid_on_pacos():
    game = Game.from_position([2, 2], ["14", "13"], "1x2, 3 pacos")
    game.play("dudo")
    assert game.view().past_rounds[-1].found == 2


def test_calza_wins_no_sixth_die():
    assert called("calza", ["44", "23356"], "2x4").view().dice == (2, 5)


def test_the_others_are_asked_for_calza_in_order_before_the_next_player():
    game = Game.from_position([2, 2, 2, 0, 2], opener=1, seed=1)
    game.play("1x3")
    asked = []
    while game.legal_moves() == [Call("pass"), Call("calza")]:
        asked.append(game.to_move)
        with pytest.raises(ValueError, match="out of turn"):
            game.play("dudo")
        game.play("pass")
    assert (asked, game.to_move) == ([4, 0], 2)


def test_calza_out_of_turn_wins_a_die_and_the_opening():
    game = called("calza", ["44", "23", "35"], "2x4", to_move=2)
    assert (game.view().dice, game.to_move) == ((2, 2, 3), 2)


@pytest.mark.parametrize(
    ("switches", "players", "offered"),
    [
        ({"calza": "turn"}, 3, True),
        ({"calza": "off"}, 3, False),
        ({"calza": "turn", "duel_calza": False}, 3, True),
        ({"duel_calza": False}, 2, False),
    ],
)
def test_the_calza_switches(switches, players, offered):
    game = Game(Rules(**switches), players, seed=1)
    game.play("1x2")
    assert game.to_move == 1
    assert (Call("calza") in game.legal_moves()) == offered


def test_the_seat_after_one_that_is_out_opens():
    game = called("dudo", ["2", "33", "55"], "3x4")
    assert (game.view().dice, game.to_move, game.view().palifico) == ((0, 2, 2), 1, False)


def test_palifico_opens_on_pacos_fixes_the_face_and_has_no_wilds():
    game = called("dudo", ["22", "335"], "3x4", dice="manual")
    game.roll("1")
    game.roll("114")
    assert game.view().palifico
    assert Bid(1, 1) in game.legal_moves()
    game.play("2x4")
    assert game.legal_moves()[2:] == [Bid(3, 4), Bid(4, 4)]
    game.play("dudo")
    assert game.winners == (1,)


@pytest.mark.parametrize(
    ("hands", "options", "palifico"),
    [
        (["22", "33"], {"had_palifico": [True, False]}, False),
        (["22", "33"], {"rules": Rules(palifico=False)}, False),
        (["22", "33"], {"rules": Rules(duel_palifico=False)}, False),
        (["22", "33", "55"], {"rules": Rules(duel_palifico=False)}, True),
    ],
)
def test_palifico_comes_once_and_can_be_switched_off(hands, options, palifico):
    assert called("dudo", hands, "3x4", **options).view().palifico == palifico


def test_the_view_keeps_the_last_fifteen_rounds_as_they_were_played():
    game = play_randomly(Game(players=6, seed=3))
    rounds, hands, bids = [], {}, []
    for step in game.history:
        if step.dice:
            hands[step.seat] = tuple(sorted(step.dice))
        elif isinstance(step.move, Bid):
            bids.append((step.seat, step.move))
        elif step.move != Call("pass"):
            rounds.append((tuple(hands.get(seat, ()) for seat in range(6)), tuple(bids), step.seat))
            hands, bids = {}, []
    view = game.view()
    assert view.round == len(rounds) > 16
    assert [(past.hands, past.bids, past.caller) for past in view.past_rounds] == rounds[-15:]


def test_a_hand_depends_on_the_seat_and_the_round_alone():
    games = [Game(players=3, seed=4) for _ in range(2)]
    for game, moves in zip(
        games, (["15x2", "pass", "dudo"], ["1x2", "pass", "15x3", "pass", "dudo"]), strict=True
    ):
        for move in moves:
            game.play(move)
    assert games[0].view().dice != games[1].view().dice
    assert games[0].view(2).hand == games[1].view(2).hand


def test_a_sample_keeps_my_dice_and_draws_fair_ones_for_the_others():
    view = Game.from_position([2, 5], ["14", "66666"], "2x6").view(0)
    rng = np.random.default_rng(1)
    samples = [view.sample(rng) for _ in range(300)]
    assert {sample.view(0).hand for sample in samples} == {(1, 4)}
    faces = np.bincount([die for sample in samples for die in sample.view(1).hand])[1:]
    assert faces.sum() == 1500
    assert abs(faces - 250).max() < 50


def test_a_position_is_saved_and_its_unknown_hands_are_rolled_for_each_game():
    start = Game.from_position(
        "2 0 1 3", ["p4", None, None, None], "1x4; 2x4", 2, dice="manual", palifico=True, to_move=2
    )
    assert repr(gamelab.load(start.save("start.json")).view(0)) == repr(start.view(0))
    run = gamelab.simulate(start.rules, ["naive"] * 4, 10, seed=1, start=start)
    assert len({run.replay(number).history[1].dice for number in range(10)}) > 1
    assert run.replay(0).history[2].seat == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"counts": [5, 0]}, "at least 2 players"),
        ({"counts": [6, 1]}, r"counts\[0\]"),
        ({"hands": ["123", None, None]}, r"hands\[0\] has 3 dice"),
        ({"hands": ["12"]}, "hands must have 3 entries"),
        ({"bids": "3x4, 2x4"}, "does not top"),
        ({"bids": "1 paco"}, "no one opens on pacos"),
        ({"opener": 1}, "opener must be a seat that has dice"),
        ({"to_move": 2}, "to_move must be 0"),
        ({"bids": "1x2", "to_move": 0}, "to_move must be 2"),
        ({"palifico": True}, "opener must have one die"),
        ({"palifico": True, "opener": 2, "rules": Rules(palifico=False)}, "these rules have none"),
    ],
)
def test_an_impossible_position_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Game.from_position(**{"counts": [2, 0, 1]} | arguments)


@pytest.mark.parametrize("field", [{"dice": 6}, {"dice": True}, {"calza": True}, {"palifico": 1}])
def test_wrong_rules_are_refused_by_name(field):
    with pytest.raises((ValueError, TypeError), match=next(iter(field))):
        Rules(**field)
