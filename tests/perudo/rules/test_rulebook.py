import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamelab
from gamelab import perudo
from gamelab.core.model.adapters import compiled_view
from gamelab.core.model.rules import plain
from gamelab.perudo import Bid, Game, Rulebook, Rules

FIELDS = ["hand", "dice", "bids", "bid", "palifico", "had_palifico", "round", "past_rounds"]
any_rules = st.builds(
    Rules,
    dice=st.integers(1, 5),
    lower_face=st.booleans(),
    calza=st.sampled_from(["any", "turn", "others", "off"]),
    palifico=st.booleans(),
    duel_calza=st.booleans(),
    duel_palifico=st.booleans(),
    palifico_calza=st.booleans(),
    palifico_change=st.booleans(),
)


def seen(view):
    return [getattr(view, field) for field in FIELDS]


@settings(max_examples=60)
@given(any_rules, st.integers(2, 6), st.integers(0, 1000))
def test_the_compiled_rules_follow_the_rulebook_step_for_step(rules, players, seed):
    fast = Game(rules, players, seed, "manual")
    slow = gamelab.Game(Rulebook(**plain(rules)), players, dice="manual")
    rng = np.random.default_rng(seed)
    while not fast.over:
        if fast.to_move == gamelab.CHANCE:
            fast.roll()
            slow.roll(fast.history[-1].dice)
        else:
            moves = fast.legal_moves()
            assert slow.legal_moves() == moves
            move = moves[rng.integers(len(moves))]
            fast.play(move)
            slow.play(move)
        assert (slow.to_move, slow.scores) == (fast.to_move, fast.scores)
        assert (slow.state.dice, slow.state.had_palifico) == (
            fast.view().dice,
            fast.view().had_palifico,
        )
        assert slow.state.palifico == fast.view().palifico
        if len(fast.history) % 40 == 0:
            assert seen(slow.view(1)) == seen(compiled_view(slow.view(1))) == seen(fast.view(1))
    assert slow.state.past_rounds == fast.view().past_rounds


def test_the_rulebook_keeps_the_contract():
    gamelab.check_game(Rulebook(dice=2), players=3)


def test_the_expert_rates_a_plain_game_as_it_does_the_compiled_one():
    fast = gamelab.simulate(Rules(), ["idm"] * 3, 1, seed=1, jobs=1).replay(0)
    slow = gamelab.Game(Rulebook(), 3, dice="manual")
    for step in fast.history[:-1]:
        slow.roll(step.dice) if step.dice else slow.play(step.move)
    fast.undo()
    adviser = perudo.agent("expert", mix=0)
    assert slow.hint(adviser).equals(fast.hint(adviser))


class NoWilds(Rulebook):
    def counts_for(self, state, die, face):
        return die == face


@pytest.mark.parametrize(("rules", "dice"), [(Rulebook(dice=2), (2, 1)), (NoWilds(dice=2), (1, 2))])
def test_a_house_rule_overrides_one_method(rules, dice):
    game = gamelab.Game(rules, 2, dice="manual")
    game.roll("1 4")
    game.roll("2 3")
    game.play("two 4s")
    game.play("d")
    assert game.view().dice == dice


def test_eight_can_play_with_an_agent_for_the_compiled_game():
    def honest(view, moves, rng):
        sure = [m for m in moves if isinstance(m, Bid) and view.hand.count(m.face) >= m.quantity]
        return sure[0] if sure and view.bid is None else moves[0]

    run = gamelab.simulate(Rulebook(dice=2), [honest] * 8, 3, seed=1, jobs=1)
    assert sorted(run.games["score"][:8]) == list(range(8))


@given(any_rules, st.integers(2, 6), st.integers(0, 1000))
def test_every_game_ends_and_pays_by_the_order_of_leaving(rules, players, seed):
    game, gone = Game(rules, players, seed), []
    rng = np.random.default_rng(seed)
    while not game.over:
        before, moves = game.view().dice, game.legal_moves()
        game.play(moves[rng.integers(len(moves))])
        dice = game.view().dice
        assert sum(abs(np.subtract(dice, before))) <= 1
        assert max(dice) <= rules.dice
        gone += [seat for seat in range(players) if before[seat] and not dice[seat]]
    assert [game.scores[seat] for seat in [*gone, *game.winners]] == list(range(players))
