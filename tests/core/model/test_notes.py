"""Notes of a real game: people's own words for its moves, and for what came of them."""

import contextlib
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino, read_game
from gamelab.core.errors import NotationError
from gamelab.core.model.transcripts.claims import events_at, facts_of
from tests.support.games import every_bundled_game, package, play_randomly
from tests.support.rulebooks import Kuhn, Pig

PICKOMINO = "Pickomino\nplayers: Red, Blue\n"
RED_HAS_27 = f"{PICKOMINO}Red: rolls w w w 4 4 4 1 2, keep worm, rolls 4 4 4 1 2, keep 4"
RED_TOOK_27 = f"{RED_HAS_27}, stop\n"
BLUE_PASSED = f"{RED_TOOK_27}Blue: rolls 1 1 1 1 1 1 1 1, keep 1\n"
LAST_DIE = f"{PICKOMINO}Red: rolls w w w w 1 1 1 1, keep worm, rolls 2 2 2 2"
PERUDO = "Perudo\nplayers: Red, Blue, Green\n"
DUDO = f"{PERUDO}Red: 5x3\nBlue: dudo"
MENSCH = "Mensch\nplayers: Blue, Yellow\nposition: tokens=[[3, 15], [1]]\n"
PATCHWORK = "Patchwork\nplayers: Green, Yellow\nposition: circle=[1, 18, 21, 4]\n"
CRISSCROSS = "Criss Cross\nplayers: Red\nRed: rolls 3\nroll 4 1\n"


def each(before, plain, *spellings):
    return [(before + plain, before + spelling) for spelling in spellings]


