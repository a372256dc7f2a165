import numpy as np
import pytest

import gamelab
from gamelab import perudo
from gamelab.core.model.game import whole_state
from gamelab.core.solvers.judges import judge_for
from gamelab.perudo import Bid, Call, Game, Rules
from gamelab.perudo.agents import book
from gamelab.perudo.agents.balanced import balanced_mix
from gamelab.perudo.agents.book import Shape, Stakes, bidding
from gamelab.perudo.agents.cfr import best_response
from gamelab.perudo.agents.odds import hand_chance, hands_of
from gamelab.perudo.compiled import CODES

NO_CALZA = Rules(calza="off")


def mix_in(game):
    """It is handed the whole state here, with the dice that it must not look at."""
    moves = game.legal_moves()
    codes = np.array([CODES[move] for move in moves])
    chances = balanced_mix(game.rules, whole_state(game), codes)[0]
    return {move: chance for move, chance in zip(moves, chances, strict=True) if chance}


def most_won(rules, dice, counter, reach, bids=()):
    """By the counter's hand, its best chance to win the round: a walk through the real game."""
    hands = [hands_of(count) for count in dice]
    mover = len(bids) % 2

    def position(hand):
        held = [hand, None] if mover == 0 else [None, hand]
        return Game.from_position(dice, held, bids, rules=rules, seed=1)

    if mover != counter:
        mixes = [mix_in(position(h)) if r else {} for h, r in zip(hands[mover], reach, strict=True)]
    options = []
    for move in position(hands[mover][0]).legal_moves():
        weights = reach if mover == counter else reach * [mix.get(move, 0) for mix in mixes]
        if not isinstance(move, Bid):
            held = [np.isin(each, (1, bids[-1].face)).sum(axis=1) for each in hands]
            true = held[counter][:, None] + held[1 - counter] >= bids[-1].quantity
            options.append((true != (mover == counter)) @ weights)
        elif weights.any():
            options.append(most_won(rules, dice, counter, weights, (*bids, move)))
    return np.max(options, axis=0) if mover == counter else np.sum(options, axis=0)


@pytest.mark.parametrize("dice", [(1, 1), pytest.param((1, 2), marks=pytest.mark.slow)])
def test_a_plain_best_response_gains_under_a_hundredth_of_a_small_round(dice):
    chances = [np.array([hand_chance(hand) for hand in hands_of(count)]) for count in dice]
    won = [most_won(NO_CALZA, dice, seat, chances[1 - seat]) @ chances[seat] for seat in (0, 1)]
    assert 0.5 - 1e-9 <= np.mean(won) < 0.51


@pytest.mark.parametrize(
    ("rules", "dice"),
    [
        (Rules(dice=1), (1, 1)),
        (Rules(dice=2), (2, 1)),
        (Rules.official(), (2, 1)),
        (NO_CALZA, (1, 2)),
    ],
)
def test_no_counter_gains_a_hundredth_of_a_small_duel(rules, dice):
    assert 0.5 <= perudo.exploit("balanced", rules, seed=1, dice=dice, fresh=2).ceiling < 0.51


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "bound"), [(Rules(), 0.552), (Rules.official(), 0.601)])
def test_the_bound_on_every_counter_is_that_of_the_manual(rules, bound):
    found = perudo.exploit("balanced", rules, seed=1, fresh=2)
    assert found.ceiling == pytest.approx(bound, abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rival", "players", "games", "share"),
    [("idm", 2, 1500, 0.6), ("expert", 2, 600, 0.5), ("idm", 5, 60, 0.2)],
)
def test_it_beats_the_other_agents(rival, players, games, share):
    table = gamelab.matchups(Rules(), "balanced", rival, games, 20_260_607, 1, players=players)
    assert table["win"].item() > share


@pytest.mark.parametrize("players", [2, 3])
def test_the_hidden_dice_change_nothing(players):
    game = Game(players=players, seed=2)
    rng = np.random.default_rng(1)
    while not game.over:
        assert mix_in(game) == mix_in(game.view().sample(rng))
        game.play(perudo.agent("balanced")(game.view(), game.legal_moves(), rng))


@pytest.mark.parametrize("dice", [[5, 5], [5, 5, 5, 5]])
def test_it_draws_its_opening_from_the_mix_that_advice_shows(dice):
    game = Game.from_position(dice, ["13356", *[None] * (len(dice) - 1)], seed=1)
    advice = perudo.advise(game).set_index("move")["mix"]
    rng = np.random.default_rng(1)
    drawn = [perudo.agent("best")(game.view(), game.legal_moves(), rng) for _ in range(200)]
    assert 0.05 < advice.max() < 0.95
    assert [drawn.count(move) / 200 for move in advice.index] == pytest.approx(
        advice.values, abs=0.1
    )
    typed = perudo.advise("13356", dice, payouts=[1], tables="played").set_index("move")["mix"]
    assert typed.to_dict() == pytest.approx(advice.rename(str).to_dict(), abs=1e-6)


