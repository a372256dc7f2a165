"""What every game promises."""

import dataclasses
import json
import pickle
import xml.etree.ElementTree

import numpy as np
import pytest

import gamelab
from gamelab.core.model.rules import plain
from gamelab.ui.plots import boards
from tests.support.games import any_move, every_bundled_game, every_game, package, play_randomly


def table_of(name, first="random"):
    return [first] + ["random"] * (max(package(name).Game.engine.players[0], 2) - 1)


def fields_of(view):
    kind = type(view)
    return [n for n in dir(kind) if n[0] != "_" and isinstance(getattr(kind, n), property)]


@every_game
def test_rules_are_frozen_and_survive_json(name):
    rules = package(name).Rules()
    again = type(rules)(**json.loads(json.dumps(plain(rules))))
    assert again == rules == pickle.loads(pickle.dumps(rules))
    assert hash(again) == hash(rules)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(rules, dataclasses.fields(rules)[0].name, 1)


@every_game
def test_a_game_ends_with_winners_at_every_table_size(name):
    game_type = package(name).Game
    for players in game_type.engine.players:
        game = play_randomly(game_type(players=players, seed=players))
        assert game.finished
        assert game.to_move is None
        assert game.legal_moves() == []
        assert len(game.scores) == players
        assert {game.scores[seat] for seat in game.winners} == {max(game.scores)}


@every_game
def test_moves_are_distinct_in_value_in_print_and_as_actions(name):
    game = package(name).Game(seed=2)
    engine = game.engine
    for step in range(60):
        if game.over:
            break
        moves = game.legal_moves()
        actions = {engine.action(game.rules, game.players, move) for move in moves}
        assert len(set(moves)) == len(set(map(str, moves))) == len(actions) == len(moves)
        assert min(actions) >= 0
        assert max(actions) < engine.actions(game.rules, game.players)
        twin = game.copy()
        twin.play(str(moves[-1]))
        assert twin.history[len(game.history)].move == moves[-1]
        play_randomly(game, 1, step)


@every_game
def test_entered_dice_give_the_same_game(name):
    rolled = play_randomly(package(name).Game(seed=3))
    entered = package(name).Game(seed=3, dice="manual")
    for step in rolled.history:
        assert (entered.to_move == gamelab.CHANCE) == (step.dice is not None)
        entered.play(step.move) if step.dice is None else entered.roll(step.dice)
    assert (entered.history, entered.scores) == (rolled.history, rolled.scores)


@every_game
def test_undo_never_rerolls(name):
    game = play_randomly(package(name).Game(seed=4), 5)
    move = game.legal_moves()[0]
    game.play(move)
    after = game.history
    game.undo()
    assert len(game.history) < len(after)
    game.play(move)
    assert game.history == after


@every_game
@pytest.mark.parametrize("nonsense", [None, 0, True, "nonsense", (), [1], np.zeros(3)], ids=repr)
def test_an_illegal_move_changes_nothing(name, nonsense):
    game = play_randomly(package(name).Game(seed=5), 3)
    before = game.history, game.legal_moves()
    with pytest.raises((ValueError, TypeError)):
        game.play(nonsense)
    assert (game.history, game.legal_moves()) == before


@every_game
def test_a_view_is_documented_and_cannot_be_written_to(name):
    game = play_randomly(package(name).Game(seed=6), 6)
    view = game.view()
    before = repr(view)
    for field in fields_of(view):
        assert getattr(type(view), field).__doc__, field
        value = getattr(view, field)
        assert not isinstance(value, np.ndarray) or not value.flags.writeable, field
    for field in [*fields_of(view), "anything"]:
        with pytest.raises(AttributeError):
            setattr(view, field, 0)
    play_randomly(game, 2)
    assert repr(view) == before


@every_game
def test_a_sample_looks_the_same_from_its_seat_and_plays_to_the_end(name):
    game = play_randomly(package(name).Game(seed=7), 6)
    sample = game.view().sample(np.random.default_rng(1))
    assert repr(sample.view()) == repr(game.view())
    assert sample.legal_moves() == game.legal_moves()
    assert play_randomly(sample).finished


@every_game
def test_a_saved_game_opens_and_goes_on_with_the_same_dice(name):
    game = play_randomly(package(name).Game(seed=8), 7)
    loaded = gamelab.load(game.save("game.json"))
    assert play_randomly(loaded).history == play_randomly(game).history