SPELLINGS = [
    *each(
        f"{PICKOMINO}Red: rolls w w w 4 4 4 1 2",
        ", keep worm",
        *(
            ", keeps the worms",
            ", kept w",
            ", keep w w w",
            ", keeps 3 worms",
            " / keeps 3 w",
            ", takes the worms",
        ),
        *(" and keeps all three worms", " keeps www", ". Sets aside the worms.", " -> keep W"),
        *(
            ", keeps worms (15)",
            ", keeps worms, total 15",
            ", keep w = 15",
            ", kept w, rolls again",
        ),
    ),
    *each(
        f"{PICKOMINO}Red: rolls w w w 4 4 4 1 2, ",
        "keep 4",
        *(
            "keep 4 4 4",
            "keep 444",
            "keeps 4, 4, 4",
            "keep three 4s",
            "keeps 3x4",
            "holds the fours",
        ),
    ),
    *each(
        PICKOMINO,
        "Red: rolls w w w 4 4 4 1 2",
        *("Red rolled 3 worms, three 4s, a 1 and a 2", "Red - w-w-w-4-4-4-1-2", "R - www44412"),
        *("Round 1\nRed threw 3xw 3x4 1 2", "- Red: had w w w 4 4 4 1 2", "Red starts\nwww44412"),
    ),
    *each(
        RED_HAS_27,
        ", stop",
        *(", stops", ", takes 27", ", stops and takes 27", " and took tile 27.", ", stop (27)"),
        *(
            ", stops at 27",
            ", stop, gets the 27",
            ", stop -> 27",
            ", takes tile 27 (2 worms)",
            "\nRed took 27.",
            ", decides to stop",
        ),
        *(", stop\nRed has 2 worms\nScore: Red 2, Blue 0", ", stop\n----\nBlue's turn"),
    ),
    *each(LAST_DIE, ", keep 2", ", keep 2, stop", ", keep 2, stop, takes 28", ", takes 28"),
    *each(
        f"{RED_HAS_27}, rolls 4 w", "", ", bust", " - bust!", " (1 in 18) and went bust", ", busts"
    ),
    *each(
        f"{BLUE_PASSED}Red: rolls 1 1 1 1 1 1 1 1",
        ", keep 1",
        ", keep 1, bust, returns 27",
        ", bust, loses the 27, 36 is turned over",
        "\nRed ran out of dice and went bust, returning 27; 36 was turned over.",
    ),
    *each(BLUE_PASSED, "", "Round 2", "Round 2:", "--- Round 2 ---", "**Turn 3**", "Blue: bust"),
    *each(
        f"{RED_TOOK_27}Blue: rolls w w w 4 4 4 1 2, w, rolls 4 4 4 1 2, 4, ",
        "stop",
        *("steals 27", "stole 27 from Red", "stops and takes Red's 27", "steals from Red"),
    ),
    *each(
        PERUDO,
        "Red: 4x3",
        *("Red: bids 4x3", "Red - four 3s", "Red – 4 threes", "Red bids four 3's", "Red, 4x3"),
        *("Red opens with 4 x 3.", "Red says: four threes!", "Round 1: Red 4x3", "Red\t4x3"),
    ),
    *each(f"{PERUDO}Red: 4x3\n", "Blue: 2 pacos", "Blue: 2 ★", "Blue raises to 2★", "Blue: 2x★"),
    *each(
        PERUDO,
        "Red: rolls 1 3 3 5 6\nRed: 4x3",
        *("Red: had 1 3 3 5 6\nRed: 4x3", "Red: ★ 3 3 5 6, 4x3", "Red holds p3356 and bids 4x3"),
        *(
            "Red: 4x3\nRed had ★, 3, 3, 5, 6",
            "Red (1 3 3 5 6): 4x3",
            "Red has a paco, two 3s, a 5 and a 6; 4x3",
        ),
    ),
    *each(
        f"{PERUDO}Red: rolls 2 2 3 4 5\nBlue: rolls 1 3 3 5 6\nGreen: rolls 2 2 2 2 2\nRed: 5x3",
        "\nBlue: dudo",
        *("\nBlue: liar", "\nBlue calls dudo!", ", Blue doubts", "\nBlue: Dudo, there were 4"),
        *("\nBlue: dudo (only four 3s)", "\nBlue: dudo - right", "\nBlue challenges Red"),
        *(
            "\nBlue: calls Red a liar",
            ", Blue calls Red's bluff and is right",
            "\nGreen: pass\ndudo, was right",
        ),
        "\nBlue: dudo. There were 4. Red loses a die (4 left).\nRound 2\nRed opens",
        "\nBlue: dudo, Red loses a die and is down to 4\nRed had 2 2 3 4 5",
        "\nBlue: dudo\nLast dudo by Blue was right\nRed has 4 dice",
    ),
    *each(
        f"{MENSCH}Blue: rolls 6, ",
        "token 1 from 15 to 21 and hits",
        *(
            "moves 15 to 21",
            "moved piece 1",
            "moves the piece on 15",
            "lands on 21",
            "moves token 1 by 6",
            "hits Yellow",
            "15-21 and knocks out Yellow",
            "to 21",
        ),
        *("15 -> 21, sends Yellow home, rolls again", "15-21 hits Yellow", "15-21, Yellow is hit"),
    ),
    *each(
        MENSCH,
        "Blue: rolls 6, token 2 enters",
        *(
            "Blue rolls a 6 and enters a token",
            "Blue: six, brings a piece out",
            "Blue: 6, comes in",
        ),
    ),
    *each(
        "Mensch\nplayers: Blue, Yellow\n",
        "Blue: rolls 3\nYellow: rolls 6, enter, rolls 2, 0-2",
        "Blue: rolls a three, can't move\nYellow: rolls 6, out, rolls 2, moves 2",
        "Blue rolled 3 - no move\nYellow: 6, rolls 2, moves 2 squares\nRound 2",
    ),
    *each(
        PATCHWORK,
        "Green: buy 1 on a1 b1",
        *("Green bought patch 1 and put it on a1 and b1", "Green takes #1, a1 to b1"),
        "Green buys 1 at a1 b1, pays 2 buttons and moves to 1\nGreen has 3 buttons left",
    ),
    *each(
        PATCHWORK,
        "Green: advance",
        *("Green passed", "Green advances 1 step", "Turn 1: Green advances to 1, takes a button"),
    ),
    *each(
        CRISSCROSS,
        "Red: b1 c1",
        *("Red: writes 4 in b1 and 1 in c1", "Red: 1 at c1, 4 at b1", "Red: c1=1 b1=4"),
        *("Red places b1 and c1\nRound 2", "Red: B1/C1"),
    ),
    *each(
        "Criss Cross\n",
        "Red: rolls 3\nroll 4 4",
        *(
            "Red starts with a 3\nRound 1: rolled a double 4",
            "Red: 3\nRoll 1: 4 4",
            "Red: 3\nThe table rolled 4 and 4",
        ),
    ),
]


