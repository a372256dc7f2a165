import itertools

import numpy as np
import pytest

import gamelab
from tests.support.rulebooks import Hands, Kuhn
from tests.support.solved_games import KuhnForChips, Leduc, LiarsDice


@pytest.fixture(scope="module")
def kuhn():
    return gamelab.solve(KuhnForChips())


def bets(solution):
    return solution.table.query("move == 'bet'").set_index("view")["share"].to_dict()


def test_kuhn_poker_has_kuhns_value_and_strategies(kuhn):
    assert kuhn.values() == pytest.approx((-1 / 18, 1 / 18), abs=1e-6)
    bet = bets(kuhn)
    bluff = bet[(1, 0), ()]
    assert bet[(3, 0), ()] == pytest.approx(3 * bluff, abs=1e-3)
    assert bet[(2, 0), ("pass", "bet")] == pytest.approx(bluff + 1 / 3, abs=1e-3)
    assert [bet[(0, 1), ("pass",)], bet[(0, 2), ("bet",)]] == pytest.approx([1 / 3] * 2, abs=1e-3)
    table = kuhn.outcomes()
    assert table["score_0"] @ table["chance"] == pytest.approx(-1 / 18, abs=1e-6)


def plain_value(rules, bet, state):
    """Seat 0's mean score when each view bets with this chance."""
    if (seat := rules.to_move(state)) is None:
        return rules.scores(state)[0]
    if seat == gamelab.CHANCE:
        deals = itertools.permutations((1, 2, 3), 2)
        return np.mean([plain_value(rules, bet, Hands(deal)) for deal in deals])
    share = bet[rules.visible(state, seat)]
    after = [plain_value(rules, bet, rules.play(state, move)) for move in ("pass", "bet")]
    return (1 - share) * after[0] + share * after[1]


def test_the_exploitability_is_that_of_trying_every_pure_reply():
    solution = gamelab.solve(KuhnForChips(), tolerance=0.01)
    bet, replies = bets(solution), []
    for seat, best in enumerate((max, min)):
        own = [view for view in bet if len(view.calls) % 2 == seat]
        plans = (dict(zip(own, p, strict=True)) for p in itertools.product((0, 1), repeat=6))
        replies.append(best(plain_value(solution.rules, bet | plan, Hands()) for plan in plans))
    assert 1e-4 < solution.exploitability == pytest.approx((replies[0] - replies[1]) / 2)
    assert solution.evaluate(solution.agent)["cost"].mean() == pytest.approx(
        solution.exploitability
    )


def test_any_agent_is_evaluated_against_its_best_reply(kuhn):
    assert kuhn.evaluate("random")["value"].tolist() == pytest.approx([-5 / 12, -1 / 2])
    always = kuhn.evaluate(lambda view, moves, rng: "bet")
    assert always["value"].tolist() == pytest.approx([-1 / 3, -1 / 3])
    assert "samples" not in always
    assert kuhn.evaluate("random", "random")["value"].tolist() == pytest.approx([1 / 8, -1 / 8])
    coin = kuhn.evaluate(lambda view, moves, rng: moves[rng.random() < 0.5])
    assert coin["value"].tolist() == pytest.approx([-5 / 12, -1 / 2], abs=0.03)
    assert coin["samples"].min() > 1000


def test_the_agent_mixes_and_its_runs_replay(kuhn):
    view = gamelab.Game.from_position(Hands((3, 1), ("pass",)), rules=KuhnForChips()).view()
    rng = np.random.default_rng(1)
    moves = [kuhn.agent(view, ["pass", "bet"], rng) for _ in range(900)]
    assert moves.count("bet") == pytest.approx(300, abs=45)
    rough = gamelab.solve(KuhnForChips(), tolerance=0.01).agent
    run = gamelab.simulate(KuhnForChips(), ["best", rough], 30, seed=1)
    loaded = gamelab.load(run.save("run.parquet"), rules=KuhnForChips)
    assert all(loaded.replay(game).history == run.replay(game).history for game in range(30))


def test_a_hint_knows_only_what_the_seat_sees():
    for other in (1, 3):
        game = gamelab.Game.from_position(Hands((other, 2), ("bet",)), rules=KuhnForChips())
        assert game.hint()["value"].tolist() == pytest.approx([-1, -1], abs=1e-3)


def test_for_the_win_no_one_folds():
    assert gamelab.solve(Kuhn()).value == pytest.approx(0.5, abs=1e-6)


def test_leduc_holdem_has_its_published_value():
    assert gamelab.solve(Leduc(), tolerance=1e-4).value == pytest.approx(-0.0856, abs=1e-4)


@pytest.mark.slow
def test_liars_dice_with_one_die_each_is_worth_minus_7_in_258():
    assert gamelab.solve(LiarsDice()).value == pytest.approx(-7 / 258, abs=1e-5)


def test_a_deal_that_is_repeated_until_the_cards_differ_is_the_same_game():
    class Redealt(KuhnForChips):
        def to_move(self, state):
            return gamelab.CHANCE if state.cards[:1] == state.cards[1:] else super().to_move(state)

        def chances(self, state):
            return gamelab.Dice(2, faces=3, ordered=True)

    assert gamelab.solve(Redealt(), tolerance=1e-5).value == pytest.approx(-1 / 18, abs=1e-5)


class Peek(gamelab.Rulebook):
    """Alone: a hidden coin, a hint that is right two times in three, and then a guess."""

    player_counts = range(1, 2)
    remembers: bool = True

    def start(self, players):
        return ()

    def to_move(self, state):
        return (gamelab.CHANCE, gamelab.CHANCE, gamelab.CHANCE, 0, None)[len(state)]

    def chances(self, state):
        return {state[0]: 2, 1 - state[0]: 1} if len(state) == 1 else {0: 1, 1: 1}

    def moves(self, state):
        return 0, 1

    def play(self, state, move):
        return *state, move

    roll = play

    def scores(self, state):
        return [state[:1] == state[3:]]

    def visible(self, state, seat):
        return state[1:] if self.remembers or len(state) == 2 else len(state)


def test_a_lone_player_makes_the_best_of_a_hint():
    assert gamelab.solve(Peek()).value == pytest.approx(2 / 3, abs=1e-6)


class ForgetsItsCard(KuhnForChips):
    def visible(self, state, seat):
        return super().visible(state, None if len(state.calls) == 2 else seat)


class ForgetsItsBids(LiarsDice):
    def visible(self, state, seat):
        dice, bids = super().visible(state, seat)
        return dice, bids[-1:]


class Raked(KuhnForChips):
    def scores(self, state):
        return [min(score, 1) for score in super().scores(state)]


class SeesThroughMoves(KuhnForChips):
    def moves(self, state):
        return ["pass", "bet"][:: 1 if 1 in state.cards else -1]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (ForgetsItsCard(), r"seat 0 forget .* Hands\(cards=.*'bet'\)\) and Hands\(cards="),
        (ForgetsItsBids(faces=3), "forget what it knew"),
        (Peek(remembers=False), r"seat 0 forget .* states \(., ., .\) and \(., ., .\)"),
        (Raked(), r"add up to a constant.*\[-?\d.0, -?\d.0\] and"),
        (SeesThroughMoves(), "moves depends on what the seat to move cannot see"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_has_no_equilibrium_to_find_is_refused_with_the_reason(rules, said):
    with pytest.raises(ValueError, match=said):
        gamelab.solve(rules)
