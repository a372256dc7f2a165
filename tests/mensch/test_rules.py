"""The rules, case by case and against a slow model that shares no code with them."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab import mensch
from gamelab.mensch import Game, Move, Rules

SWITCHES = ["start_on_board", "must_enter", "clear_start", "three_tries", "no_jumping", "must_hit"]
EVERY_RULES = [
    Rules(home, tokens, **dict(zip(SWITCHES, on, strict=True)))
    for home in ("bounce", "stay", "exact")
    for tokens in (1, 2, 3, 4)
    for on in itertools.product((False, True), repeat=len(SWITCHES))
    if not (home == "stay" and on[4] and tokens > 1)
]


def at(tokens, die=None, /, **rules):
    return Game.from_position(tokens, die=die, rules=Rules(**rules), dice="manual")


def targets(game):
    return {move.source: move.target for move in game.legal_moves()}


def square(players, seat, position):
    return (position + seat * (20 if players == 2 else 10)) % 40 if 0 <= position < 40 else None


def walk(rules, own, position, die):
    """Where a token gets to, one step at a time; None if it cannot move."""
    if position == -1:
        return 0 if die == 6 and 0 not in own else None
    if rules.home == "stay" and position >= 40:
        return None
    here, direction = position, 1
    for _ in range(die):
        if here == 43:
            if rules.home == "exact":
                return None
            direction = -1
        here += direction
        if rules.no_jumping and here >= 40 and here != position and here in own:
            return None
    return None if here in own else here


class Model:
    def __init__(self, rules, players, first):
        self.rules, self.players, self.turn, self.misses = rules, players, first, 0
        self.tokens = [[-1] * rules.tokens for _ in range(players)]
        for own in self.tokens:
            own[0] = 0 if rules.start_on_board else -1

    def victims(self, target):
        wanted = square(self.players, self.turn, target)
        return [
            (seat, token)
            for seat, own in enumerate(self.tokens)
            for token, position in enumerate(own)
            if wanted is not None and square(self.players, seat, position) == wanted
        ]

    def moves(self, die):
        rules, own = self.rules, self.tokens[self.turn]
        ends = [(token, p, walk(rules, own, p, die)) for token, p in enumerate(own)]
        moves = [Move(t, p, end, bool(self.victims(end))) for t, p, end in ends if end is not None]
        if rules.must_enter:
            moves = [move for move in moves if move.source == -1] or moves
        if rules.clear_start and -1 in own:
            moves = [move for move in moves if move.source == 0] or moves
        if rules.must_hit:
            moves = [move for move in moves if move.hits] or moves
        return moves

    def finish_roll(self, die, move):
        own = self.tokens[self.turn]
        again = die == 6
        if move:
            for seat, token in self.victims(move.target):
                self.tokens[seat][token] = -1
            own[move.token] = move.target
        elif self.rules.three_tries and not again:
            ends = [
                walk(self.rules, own, p, any_die) for p in own for any_die in range(1, 7) if p >= 0
            ]
            self.misses += 1
            again = self.misses < 3 and all(end is None for end in ends)
        if not again and min(own) < 40:
            self.turn, self.misses = (self.turn + 1) % self.players, 0


def check_against_the_model(rules, players, seed):
    game, rng = Game(rules, players, seed, "manual"), np.random.default_rng(seed)
    model = Model(rules, players, game.view().turn)
    while not game.over:
        die = int(rng.integers(1, 7))
        game.roll(die)
        moves = model.moves(die)
        assert game.legal_moves() == moves  # so a move is offered whenever one exists
        # Half the time the foremost token outside home, or a game could take thousands of rolls.
        forward = max(moves, key=lambda move: (move.source < 40, move.source), default=None)
        move = moves[rng.integers(len(moves))] if moves and rng.random() < 0.5 else forward
        if move:
            game.play(move)
        model.finish_roll(die, move)
        view = game.view()
        assert (view.tokens, view.turn) == (tuple(map(tuple, model.tokens)), model.turn)
        assert [len(own) for own in view.tokens] == [rules.tokens] * players
        places = [
            (seat, p) if p >= 40 else square(players, seat, p)
            for seat, own in enumerate(view.tokens)
            for p in own
            if p >= 0
        ]
        assert len(set(places)) == len(places)
        assert game.over == any(min(own) >= 40 for own in model.tokens)
    assert game.winners == (model.turn,)


@given(st.sampled_from(EVERY_RULES), st.integers(2, 4), st.integers(0, 10**6))
def test_any_rules_conserve_tokens_keep_them_apart_and_offer_every_move(rules, players, seed):
    check_against_the_model(rules, players, seed)


@pytest.mark.parametrize("home", ["bounce", "stay", "exact"])
@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_alone_agrees_with_the_model(home, switch):
    tokens = 1 if (home, switch) == ("stay", "no_jumping") else 4
    check_against_the_model(Rules(home, tokens, **{switch: True}), 4, 1)


@pytest.mark.slow
def test_every_game_ends_under_every_combination_of_switches():
    for number, rules in enumerate(EVERY_RULES):
        agents = ["da-eager", "ad-hedge", "random", "expert"][: 2 + number % 3]
        games = gamelab.simulate(rules, agents, 2, number, jobs=1, progress=False).games
        assert games["finished"].all(), rules
        assert games["hits"].sum() == games["sent_back"].sum()


def test_each_waiting_token_is_a_move_with_a_six_only():
    assert at([[], []], 6).legal_moves() == [Move(token, -1, 0) for token in range(4)]
    assert at([[], []], 5).view().turn == 1


def test_a_six_gives_another_roll_even_without_a_move():
    assert at([[39], []], 6, home="exact", tokens=1).view().turn == 0


def test_two_players_sit_opposite_and_three_do_not():
    assert at([[], []]).view().starts == (0, 20)
    assert at([[], [], []]).view().starts == (0, 10, 20)


def test_landing_on_an_opponent_sends_it_back():
    game = at([[18], [1]], 3)
    game.play("0")
    assert game.view().tokens == ((21, -1, -1, -1), (-1,) * 4)


def test_a_token_lands_neither_on_its_own_colour_nor_where_it_stood():
    assert targets(at([[3, 5], []], 2)) == {5: 7}
    assert targets(at([[41, 5], []], 4)) == {5: 9}


@pytest.mark.parametrize(
    ("home", "expected"), [("bounce", {39: 41, 43: 37}), ("stay", {39: 41}), ("exact", {})]
)
def test_the_home_rule_decides_what_overshooting_does(home, expected):
    assert targets(at([[39, 43], []], 6, home=home, tokens=2)) == expected


def test_a_token_that_bounces_out_can_hit():
    assert Move(0, 43, 37, True) in at([[43], [17]], 6).legal_moves()


def test_entering_and_clearing_come_before_a_compulsory_hit():
    duties = {"must_enter": True, "clear_start": True, "must_hit": True}
    assert targets(at([[15], [1]], 6, **duties)) == {-1: 0}
    assert targets(at([[15, 0], [1]], 6, **duties)) == {0: 6}
    assert targets(at([[15, 0], [1]], 6, **duties, tokens=2)) == {15: 21}


def test_three_tries_are_only_for_a_player_who_is_stuck():
    for home_token, tries in ((43, 3), (42, 1)):
        game = at([[home_token], []], home="exact", three_tries=True)
        for _ in range(tries):
            assert game.view().turn == 0
            game.roll(3)
        assert game.view().turn == 1


def test_the_official_rules_are_the_boxed_game():
    assert Rules.official() == Rules("exact", 4, True, True, True)
    assert Game(Rules.official(), 2, dice="manual").view().tokens == ((0, -1, -1, -1),) * 2


def test_contradictory_switches_are_refused_by_name():
    with pytest.raises(ValueError, match=r"home='stay' contradicts no_jumping=True"):
        Rules(home="stay", no_jumping=True)


@pytest.mark.parametrize(
    "wrong",
    [{"home": "bonce"}, {"home": None}, {"tokens": 0}, {"tokens": 5}, {"tokens": True}]
    + [{name: 1} for name in SWITCHES],
    ids=repr,
)
def test_a_wrong_rule_is_named(wrong):
    with pytest.raises((ValueError, TypeError), match=next(iter(wrong))):
        Rules(**wrong)


def test_danger_is_within_six_of_an_opponent_whose_path_passes_or_on_a_waiting_ones_start():
    # Seat 1 stands on square 17 and turns into its home row after square 19.
    view = at([[18, 20, 16, 40], [37]]).view()
    assert view.unsafe == (18, 19, 20)
    assert view.in_danger == ((True, True, False, False), (True, False, False, False))
    assert at([[], [37]], tokens=1).view().unsafe == (18, 19)


def test_places_follow_tokens_home_and_then_steps():
    start = Game.from_position([[39], [5], [25], []], die=1, rules=Rules(tokens=1))
    run = gamelab.simulate(start.rules, ["random"] * 4, 1, start=start)
    assert run.games["place"].tolist() == [1, 3, 2, 4]


def test_rolls_are_counted_for_each_seat():
    run = gamelab.simulate(Rules(), mensch.BATTLE, 1, seed=1, shuffle_seats=False)
    rolled = [step.seat for step in run.replay(0).history if step.dice]
    assert run.games["rolls"].tolist() == np.bincount(rolled).tolist()


@pytest.mark.parametrize(
    ("tokens", "more", "message"),
    [
        ([[]], {}, "tokens must have 2 to 4"),
        ("1 2", {}, "tokens must be a list"),
        ([[44], []], {}, r"tokens\[0\]\[0\] must be a whole number from -1 to 43"),
        ([[1, 2, 3, 4, 5], []], {}, r"tokens\[0\] must have 0 to 4"),
        ([[41, 41], []], {}, "two tokens on position 41"),
        ([[25], [5]], {}, "both stand on ring square 25"),
        ([[40, 41, 42, 43], []], {}, "all home"),
        ([[], []], {"to_move": 2}, "to_move"),
        ([[], []], {"die": 7}, "die"),
        ([[], []], {"rules": "official"}, "rules"),
    ],
)
def test_an_impossible_position_is_refused(tokens, more, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Game.from_position(tokens, **more)


def test_an_entered_position_can_be_saved():
    game = Game.from_position([[3, 18], [1], [40]], 1, 3, rules=Rules.official(), seed=1)
    game.play("token 0")
    assert repr(gamelab.load(game.save("game.json")).view()) == repr(game.view())


@pytest.mark.parametrize(
    ("tokens", "rules", "reason"),
    [
        ([-1, 5], {}, "it takes a six"),
        ([40, 5], {"home": "stay"}, "it is home"),
        ([42, 5], {"home": "exact"}, "a 2 would overshoot"),
        ([42, 5], {}, "bounce back"),
        ([3, 5], {}, "in the way"),
        ([9, 0], {"clear_start": True}, "demand another move"),
    ],
)
def test_a_token_that_cannot_move_says_why(tokens, rules, reason):
    with pytest.raises(ValueError, match=f"token 0 cannot move, since .*{reason}"):
        at([tokens, []], 2, **rules).play("Token 0")


@given(st.text() | st.from_regex(r"(token)? *-?\d{0,3}", fullmatch=True))
def test_any_text_is_a_move_or_a_clear_refusal(text):
    game = at([[3, 18], [1]], 3)
    try:
        game.play(text)
    except ValueError:
        assert game.history == ()
    else:
        assert str(game.history[0].move.token) in text


def test_a_learner_sees_the_table_from_its_own_seat():
    features = Game.engine.features
    first = Game.from_position([[3], [7, 41]], 0, 2).view()
    second = Game.from_position([[7, 41], [3]], 1, 2).view()
    assert np.array_equal(features(first), features(second))
    assert features(first).sum() == 2 * 4 + 1