def seen(game):
    """All but the stand-ins."""
    known = [step for index, step in enumerate(game.history) if index not in game.unknown]
    return known, game.names, game.rules, game.to_move


@pytest.mark.parametrize(("plain", "spelled"), SPELLINGS, ids=lambda text: text[-28:])
def test_a_natural_spelling_is_the_same_game(plain, spelled):
    assert seen(read_game(spelled)) == seen(read_game(plain))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{RED_HAS_27}, takes 26", "line 3: 'takes 26' does not fit.* Red took 27"),
        (f"{RED_HAS_27}, stop, bust", "'bust' does not fit the game, in which Red took 27"),
        (f"{RED_HAS_27}, steals 27", "'steals 27' does not fit"),
        (f"{RED_HAS_27}\nRound 2", "line 4: .* it is round 1"),
        (f"{RED_TOOK_27}Blue takes 27", "'takes 27' does not fit"),
        (f"{RED_TOOK_27}Red wins", "'wins' does not fit"),
        (f"{RED_TOOK_27}Score: Red 3, Blue 0", "Red has a score of 2"),
        (f"{RED_HAS_27}, rolls 4 2, bust", "'bust' does not fit"),
        (f"{PICKOMINO}Red: rolls w w w 4 4 4 1 2, keep 4 4", "has 3, not 2"),
        (f"{PICKOMINO}Red: rolls w w w 4 4 4 1 2, stops", "must be kept first"),
        (f"{PICKOMINO}Red: rolls w w w 4 4 4 1 2, kepe 4", "word 'kepe' is not .*mean 'ke"),
        (f"{RED_HAS_27}, rolls 4 w, bsut", "line 3: the word 'bsut' is not understood"),
        (f"{DUDO}, there were 16", "line 4: 'there were 16' does not fit"),
        (f"{DUDO}, there were 5, Red loses a die", "line 4: 'loses a die' does not fit"),
        (f"{DUDO}, there were 0\nRed had 3 3 4 5 6", "line 4: 'there were 0' does not fit"),
        (f"{DUDO}, Green loses a die", "line 4: 'loses a die' does not fit"),
        (f"{PERUDO}Red: 33333, 5x3\nGreen: pass\ndudo, was right", "line 5: 'was right' does not"),
        (f"{RED_HAS_27}\nstop, has 0 worms", "Red has 2 worms"),
        (f"{RED_TOOK_27}Blue: bust", "only a roll that fails may be left out. A roll of Blue"),
        (f"{RED_TOOK_27}Blue has 3 worms", "Blue has 0 worms. A roll of Blue"),
        (f"{DUDO}, hooray", "line 4: the word 'hooray' is not understood"),
        (f"{PERUDO}Red: 5x3\nRed loses a die", "line 4: 'loses a die' does not fit"),
        (f"{MENSCH}Blue: 6, 3-9 and hits", "hits no one"),
        (f"{MENSCH}Blue: 2, moves 2", "fits several tokens"),
        (f"{MENSCH}Blue: 2, moves the piece on 1", "no token is on 1"),
        (f"{MENSCH}Blue: 2, moves forward 1", "the die shows 2, not 1"),
        (f"{MENSCH}Blue: 2, no move", "'no move' does not fit"),
        (f"{PATCHWORK}Green: advances 3", "goes 1 step, to step 1"),
        (f"{PATCHWORK}Green: 1 a1 b1, pays 3", "Green paid 2 buttons"),
        (f"{CRISSCROSS}Red: 4 in b1 and 2 in c1", "the roll is 4 and 1, not 4 and 2"),
    ],
    ids=lambda text: text[-28:],
)
def test_a_note_that_is_untrue_or_unclear_is_refused(text, message, monkeypatch):
    monkeypatch.setattr("gamelab.core.model.transcripts.stand_ins.TRIES", 40)
    with pytest.raises(ValueError, match=message):
        read_game(text)