@every_game
def test_every_built_in_can_be_called_and_gives_a_hint(name):
    module = package(name)
    assert {"random", "expert"} <= set(module.AGENTS)
    game = play_randomly(module.Game(seed=9), 4)
    moves = game.legal_moves()
    for agent in module.AGENTS:
        assert module.agent(agent)(game.view(), moves, np.random.default_rng(1)) in moves
    hint = game.hint()
    assert set(hint["move"]) == set(moves)
    assert np.isfinite(hint["value"][0])


@every_game
def test_a_game_does_not_depend_on_the_games_before_it(name):
    run = gamelab.simulate(
        package(name).Rules(), table_of(name, "expert"), games=2, seed=10, jobs=1
    )
    gamelab.core.model.agents.prepared.cache_clear()
    rows = run.games[run.games["game"] == 1].sort_values("seat")
    assert run.replay(1).scores == tuple(rows["score"])


@every_game
def test_python_agents_play_the_same_game_as_the_game_class(name):
    rules = package(name).Rules()
    run = gamelab.simulate(rules, table_of(name, any_move), games=4, seed=11, jobs=1, record=2)
    assert np.allclose(run.games.groupby("game")["win"].sum(), 1)
    assert (run.games["turns"] > 0).any()
    for number, rows in run.games.groupby("game"):
        game = run.replay(number)
        assert game.scores == tuple(rows.sort_values("seat")["score"])
        assert set(game.winners) == set(rows["seat"][rows["win"] > 0])


@every_game
def test_a_run_goes_on_from_a_game(name):
    game = play_randomly(package(name).Game(seed=12), 5)
    run = gamelab.simulate(game.rules, ["random"] * game.players, games=3, seed=1, start=game)
    assert run.replay(2).history[: len(game.history)] == game.history
    assert run.replay(2).finished


@every_bundled_game
def test_a_board_is_drawn_before_the_dice_in_play_and_at_the_end(name):
    game_type = package(name).Game
    middle = play_randomly(game_type(seed=13), 8)
    for game in (game_type(seed=13, dice="manual"), middle, play_randomly(middle.copy())):
        assert xml.etree.ElementTree.fromstring(boards.draw(game.view())).tag.endswith("svg")
        assert game._repr_html_().startswith("<img")
    assert "data-target=" in boards.draw(middle.view(), middle.legal_moves(), middle.hint())


@every_bundled_game
def test_a_table_plays_hints_and_undoes(name):
    table = package(name).Table(seats=table_of(name, "person"), seed=14)
    before = table.game.history
    table.hint()
    assert table.error is None
    table.play(table.game.legal_moves()[0])
    assert table.error is None
    assert len(table.game.history) > len(before)
    table.undo()
    assert table.game.history == before
    table.click("nonsense")
    assert isinstance(table.error, ValueError)
    assert table.game.history == before


def same(one, other):
    return np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other


@every_bundled_game
@pytest.mark.parametrize("seed", [1, 2])
def test_a_view_and_its_board_are_the_same_under_rules_and_rulebook(name, seed):
    module = package(name)
    played = play_randomly(module.Game(seed=seed, first=0))
    games = [
        gamelab.Game(module.Rules(), played.players, dice="manual", first=0),
        gamelab.Game(module.Rulebook(), played.players, dice="manual"),
    ]
    for number, step in enumerate(played.history[:400]):
        for game in games:
            game.play(step.move) if step.dice is None else game.roll(step.dice)
        compiled, plain = (game.view(number % played.players) for game in games)
        assert type(compiled) is type(plain) is module.View
        for field in set(fields_of(compiled)) - {"rules"}:
            assert same(getattr(compiled, field), getattr(plain, field)), (number, field)
        if number % 9 == 0:
            first, second = (str(boards.draw(g.view(), g.legal_moves())) for g in games)
            assert first == second, number


@every_bundled_game
def test_turns_are_counted_the_same_under_rules_and_rulebook(name):
    module = package(name)
    run = gamelab.simulate(module.Rulebook(), ["random"] * 2, 3, seed=1, jobs=1)
    for number, rows in run.games.groupby("game"):
        game = module.Game(players=2, dice="manual", first=0)
        for step in run.replay(number).history:
            game.play(step.move) if step.dice is None else game.roll(step.dice)
        compiled = gamelab.simulate(game.rules, ["random"] * 2, 1, start=game)
        assert compiled.games["turns"].tolist() == rows.sort_values("seat")["turns"].tolist()


@every_game
def test_every_game_is_a_game(name):
    game = gamelab.Game(package(name).Rules(), seed=1)
    assert isinstance(game, gamelab.Game)
    assert type(game) is package(name).Game