def test_the_mix_is_not_given_for_bids_that_are_not_known():
    assert "mix" not in perudo.advise("14", [2, 2], "2x4")
    advice = perudo.advise("14", [2, 2], "2x4", "1x4")
    assert advice["mix"].sum() == pytest.approx(1)
    assert "Against one who studies you" in perudo.plot_advice(advice).get_title().replace(
        "\n", " "
    )


@pytest.mark.parametrize("more", [{"bid": "2x4"}, {"palifico": True}, {"tables": "played"}])
def test_advice_on_a_game_ignores_no_other_argument(more):
    with pytest.raises(ValueError, match="give nothing else"):
        perudo.advise(Game(seed=1), **more)


def test_a_table_that_is_down_to_two_is_a_duel():
    duel = Game.from_position([3, 4], ["144", None], seed=1)
    table = Game.from_position([0, 4, 0, 3], [None, None, None, "144"], opener=3, seed=1)
    assert mix_in(table) == mix_in(duel)


def test_its_hints_are_chances_to_win():
    sure = Game.from_position([1, 1], [None, "3"], "2x4", seed=1).hint()
    assert sure.attrs["unit"] == "chance to win"
    assert sure.iloc[0].tolist() == [Call("dudo"), pytest.approx(1)]
    assert 0.35 < Game(players=2, seed=1).hint()["value"][0] < 0.65


def test_a_blunder_in_its_game_is_found_as_the_worst_move():
    game = Game(players=2, seed=3)
    rng = np.random.default_rng(3)
    game.play("10x6")
    while not game.over:
        game.play(perudo.agent("balanced")(game.view(), game.legal_moves(), rng))
    steps = gamelab.analyse(game).steps
    assert steps["move"][steps["cost"] > 1e-9].tolist() == [Bid(10, 6)]


@pytest.mark.parametrize(
    "rules",
    [Rules.official(), Rules(lower_face=True), Rules(dice=4, palifico_change=True)],
    ids=["official", "lower face", "four dice"],
)
def test_it_finishes_games_under_other_rules(rules):
    run = gamelab.simulate(rules, ["balanced", "random", "balanced"], 4, seed=1, jobs=1)
    assert run.games["finished"].all()


def test_a_stored_round_is_as_good_as_was_measured_before_it_was_stored():
    shape, stakes = Shape((1, 2), False, True, False, False), Stakes(0, 1, 1.5, 0.2)
    solved = book.solve_round(shape, stakes, book.Effort(150, 1e-5, 1e-4, 1, leaning=0.05))
    np.savez("book.npz", **book.as_arrays([solved]))
    (stored,) = book.read_book("book.npz")
    _, nodes, weights = stored.strategy(1)
    assert 0.5 + best_response(bidding(shape, stakes), nodes, weights, 0).value == solved.high
    assert 0 < solved.high - solved.low < 0.06


def test_the_book_is_under_five_megabytes():
    assert book.BOOK_FILE.stat().st_size < 5_000_000


def estimate(counts, hands):
    game = Game.from_position(counts, hands, dice="manual")
    return judge_for(game.rules, len(counts)).values(game._position)


@pytest.mark.parametrize("counts", [(3, 1), (3, 5, 0, 1)])
def test_the_value_before_a_roll_is_the_mean_over_all_hands(counts):
    others = [None if not count else "6" * count for count in counts[1:]]
    mean = sum(hand_chance(hand) * estimate(counts, [hand, *others]) for hand in hands_of(3))
    assert mean == pytest.approx(estimate(counts, [None, *others]))


def test_pacos_and_dice_alike_are_luck():
    poor, alike, pacos = (estimate([5, 5], [hand, None])[0] for hand in ("23456", "44446", "11446"))
    assert poor < estimate([5, 5], None)[0] < min(alike, pacos)


@pytest.mark.parametrize("rules", [Rules(), Rules.official(), Rules(dice=1)])
def test_every_estimate_is_a_share_of_the_win(rules):
    game = gamelab.simulate(rules, ["idm"] * 5, 1, seed=1, jobs=1).replay(0)
    values = np.array([judge_for(rules, 5).values(position) for position in game._positions])
    assert values.min() >= 0
    assert values.sum(axis=1) == pytest.approx(1)