@pytest.mark.parametrize(
    ("note", "dice"),
    [
        (", there were 4", (4, 5, 5)),
        (", four 3s", (4, 5, 5)),
        ("\n(4 threes, Red loses)", (4, 5, 5)),
        ("\nDice left: Red 5, Blue 4, Green 5", (5, 4, 5)),
        ("\nHands: Red 22222, Blue 33456, Green 11456", (4, 5, 5)),
        (", there were 5", (5, 4, 5)),
        (", there were 14", (5, 4, 5)),
        (", there were none", (4, 5, 5)),
        (", loses a die", (5, 4, 5)),
        ("\nRed loses a die", (4, 5, 5)),
        (" and was wrong", (5, 4, 5)),
    ],
)
def test_a_note_settles_a_call_with_no_hands_shown(note, dice):
    assert read_game(DUDO + note).view().dice == dice  # and it gives no warning


@pytest.mark.parametrize("call", ["dudo", "calza"])
@pytest.mark.parametrize("found", [1, 3, 4])
def test_a_call_on_stand_ins_is_written_with_how_it_came_out(call, found):
    game = read_game(f"Perudo\nplayers: Red, Blue\nRed: 3x3\nBlue: {call}, there were {found}")
    again = read_game(game.transcript())  # and it gives no warning
    assert (again.view().dice, again.transcript()) == (game.view().dice, game.transcript())
    for step in ("12345"[: game.view().dice[0]], "12345"[: game.view().dice[1]], "1x2", "dudo"):
        (game.roll if game.to_move == gamelab.CHANCE else game.play)(step)
    assert game.transcript().count(", was ") == 1  # known dice speak for themselves


def test_a_whole_game_of_perudo_is_read_from_its_bids_and_counts():
    game = gamelab.simulate(perudo.Rules(dice=3), ["idm"] * 3, 1, seed=2).replay(0)
    lines, replay = ["Perudo", "3 dice each", "players: 3"], game.copy()
    for index, step in enumerate(game.history):
        if step.dice is None and str(step.move) != "pass":
            lines.append(f"{game.names[step.seat]} - {step.move}")
        if str(step.move) in ("dudo", "calza"):
            replay = game.copy()
            replay._rewind(index + 1)
            lines[-1] += f", there were {replay.view().past_rounds[-1].found}"
    read = read_game("\n".join(lines))
    assert [step.move for step in read.history] == [step.move for step in game.history]
    found = [[past.found for past in each.view().past_rounds] for each in (read, game)]
    assert (found[0], read.winners) == (found[1], game.winners)


def test_a_hand_that_was_had_belongs_to_the_round_beside_it():
    rounds = "Red: 5x3\nBlue: dudo, there were 2\n", "Red: 2x4\nBlue: dudo, there were 1\n"
    hands = "Red had 2 2 3 5 6\n", "Red had 2 4 5 5\n"
    before = read_game(PERUDO + hands[0] + rounds[0] + hands[1] + rounds[1])
    after = read_game(PERUDO + rounds[0] + hands[0] + rounds[1] + hands[1])
    assert seen(before) == seen(after)
    assert [past.hands[0] for past in after.view().past_rounds] == [(2, 2, 3, 5, 6), (2, 4, 5, 5)]


