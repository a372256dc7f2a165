"""Files of rolls, as people save them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamelab import pickomino
from gamelab.core.files.tables import HeadedTable
from gamelab.pickomino import read_rolls

ROLLS = [(1, 2, 2, 4, 6), (3, 6, 6), (5,)]


def saved(text, encoding="utf-8"):
    Path("rolls.csv").write_bytes(text.encode(encoding))
    return "rolls.csv"


@pytest.mark.parametrize(
    "text",
    [
        "1 2 2 4 w\n3 w w\n5\n",
        "\ufeffOur rolls\r\n\r\n1224W\r\n3WW\r\n5",
        "1,2,2,4,w\n3,w,w,,\n5,,,,\n",
        "Friday;;\n;;\nRoll;Player;Dice\n1;Ann;1 2 2 4 w\n2;Ann;3, w, w\n3;Bo;5\n",
        "roll\tdie 1\tdie 2\tdie 3\tdie 4\tdie 5\n1\t1\t2\t2\t4.0\t6.0\n2\t3\t6\t6\n3\t5\n",
        'dice,note\n1224w,"late,\nand tired"\n3ww,\n5,\n',
        ",0,1,2,3,4\n0,1,2.0,2.0,4.0,6.0\n4,3,6.0,6.0,,\n17,5,,,,\n",
        "0,1,2,3,4\n1,2,2,4,6\n3,6,6,,\n5,,,,\n",
        "1E+00,2E+00,2,4,6\n3E+00,6,6\n5E+00\n",
        "0\n1224w\n3ww\n5\n",
        "2024-03-01\n1 2 2 4 w\n3 w w\n5\n",
        "3 March 2024, 2nd game\n1 2 2 4 w\n# tea\n3 w w\n5\n",
        "1. 1 2 2 4 w\n2. 3 w w\n3. 5\n",
        "1) 1224w\n2) 3ww\n3) 5\n",
        "1,1 2 2 4 w\n2,3 w w\n3,5\n",
        "0 1 2 2 4 w\n1 3 w w\n2 5\n",
        "Rolls\nturn,roll,result\n1,1,1 2 2 4 w\n1,2,3 w w\n2,1,5\n",
        "dice,roll,total\n5,1 2 2 4 w,14\n3,3 w w,13\n1,5,5\n",
        "| roll | dice |\n|---|---|\n| 1 | 1224w |\n| 2 | 3ww |\n| 3 | 5 |\n",
        "player,dice\nAnn,1,2,2,4,worm\nplayer,dice\nAnn,3,worm,worm\nBo,5\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_is_taken_as_people_save_it(text, encoding):
    assert (
        read_rolls(saved(text.lstrip("\ufeff") if encoding == "utf-16" else text, encoding))
        == ROLLS
    )


def test_a_counter_is_not_taken_for_the_dice_and_the_reader_says_what_it_took(capsys):
    assert read_rolls(saved("turn,roll,result\n1,1,2 2 4 w\n1,2,2 2 4 w")) == [(2, 2, 4, 6)] * 2
    assert "2 rolls from column result of rolls.csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "face,rolls\n1,12\n2,15\nw,35",
        "Count;Result\n12;1\n15;2\n;3\n35;worm\n62;Total",
        "1,2,3,4,5,w\n12,15,0,0,0,35",
    ],
)
def test_a_tally_gives_a_roll_for_each_die(text):
    assert pickomino.check_dice(read_rolls(saved(text))).attrs["counts"] == (12, 15, 0, 0, 0, 35)


def test_a_spreadsheets_many_empty_columns_are_not_each_tried_as_the_dice(monkeypatch):
    cut, cuts = HeadedTable.cut, []
    monkeypatch.setattr(HeadedTable, "cut", lambda *given: cuts.append(1) or cut(*given))
    lines = ["dice", "1224w", "3ww", "5"]
    assert read_rolls(saved("".join(f"{line}{',' * 1000}\n" for line in lines))) == ROLLS
    assert len(cuts) < 10


def test_the_user_settles_what_is_in_doubt():
    assert read_rolls(saved("dice,Kept\n1 2 3,3 3\n"), column="kept") == [(3, 3)]
    assert read_rolls(saved("a,wurf\n1,3 3\n"), column="Wurf") == [(3, 3)]
    assert read_rolls(saved("1,2,3,4\n2,2,w,w\n"), dice_only=True) == [(1, 2, 3, 4), (2, 2, 6, 6)]


def test_one_players_rolls_can_be_picked():
    path = saved("player,dice\nAnn,1224w\nBo,3ww\nann,5\n")
    assert read_rolls(path, "ANN") == [ROLLS[0], ROLLS[2]]
    with pytest.raises(ValueError, match="did you mean 'ann'"):
        read_rolls(path, "Anne")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rolls"),
        ("player,dice\n", "no rolls"),
        ("1 2 7\n1 2 3\n", "line 1 has '7'"),
        ("1 2 3\n\noops\n", "line 3 has 'oops'"),
        ("1 2 3\n" + "1" * 13, "line 2 has 13 dice"),
        ("player,dice\nAnn,\n", "line 2 has 0 dice"),
        ("turn,first,second\n1,2,3\n", "line 1 does not say which columns"),
        ("1 2 2 4 wrom\n3 3 5\n4 4 w", "line 1 has 'wrom'"),
        ("wrom 1 2 2 4\n3 3 5", "line 1 has 'wrom'"),
        ("Red: 1224w\n3 3 5", "line 1 has 'red:'"),
        ("1 2 2 4\ndice\n3 3 5", "line 1 looks like a roll"),
        ("1,2,3,4,5,6\n2,2,4,4,5,w\n", "line 1 could be a roll or a header"),
        ("1,2,2,4\n2,3,3,5\n3,1,1,1\n", "could be dice or their numbers"),
        ("1,12\n2,15\nw,35\n", "line 1 may begin a tally"),
        ("face count\n1 12\n2 15\n3 35\n", "line 2 may begin a tally"),
        ("face,anzahl\n1,12\n2,15\nw,35\n", "line 1: if this is a tally"),
        ("face,count\n1,12\n2,many\n", "line 3 has '2' and 'many'"),
        ("face,count\n1,12\ntotal,13\n", "line 3 has 'total'"),
        ("dice,result\n1 2 3,3 3\n", "line 1: the columns 'dice' and 'result' could each"),
        ("roll,wurf\n1,1 2 3\n2,3 3\n", "the columns 'roll' and 'wurf' could each"),
        ("dice,player\n1,2,3,Red\n", "line 2: more cells"),
        ('dice,note\n123,"oops\n45,\n', "line 2 has a quotation mark"),
        ('dice,note\n123,"\n45,"\n', "line 2 has a quotation mark"),
        pytest.param("1\n" * 100_001, "limit of 100,000", id="too many rolls"),
        ("face,count\n1,100001\n", "limit of 100,000"),
    ],
)
def test_a_doubtful_file_gets_a_message_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        read_rolls(saved(text))


@given(st.lists(st.sampled_from([*'1236w7 ,;\t\n"#.0', "dice", "die 1", "player", "title"])))
def test_any_file_gives_rolls_or_a_value_error(pieces):
    try:
        rolls = read_rolls(saved("".join(pieces)))
    except ValueError as error:
        message = str(error)
    else:
        message = "rolls.csv"
        assert all(roll and set(roll) <= {1, 2, 3, 4, 5, 6} for roll in rolls)
    assert message.startswith("rolls.csv")


def test_the_sample_is_split_between_its_players():
    parts = [pickomino.sample_rolls(player) for player in ("expert", "casual")]
    assert sorted(parts[0] + parts[1]) == sorted(pickomino.sample_rolls())
