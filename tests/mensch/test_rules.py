"""The plain rulebook: step for step beside the compiled rules, and with house rules."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamelab
from gamelab.core.model.adapters import compiled_view
from gamelab.core.model.view import legal_in
from gamelab.mensch import Game, Move, Rulebook, Rules
from gamelab.mensch.compiled import pack
from tests.mensch.positions import EVERY_RULES, SWITCHES, plain_at
from tests.support.house_rules import BackwardHits, ForSix

FIELDS = ["tokens", "turn", "die", "ring", "starts", "colours", "in_danger", "unsafe", "to_move"]


def fields(view):
    return [getattr(view, name) for name in FIELDS]


def check_step_for_step(rules, players, seed):
    book = Rulebook(**dataclasses.asdict(rules))
    games = Game(rules, players, seed, "manual", 0), gamelab.Game(book, players, seed, "manual")
    fast, plain = games
    rng = np.random.default_rng(seed)
    while not fast.over:
        moves = fast.legal_moves()
        assert plain.legal_moves() == moves
        die = int(rng.integers(1, 7))
        # Half the time the foremost token outside home, or a game could take thousands of rolls.
        move = max(moves, key=lambda move: (move.source < 40, move.source), default=None)
        if moves and rng.random() < 0.5:
            move = moves[rng.integers(len(moves))]
        for game in games:
            game.play(move) if moves else game.roll(die)
        assert (plain.state, plain.to_move) == (fast.state, fast.to_move)
        if rng.random() < 0.05 or fast.over:
            twin = compiled_view(plain.view())
            assert fields(plain.view()) == fields(fast.view()) == fields(twin)
            assert legal_in(twin) == fast.legal_moves()
    assert (plain.history, plain.scores, plain.winners) == (fast.history, fast.scores, fast.winners)


@settings(max_examples=40)
@given(st.sampled_from(EVERY_RULES), st.integers(2, 4), st.integers(0, 10**6))
def test_the_compiled_rules_follow_the_rulebook_under_any_switches(rules, players, seed):
    check_step_for_step(rules, players, seed)


@pytest.mark.parametrize("home", ["bounce", "stay", "exact"])
@pytest.mark.parametrize("switch", SWITCHES)
def test_the_compiled_rules_follow_the_rulebook_under_each_switch_alone(home, switch):
    tokens = 1 if (home, switch) == ("stay", "no_jumping") else 4
    check_step_for_step(Rules(home, tokens, **{switch: True}), 4, 1)


def test_places_follow_tokens_home_and_then_steps():
    state = Rulebook().start(3)._replace(tokens=((39, 38, 37, 36), (40, -1, -1, -1), (5, 4, 3, 2)))
    assert np.argsort(Rulebook().standings(state)).tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("rules", "players"),
    [(Rulebook.official(), 4), (ForSix("exact", 2), 6), (BackwardHits("stay", 2), 3)],
)
def test_the_rulebook_and_its_house_rules_keep_the_contract(rules, players):
    gamelab.check_game(rules, players=players, games=3)


def test_six_players_start_eight_apart_on_a_ring_of_48():
    view = gamelab.Game(ForSix(), 6).view()
    assert (view.ring, view.starts) == (48, (0, 8, 16, 24, 32, 40))
    assert len(set(view.colours)) == 6
    assert gamelab.Game(ForSix(), 3).view().starts == (0, 16, 32)


def test_among_six_a_token_hits_beyond_square_39_and_is_home_from_48():
    game = plain_at(ForSix(tokens=2), [[41, 46], [], [], [], [], [3]], die=2)
    assert game.legal_moves() == [Move(0, 41, 43, True), Move(1, 46, 48, False)]
    assert game.view().unsafe == (0, 1, 8, 16, 24, 32, 40, 44, 45, 46, 47)
    assert game.view().in_danger[0] == (False, True)
    game.play("41-43")
    assert (game.state.tokens[5], game.state.turn) == ((-1, -1), 1)


def test_more_players_than_arms_are_refused():
    class Crowded(Rulebook):
        player_counts = range(2, 7)

    with pytest.raises(Exception, match="6 players need as many arms, but arms is 4"):
        gamelab.Game(Crowded(), 6)


def test_a_token_moves_backward_only_to_hit():
    game = plain_at(BackwardHits(tokens=2), [[24, 10], [1]], die=3)
    assert game.legal_moves() == [Move(0, 24, 27), Move(0, 24, 21, True), Move(1, 10, 13)]
    assert game.view().unsafe == (20, 22, 23, 24, 25, 26, 27)  # not back past its own start
    with pytest.raises(ValueError, match="several ways"):
        game.play("0")
    game.play("24x21")
    assert game.state.tokens == ((21, 10), (-1, -1))


def test_an_agent_for_the_compiled_game_plays_six_unchanged():
    def careful(view, moves, rng):
        unsafe = view.unsafe
        own = view.tokens[view.seat]
        return max(moves, key=lambda m: (m.hits, m.target not in unsafe, own[m.token]))

    run = gamelab.simulate(ForSix("exact", 2), [careful] * 6, 3, seed=1, jobs=1)
    assert run.games["finished"].all()


def test_a_position_that_the_compiled_game_cannot_hold_has_no_record():
    rules = Rulebook(tokens=2)
    for tokens in (((5, 5), (-1, -1)), ((25, -1), (5, -1)), ((99, -1), (-1, -1)), ((1,), (2,))):
        assert pack(rules, rules.start(2)._replace(tokens=tokens)) is None
    assert pack(ForSix(), ForSix().start(2)) is None