def test_a_bust_needs_no_dice_and_stays_without_them():
    game = read_game(f"{BLUE_PASSED}Red: rolls 5 5 5 5 w 1 1 2, keep 5, bust")
    assert (game.view().stacks, game.view().turned) == (((), ()), (36,))
    assert game.unknown == (len(game.history) - 1,)
    assert "keep 5, rolls ?, went bust" in game.transcript()
    assert seen(read_game(game.transcript())) == seen(gamelab.load(game.save("a.json")))
    unwritten, written = (read_game(RED_HAS_27 + end) for end in (", bust", ", rolls 4 w"))
    assert unwritten.state == written.state
    reports = [gamelab.analyse(each, "worms").players["luck"] for each in (unwritten, written)]
    assert reports[0].tolist() == pytest.approx(reports[1].tolist())


@every_bundled_game
def test_all_that_a_log_tells_is_read_back(name):
    game = play_randomly(package(name).Game(players=2, seed=1, first=0), 45)
    game.names = "Ann", "Bo"
    lines, past = [name, "players: Ann, Bo"], game.copy()
    told = []
    for index, step in reversed(list(enumerate(game.history))):
        past._rewind(index + 1)
        events = [*events_at(game, index), *facts_of(past)]
        told[:0] = [str(step), *(event.told(game.names) for event in events)]
    told += ["game over" if game.finished else "unfinished"]
    assert read_game("\n".join(lines + told)).history == game.history


@every_bundled_game
@given(st.data())
def test_any_words_of_a_game_give_a_game_or_a_value_error(name, data):
    kind = package(name).Game
    game = play_randomly(kind(players=2, seed=1, first=0), data.draw(st.integers(0, 3)))
    game.names = "Ann", "Bo"
    marks = [*",,;-()?:★@=.", "Ann", "Bo", "a1", "b1", "3x4", "21", *"0123456"]
    word = st.sampled_from(sorted(set(kind.engine.language.meanings.values()))) | st.sampled_from(
        marks
    )
    said = " ".join(data.draw(st.lists(word, min_size=1, max_size=5)))
    steps = len(game.history)
    with contextlib.suppress(ValueError), warnings.catch_warnings(action="ignore"):
        read = read_game(game.transcript().replace("unfinished", said))
        assert read.history[:steps] == game.history
    try:
        game.play(said)
    except ValueError:
        assert len(game.history) == steps
    else:
        assert sum(step.dice is None for step in game.history[steps:]) == 1


def test_a_rulebook_of_ones_own_has_rounds_and_scores():
    text = "Round 1\nRed: rolls 4, hold, scores 4\nBlue: roll, rolls 1\nRound {}"
    assert read_game(text.format(2), Pig).scores == (4, 0)
    with pytest.raises(ValueError, match="it is round 2"):
        read_game(text.format(3), Pig)


