import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamelab
from gamelab import perudo
from gamelab.core.model.adapters import compiled_view, view_record
from gamelab.core.model.rules import plain
from gamelab.core.native.kernels import SPECTATOR
from gamelab.perudo import Bid, Call, Game, Rulebook, Rules
from gamelab.perudo.compiled import current_round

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
        assert slow.state == fast.state
        if len(fast.history) % 40 == 0:
            assert slow.view(1).state == compiled_view(slow.view(1)).state == fast.view(1).state


@pytest.mark.parametrize("rules", [Rules(), Rulebook()], ids=["compiled", "rulebook"])
def test_a_view_holds_no_die_that_its_seat_cannot_see(rules):
    game, rng = gamelab.Game(rules, 4, seed=1, dice="manual"), np.random.default_rng(1)
    while not game.over:
        for seat in (SPECTATOR, 0, 1, 2, 3):
            view, hands = game._view(seat), game.state.hands
            own = () if seat == SPECTATOR else hands[seat] or ()
            assert view.hand == own == sum(filter(None, view.state.hands), ())
            assert current_round(view_record(compiled_view(view)))["held"].sum() == len(own)
            # All that it holds is the same if the hidden dice are others.
            other = view.sample(rng)._view(seat) if game.to_move >= 0 else view
            assert (other.state, other._seen, repr(other)) == (view.state, view._seen, repr(view))
        moves = game.legal_moves()
        game.play(moves[rng.integers(len(moves))]) if moves else game.roll()
    assert game.state.round > 16  # the ring of rounds has been written over


def test_a_pass_is_no_turn_under_either_rules():
    for rules in (Rules(dice=2), Rulebook(dice=2)):
        run = gamelab.simulate(rules, ["naive"] * 3, 1, seed=1, jobs=1)
        moves = [step.move for step in run.replay(0).history if step.dice is None]
        assert run.games["turns"].sum() == len(moves) - moves.count(Call("pass")) < len(moves)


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


OFFICIAL = Rules.official()


def palifico(counts, bids, rules=OFFICIAL):
    return Game.from_position(counts, bids=bids, palifico=True, rules=rules, seed=1)


def test_the_box_has_no_calza_in_a_palifico_round():
    game = palifico([1, 3, 3], [], Rules(palifico_calza=False))
    game.play("1x4")
    assert game.to_move == 1
    with pytest.raises(ValueError, match="calza is off in a palifico round"):
        game.play("calza")
    assert not OFFICIAL.palifico_calza


def test_the_box_gives_calza_to_all_but_the_bidder_and_the_next_player():
    game = Game(OFFICIAL, 3, seed=1)
    game.play("2x4")
    assert (game.to_move, game.legal_moves()) == (2, [Call("pass"), Call("calza")])
    game.play("pass")
    with pytest.raises(ValueError, match="not open to the next player"):
        game.play("calza")


def test_in_the_box_only_who_had_one_die_before_may_change_the_face_in_palifico():
    def faces(game):
        return {move.face for move in game.legal_moves() if isinstance(move, Bid)}

    assert faces(palifico([1, 1, 3], "1x4")) == {1, 2, 3, 4, 5, 6}
    assert faces(palifico([1, 1, 3], "1x4", Rules())) == {4}
    assert faces(palifico([1, 1, 3], "1x4 1x5")) == {5}
    assert faces(palifico([1, 1, 3], "1x4 1x5 2x5")) == {5}


def test_pacos_are_the_lowest_face_in_palifico():
    assert Bid(2, 2) in palifico([1, 1, 3], "2 pacos").legal_moves()
    with pytest.raises(ValueError, match="the face cannot go down from 2x4"):
        palifico([1, 1, 3], "2x4", OFFICIAL.replace(lower_face=False)).play("3 pacos")
    with pytest.raises(ValueError, match="it does not top 2x4"):
        palifico([1, 1, 3], "2x4").play("2 pacos")


def test_in_the_box_more_dice_of_any_face_are_a_raise():
    moves = Game.from_position([5, 5], bids="5x3", rules=OFFICIAL, seed=1).legal_moves()
    assert Bid(6, 2) in moves
    assert Bid(5, 2) not in moves


@pytest.mark.parametrize("players", [2, 4])
def test_a_transcript_from_when_the_box_kept_the_face_from_going_down_opens_whole(players):
    then = OFFICIAL.replace(lower_face=False)
    game = gamelab.simulate(then, ["idm", "random"] * (players // 2), 1, seed=1).replay(0)
    text, changed = re.subn("rules: .*", "rules: official", game.transcript())
    read = gamelab.read_game(text)
    assert (changed, read.rules) == (1, OFFICIAL)
    assert (read.history, read.scores) == (game.history, game.scores)
    assert gamelab.read_game(game.transcript()).rules == then


def test_the_boxed_switches_are_saved_only_where_they_are_used():
    saved = json.loads(Game(seed=1).save("usual.json").read_text(encoding="utf-8"))
    assert not {"palifico_calza", "palifico_change"} & saved["rules"].keys()
    assert gamelab.load(Game(OFFICIAL, seed=1).save("boxed.json")).rules == OFFICIAL