@pytest.mark.parametrize(
    ("heading", "rules"),
    [
        *[
            (f"Perudo\n{line}", perudo.Rules(calza="turn"))
            for line in (
                *("Rule: calza=turn\nplayers: 2", "rules calza=turn\nplayers: 2"),
                *("players: 2\ncalza = turn", "players 2\nHouse rule - calza turn"),
                *("Date: Friday\nCalza: turn\nplayers: 2", "Ruels: calza=turn\nplayers: 2"),
            )
        ],
        ("Perudo\nplayers: 2\nNote: no calza\ndice=3", perudo.Rules(dice=3, calza="off")),
        ("Perudo (official rules)", perudo.Rules.official()),
        ("Perudo, 2 dice each, no calza", perudo.Rules(dice=2, calza="off")),
        ("Perudo\nRule: no palifico\nRule: lower face", perudo.Rules(5, True, palifico=False)),
        ("Club night at table 3\nStake=5\nFriday's Perudo\ngame: Perudo", perudo.Rules()),
        ("Friday's game of Perudo", perudo.Rules()),
        ("Heckmeck am Bratwurmeck", pickomino.Rules()),
        *[
            (f"Heckmeck\nrules: tiles={tiles}, dice=7", pickomino.Rules(7, [21, 22, 23]))
            for tiles in ("21-23", "21 22 23", "21,22,23", "21 to 23", "[21–23]")
        ],
        ("Criss Cross, table 3", crisscross.Rules()),
        ("Mensch ärgere Dich nicht\nno jumping", mensch.Rules(no_jumping=True)),
        ("Patchwork: 5 January 2024", patchwork.Rules()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_rules_are_found_however_the_heading_gives_them(heading, rules):
    assert read_game(f"{heading}\nunfinished").rules == rules


@pytest.mark.parametrize("line", ["rules calsa=turn", "calsa=turn", "House rules no wilds"])
def test_a_rule_that_is_not_known_is_no_title(line):
    with pytest.raises(ValueError, match="line 2: a rule must be one of"):
        read_game(f"Perudo\n{line}\nplayers: 2")


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("Red: 2x4\nBlue: 3x4\nR: 4x4", ("Red", "Blue")),
        ("R: 2x4\nBlue: 3x4\nRed: 4x4\nBl: 5x4\nR: 6x4\nBlue: 7x4", ("Red", "Blue")),
        ("Ann: 2x4\nAnna: 3x4", ("Ann", "Anna")),
        ("Red - two 4s\nBlue - three 4s", ("Red", "Blue")),
        ("Date: Friday\nRound 1:\nRed bids 2x4\nBlue bids: 3x4", ("Red", "Blue")),
    ],
)
def test_unlisted_players_are_found_by_their_lines(lines, names):
    assert read_game(f"Perudo\n{lines}").names == names


def test_a_players_line_is_never_taken_for_a_rule():
    with pytest.raises(ValueError, match=r"line 2: .*goal=50"):
        read_game("players: Red, Blue\nRed: goal=50", Pig)


def test_a_short_name_that_may_be_another_player_is_asked_about():
    with pytest.raises(ValueError, match="list everyone"):
        read_game("Perudo\nAnna: 2x4\nBob: 3x4\nAnn: 4x4")


def test_an_error_is_its_message_alone():
    with pytest.raises(NotationError) as caught:
        read_game(f"{RED_HAS_27}, wibble")
    assert len(caught.traceback) == 2
    assert caught.value._render_traceback_() == [f"NotationError: {caught.value}"]


@pytest.mark.parametrize("line", ["Red:{}2x4", "Red{}2x4", "{}Red: 2x4", "Red: 2{}x{}4 # {}"])
def test_a_million_spaces_are_one(line):
    assert read_game(PERUDO + line.replace("{}", " " * 1_000_000)).view().bid == (2, 4)


@pytest.mark.parametrize(
    ("before", "typed", "step"),
    [
        (PERUDO, "had ★ 3 3 5 6", "seat 0 rolls 1 3 3 5 6"),
        (PERUDO, "Red - rolled 1 3 3 5 6", "seat 0 rolls 1 3 3 5 6"),
        (f"{PERUDO}Red: 2x3\nGreen: pass", "bids 3x3", "seat 1: 3x3"),
        (f"{PERUDO}Red: 2x3\nGreen: pass", "Blue - four 3s", "seat 1: 4x3"),
        (f"{PERUDO}Red: 2x3\nGreen: pass", "liar", "seat 1: dudo"),
        (f"{PERUDO}Red: 2x3\nGreen: pass", "Blue: calls Red a liar", "seat 1: dudo"),
        (f"{PERUDO}Red: 2x3\nGreen: pass", "doubts Red", "seat 1: dudo"),
        (f"{PICKOMINO}Red: www44412", "keeps the worms", "seat 0: keep worm"),
        (f"{PICKOMINO}Red: www44412", "Red: keep 4 4 4", "seat 0: keep 4"),
        (f"{PICKOMINO}Red: www44412, w", "rolls 2 worms, 1 2 3", "seat 0 rolls 6 6 1 2 3"),
        (f"{PICKOMINO}Red: www44412, w", "bust", "seat 0 rolls 6 6 6 6 6"),
        (RED_HAS_27, "stops", "seat 0: stop"),
        (RED_HAS_27, "takes 27", "seat 0: stop"),
        (f"{MENSCH}Blue: 6", "hits Yellow", "seat 0: token 1 from 15 to 21 and hits"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_game_and_so_its_table_takes_the_same_words(before, typed, step):
    game = read_game(before)
    steps = len(game.history)
    (game.roll if game.to_move == gamelab.CHANCE else game.play)(typed)
    assert list(map(str, game.history[steps:])) == [step]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Blue: stop", "not the turn of Blue"),
        ("takes 26", "Red took 27"),
        ("rolls again, 1 2", "one at a time"),
        ("Round 1", "is so already"),
        ("stopp", "the word 'stopp' is not understood"),
    ],
)
def test_typed_words_that_do_not_fit_leave_the_game_as_it_was(typed, message):
    game = read_game(RED_HAS_27)
    with pytest.raises(ValueError, match=message):
        game.play(typed)
    assert game.history == read_game(RED_HAS_27).history


def answer(game, typed):
    """The message for some typed text, or else the step that it took."""
    steps = len(game.history)
    try:
        (game.roll if game.to_move == gamelab.CHANCE else game.play)(typed)
    except ValueError as error:
        assert len(game.history) == steps
        return f"refused: {error}"
    return str(game.history[steps])


@pytest.mark.parametrize(
    "typed",
    [
        *("Blue shows 3 3 3 3 3", "Blue had 3 3 3 3 3", "Blue shows 33333, Red: dudo"),
        *("dudo, there were 0", "dudo, five 3s", "dudo, Blue loses a die", "dudo, Red has 4 dice"),
        *("dudo, was right", "dudo, was wrong", "calza, was right", "dudo, Red starts"),
        *("dudo, rolls 1 2 3 4", "dudo, Blue: 2x2", "dudo, Blue shows 33333", "dudo, hooray"),
    ],
)
@pytest.mark.parametrize(
    "position",
    [
        "Red: rolls 22456\nBlue: rolls {}\nRed: 2x2\nBlue: 5x3",
        "first: Blue\nRed: rolls 22456\nBlue: rolls {:.1} ? ? ? ?\nBlue: 5x3",
        "Red: rolls 22456\nBlue: rolls {}",
    ],
    ids=["bid", "stand-ins", "opening"],
)
def test_the_answer_to_typed_words_tells_nothing_of_hidden_dice(position, typed):
    text = f"Perudo\nplayers: Red, Blue\n{position}"
    one, other = (answer(read_game(text.format(hand)), typed) for hand in ("33333", "22456"))
    assert one == other
    assert one.startswith("refused")


def test_a_roll_that_is_typed_tells_nothing_of_the_hand_before_it():
    for typed in ("Red shows 33333", "Red shows 33333, Blue rolls 12345", "12345, Red: 2x2, dudo"):
        games = (read_game(f"{PERUDO}Red: rolls {hand}") for hand in ("33333", "22456"))
        assert len({answer(game, typed) for game in games}) == 1


def test_a_table_asks_for_the_call_alone():
    table = perudo.Table(seats=["person", "naive"], seed=3, names=["Red", "Blue"])
    table.play("2x3")
    for typed in ("Blue shows 1 1 1 1 1", "dudo, there were 0", "dudo, there were 3"):
        table.play(typed)
        assert str(table.error).startswith("type one move or roll alone")


class Telling(Kuhn):
    """A player's moves, and the scores all along, depend on the cards."""

    def moves(self, state):
        return ["pass", "bet", f"flash {state.cards[len(state.calls) % 2]}"]

    def scores(self, state):
        return state.cards or (0, 0)


@pytest.mark.parametrize(
    "typed",
    [
        *("B: flash 1", "B: fold", "bet, fold", "B: score 1", "bet, score 1", "winner: A"),
        *("pass, pass, wins", "A: bet", "A: flash 2"),
    ],
)
def test_the_answer_to_typed_words_tells_nothing_that_a_rulebook_hides(typed):
    games = [read_game(f"players: A, B\nroll 2 {card} {4 - card}", Telling) for card in (1, 3)]
    assert games[0].view().state == games[1].view().state != games[0].state != games[1].state
    one, other = (answer(game, typed) for game in games)
    assert one == other
    assert one.startswith("refused") != typed.startswith("A:")
