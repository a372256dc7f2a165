"""A club's sheet gives the same games in any layout, and with any spelling of its dates."""

import csv
import itertools
import random
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gamelab
from gamelab.core.experiments.club.results import read_results

NAMES = ["Anna", "Jörg", "Mary-Lou", "Jan", "White"]
MONATE = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
SPELLINGS = {
    "ISO": lambda t: f"{t:%Y-%m-%d}",
    "German": lambda t: f"{t:%d.%m.%Y}",
    "short": lambda t: f"{t.day}.{t.month}.{t:%y}",
    "slashes": lambda t: f"{t:%Y/%m/%d}",
    "compact": lambda t: f"{t:%Y%m%d}",
    "British": lambda t: f"{t:%d/%m/%Y %H:%M}",
    "American": lambda t: f"{t.month}/{t.day}/{t:%y} {t.hour - 12}:{t:%M} PM",
    "words": lambda t: f"{t:%A, %B} {t.day}, {t.year}",
    "Excel's words": lambda t: f"{t:%d-%b-%y}",
    "Worte": lambda t: f"Fr., {t.day}. {MONATE.split()[t.month - 1]} {t:%Y um %H.%M} Uhr",
    "zones": lambda t: t.replace(tzinfo=UTC).astimezone(zone(t.minute % 23 - 11)).isoformat(),
    "named zone": lambda t: f"{t:%d.%m.%Y %H:%M} MEZ",
    "mixed": lambda t: f"{t:%d.%m.%Y}" if t.day % 2 else f"{t:%Y-%m-%d}",
    "stored": lambda t: t,
}


def zone(hours):
    return timezone(timedelta(hours=hours))


def known_club(rng):
    """Games as (moment, number within the evening, names from first to last), over a new year."""
    days = [datetime(2023, 12, 22) + timedelta(days) for days in (0, *rng.sample(range(1, 99), 4))]
    return [
        (day + timedelta(hours=19, minutes=7 * number), number, rng.sample(NAMES, size))
        for day in sorted(days)
        for number, size in zip((1, 2, 10), (5, rng.randint(2, 4), 3), strict=True)
    ]


def ranked(names, cell=lambda place: place):
    return [cell(names.index(name) + 1) if name in names else "" for name in NAMES]


def by_seat(names):
    return sorted(enumerate(names, 1), key=lambda pair: pair[1])


LAYOUTS = {
    "places": (
        ["date", "table", "game", "player", "place"],
        lambda n, names: [["ZYX"[n % 3], n, name, place] for place, name in by_seat(names)],
    ),
    "Punkte": (
        ["Datum", "Spiel-Nr.", "Spieler", "Punkte", "Sieger"],
        lambda n, names: [[n, name, 50 - 7 * place, names[0]] for place, name in by_seat(names)],
    ),
    "an app's plays": (
        ["Date", "Game", "Play ID", "Player Name", "Score", "Win"],
        lambda n, names: [["Catan", n, x, 11 - p, int(p == 1)] for p, x in by_seat(names)],
    ),
    "a column of places each": (["Datum", "Nr", *NAMES], lambda n, names: [[n, *ranked(names)]]),
    "a column of scores each": (
        ["", "Partie", *NAMES, "Ort"],
        lambda n, names: [[n, *ranked(names, lambda place: 90 - 9 * place), "bei Anna"]],
    ),
    "podium": (
        ["date", "game", "winner", "second", "third", "4th", "5th place"],
        lambda n, names: [[f"Game {n}", *names]],
    ),
    "Treppchen": (
        ["Datum", "Runde", *(f"{place}. Platz" for place in range(1, 6))],
        lambda n, names: [[n, *names]],
    ),
    "seats": (
        ["date", "#", *(f"{what} {seat}" for seat in range(1, 6) for what in ("Player", "Score"))],
        lambda n, names: [[n, *(x for place, name in by_seat(names) for x in (name, -place))]],
    ),
}


def written(rows, ending, rng):
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    if ending == "frame":
        return pd.DataFrame(rows[1:], columns=rows[0])
    if ending == "xlsx":
        pd.DataFrame(rows).to_excel("club.xlsx", header=False, index=False, startrow=1)
        return "club.xlsx"
    with open("club.csv", "w", encoding=rng.choice(["utf-8-sig", "cp1252"]), newline="") as file:
        csv.writer(file, delimiter=rng.choice(",;\t")).writerows(rows)
    return "club.csv"


def standings(source):
    """The ratings, and each player's Elo after each of their games."""
    history = gamelab.elo(source).groupby("agent")["rating"].agg(list)
    return gamelab.ratings(source).set_index("agent").sort_index(), history


def assert_same(source, club):
    rows = [(n, x, p) for n, (_, _, names) in enumerate(club) for p, x in enumerate(names, 1)]
    wanted, found = (
        standings(pd.DataFrame(rows, columns=["game", "player", "place"])),
        standings(source),
    )
    assert_frame_equal(found[0], wanted[0])
    assert found[1].sum() == pytest.approx(wanted[1].sum())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_known_club_has_the_same_ratings_and_elo_in_each_layout_and_spelling(layout):
    rng = random.Random(layout)
    header, rows_of = LAYOUTS[layout]
    endings = itertools.cycle(["csv", "frame", "csv", "xlsx", "csv"])
    for spell, ending in zip(SPELLINGS.values(), endings, strict=False):
        club = known_club(rng)
        games = rng.choice([club, club[::-1], rng.sample(club, len(club))])
        rows = [[spell(t), *row] for t, n, names in games for row in rows_of(n, names)]
        assert_same(written([header, *rows], ending, rng), club)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_known_club_is_the_same_with_a_column_for_each_game(spelling):
    rng = random.Random(spelling)
    club = known_club(rng)[::3]
    games = [[SPELLINGS[spelling](t), *ranked(names)] for t, _, names in club[::-1]]
    rows = zip(["Spieler", *NAMES], *games, ["Summe", *range(5)], strict=True)
    assert_same(written(list(map(list, rows)), "csv", rng), club)


def saved(text):
    Path("club.csv").write_text(text.replace("⏎", "\n"), encoding="utf-8")
    return "club.csv"


def games_in(text, **options):
    """The games in order, as "A>B=C B>A"."""
    found = []
    results = read_results(saved(text), order_matters=True, **options)
    for _, game in results.groupby("game", sort=False):
        found.append(">".join("=".join(sorted(x)) for _, x in game.groupby("place")["name"]))
    return " ".join(found)


SHEETS = {
    "Datum;Anna;Jörg⏎05.01.2024;1;2": "Anna>Jörg",
    "Datum;Spieler;Platz⏎05.01.2024;A;2⏎05.01.2024;B;1": "B>A",
    "date,winner,second,third⏎2024-01-05,A,B,C⏎2024-01-06,C,A,": "A>B>C C>A",
    "game,player,place⏎1,A,⏎1,B,1⏎1,C,⏎2,A,1⏎2,B,": "B>A=C A>B",
    "game,player,place,score⏎1,A,,3⏎1,B,1,9⏎1,C,,4⏎2,A,,7⏎2,B,,6": "B>C>A A>B",
    "game,player,place⏎1,A,DNF⏎1,B,Erster⏎1,C,2. Platz": "B>C>A",
    # Winners
    "game,player,winner⏎1,A,B⏎1,B,B⏎2,A,A⏎2,B,⏎3,A,⏎3,B,B⏎4,A,draw⏎4,B,": "B>A A>B B>A A=B",
    "game,player,winner⏎1,A,no⏎1,B,yes⏎2,A,x⏎2,B,": "B>A A>B",
    "game,player,score,winner⏎1,A,7,FALSE⏎1,B,7,TRUE⏎1,C,3,FALSE": "B>A>C",
    "Spiel;Name;Ergebnis⏎1;A;Sieg⏎1;B;Niederlage⏎2;A;remis⏎2;B;remis": "A>B A=B",
    "game,player,rank,win⏎1,A,1480,0⏎1,B,1520,1": "B>A",
    "game,player,place,score⏎1,A,Pub,3⏎1,B,Pub,4": "B>A",
    "Spiel;Spieler;Strafpunkte⏎1;A;30⏎1;B;4": "B>A",
    "game,player,points,champion,age⏎1,A,3,B,50⏎1,B,9,B,20": "B>A",
    "game,player,points,turn order⏎1,A,3,1⏎1,B,9,2": "B>A",
    "game,player,place,chosen by⏎1,A,2,A⏎1,B,1,A": "B>A",
    "game,player,rank,age⏎1,A,2,50⏎1,B,1,20": "B>A",
    # Which rows are one game
    "date,player,place⏎5.1.24,A,1⏎5.1.24,B,2⏎5.1.24,C,1⏎5.1.24,D,2": "A>B C>D",
    "date,player,place⏎5.1.24,A,2⏎,B,1⏎,A,1⏎,B,2⏎6.1.24,A,1⏎,B,2⏎,C,2": "B>A A>B A>B=C",
    "date,player,win⏎5.1.24,A,1⏎5.1.24,B,0⏎5.1.24,C,0⏎5.1.24,D,1": "A>B D>C",
    "date,player,score⏎5.1.24,A,7⏎5.1.24,B,9⏎5.1.24,B,3⏎5.1.24,A,4": "B>A A>B",
    "date,player,score⏎5.1.24,A,7⏎5.1.24,B,9⏎⏎5.1.24,C,3⏎5.1.24,A,4": "B>A A>C",
    "date,game,player,place⏎5.1.24,Azul,A,1⏎5.1.24,Azul,B,2⏎5.1.24,Azul,C,1⏎5.1.24,Azul,D,2": (
        "A>B C>D"
    ),
    "date,play id,player,score⏎5.1.24,b,A,9⏎5.1.24,b,B,2⏎5.1.24,a,C,8⏎5.1.24,a,D,1": "A>B C>D",
    "game,player,place⏎1,A,1⏎1,B,2⏎1,C,1⏎1,D,2": "A=C>B=D",
    "game,player,place⏎Final,A,1⏎Final,B,2⏎final,C,3⏎FINAL ,D,4": "A>B>C>D",
    "date,player,place⏎05.01.2024,A,1⏎2024-01-05,B,2": "A>B",
    "id,date,player,place⏎1,5.1.24,A,1⏎2,5.1.24,B,2": "A>B",
    "player,place⏎A,1⏎B,2⏎B,1⏎C,2": "A>B B>C",
    "game,player,year,score⏎1,A,9,4⏎1,B,9,3⏎1,C,8,2⏎1,D,8,1": "A>B>C>D",
    "year,game,player,score⏎2024,1,A,4⏎2024,1,B,3⏎2023,1,A,2⏎2023,1,B,5": "B>A A>B",
    # A row for each game
    "Datum;A;B⏎5.1.24;1.0e+00;2.0e+00⏎Siege:;1;0": "A>B",
    "Datum;Sieger;Mitspieler⏎5.1.24;B;A, B, C": "B>A=C",
    "1st,2nd⏎A (45),B (31)⏎B (50),A (7)": "A>B B>A",
    "Anna;Jörg⏎1;2⏎2;1": "Anna>Jörg Jörg>Anna",
    "Unser Club⏎;A;B;C⏎5.1.24;1;2;-⏎12.1.24;;1;1⏎19.1.24;;;": "A>B B=C",
    "Datum;A;B⏎5.1.24;31;40⏎6.1.24;12,5;-3⏎Summe;43,5;37": "B>A A>B",
    "Datum;A;B⏎5.1.24;31;40⏎6.1.24;10;9⏎7.1.24;9;8⏎;50;57": "B>A A>B A>B",
    "Datum;A;B⏎5.1.24;31;40⏎6.1.24;10;9⏎7.1.24;9;8⏎Saison 2024;50;57": "B>A A>B A>B",
    "Datum;A;B⏎05.01.2024;5;-5⏎06.01.2024;-2;2⏎07.01.2024;1;-1⏎08.01.2024;4;-4": "A>B B>A A>B A>B",
    "Spiel;A;B⏎1;5;-5⏎2;-2;2⏎3;1;-1⏎4;4;-4": "A>B B>A A>B A>B",
    "Datum;Anna;Jörg;Spieldauer⏎05.01.2024;31;20;45⏎06.01.2024;33;22;50": "Anna>Jörg Anna>Jörg",
    "date,A,B,Game length,Number of rounds⏎5.1.24,31,20,45,7": "A>B",
    "Datum;Landauer;Min;Spielzeit⏎5.1.24;31;20;45": "Landauer>Min",
    "date,A,B,C⏎5.1.24,x,,⏎6.1.24,,,1": "A>B=C C>A=B",
    "date,A,B,C⏎5.1.24,W,L,⏎6.1.24,,L,W": "A>B C>B",
    "date,players,A,B,winner⏎5.1.24,2,12,12,B": "B>A",
    "Sieger;Verlierer⏎A;B⏎B & C;A und D": "A>B B=C>A=D",
    'date,winner,loser⏎5.1.24,"Doe, J","Roe, R"': "Doe, J>Roe, R",
    "Datum;Spieler;Sieger⏎5.1.24;A, B, C;B⏎6.1.24;A, C;Remis": "B>A=C A=C",
    "Datum;1;2;3⏎5.1.24;C;A;B": "C>A>B",
    "round,white,black,result⏎1,A,B,0-1⏎2,B,A,½-½⏎3,A,C,1-0": "B>A A=B A>C",
    "Datum;Heim;Gast;Ergebnis⏎5.1.24;A;B;3:10": "B>A",
    "date,white,black,winner⏎5.1.24,A,B,black⏎6.1.24,A,B,a": "B>A A>B",
    "date,player,opponent,result⏎5.1.24,A,B,loss⏎5.1.24,A,C,win": "B>A A>C",
    "game,player,opponent,result⏎1,A,B,loss⏎1,B,A,win": "B>A",
    "Spieler;Punkte;Spieler;Punkte⏎A;3;B;5": "B>A",
    "Name;Spiel 1;Spiel 2;Summe;Platz⏎A;10;;10;3⏎B;12;7;19;2⏎C;11;9;20;1": "B>C>A C>B",
    # Order
    "date,winner,loser⏎1/13/2024,A,B⏎1/2/2024,B,A⏎2/1/2024,C,A": "B>A A>B C>A",
    "date,winner,loser⏎01/03/2024,A,B⏎01/02/2024,B,A": "B>A A>B",
    "date,winner,loser⏎04.01.,A,B⏎28.12.,B,A": "B>A A>B",
    "date,winner,loser⏎45297,A,B⏎45296.8,B,A": "B>A A>B",
    "date,winner,loser⏎2024-01-05 19:00 UTC,A,B⏎2024-01-05 19:30 GMT+1,B,A": "B>A A>B",
    "Datum;Uhrzeit;Sieger;Zweiter⏎5.1.24;21 Uhr;A;B⏎5.1.24;9:30;B;A": "B>A A>B",
    "date,time,winner,loser⏎5.1.24,1:30,A,B⏎5.1.24,0:45,B,A": "A>B B>A",
    "date,time,winner,loser⏎5.1.24,12:30,A,B⏎5.1.24,45:10,B,A": "A>B B>A",
    "date,time,winner,loser⏎5.1.24,6:15,A,B⏎5.1.24,7:30,B,A⏎6.1.24,5:00,C,A": "A>B B>A C>A",
    "date,game,time,winner,loser⏎5.1.24,1,1:30,A,B⏎5.1.24,2,1:10,B,A": "A>B B>A",
    "Datum;Beginn;Sieger;Zweiter⏎5.1.24;7.30;B;A⏎5.1.24;6.15;A;B": "A>B B>A",
    "date,table,winner,loser⏎5.1.24,2,A,B⏎5.1.24,1,B,A⏎4.1.24,A,C,A": "C>A A>B B>A",
    "game,winner,loser⏎Semi 2,A,B⏎Semi 1,C,D⏎Final,A,C": "C>D A>B A>C",
    "date,winner,loser⏎week 10,A,B⏎week 9,B,A": "B>A A>B",
}


@pytest.mark.parametrize("text", SHEETS)
def test_a_sheet_is_read_as_it_was_meant(text):
    assert games_in(text) == SHEETS[text]


SEATED = "game,player,position,score,win⏎" + "".join(f"{n},A,1,3,0⏎{n},B,2,9,1⏎" for n in range(12))
AMBIGUOUS = "date,winner,loser⏎01/02/2024,A,B⏎02/01/2024,B,A"
EARLY = "date,time,winner,loser⏎2024-01-05,7:30,B,A⏎2024-01-05,6:15,A,B"
WORMS = "game,player,position,worms⏎1,A,1,3⏎1,B,2,9⏎2,A,1,3⏎2,B,2,9"
KITTY = "Nr,A,B,Kitty⏎" + "".join(f"{n},{30 + n},{35 - n},{200 + n}⏎" for n in range(5))
REFUSED = {
    "game,player,position,winner name⏎1,A,1,B⏎1,B,2,B": r"columns=\{'winner': 'winner name'\}",
    "game,player,points,final rank⏎1,A,9,2⏎1,B,3,1": r"columns=\{'place': 'final rank'\}",
    "game,player,points,champion⏎1,A,9,B⏎1,B,3,B": r"columns=\{'winner': 'champion'\}",
    "game,player,points,victorious⏎1,A,9,no⏎1,B,3,yes": r"columns=\{'win': 'victorious'\}",
    "player 1,score 1,player 2,score 2,champion⏎A,9,B,3,B": r"columns=\{'winner': 'champion'\}",
    WORMS: r"line 2: by 'position' A is ahead of B.*columns=\{'score': 'worms'\}",
    KITTY: r"under 'Kitty' are unlike.*columns=\{'player': \['A', 'B'\]\}",
    EARLY: r"line 3: 'time' may be the time of day.*columns=\{'time': 'time'\}",
    "date,time,player,score⏎5.1.24,6:15,A,1⏎,6:15,B,2⏎,7:30,C,3⏎,7:30,D,4": "the time of day",
    SEATED: r"line 2: by 'position' A is ahead of B, and by 'win' behind.*\{'win': 'win'\}",
    "game,player,position,score⏎1,A,1,3⏎1,B,2,9": "by 'position' A is ahead of B, and by 'score'",
    "game,player,place,score⏎1,A,1,9⏎1,B,2,3⏎2,A,1,3⏎2,B,2,9": "line 4: by 'place' A is ahead",
    "game,player,score,winner⏎1,A,3,A⏎1,B,9,A": "by 'winner' A is ahead of B, and by 'score'",
    "date,A,B,C,winner⏎5.1.24,3,2,1,A": "name the column that counts",
    "game,player,rank⏎1,A,1480⏎1,B,1520": r"\['1480', '1520'\] do not look like the places",
    "game,player,place⏎1,A,1⏎1,B,1480": "line 3 has the place '1480'",
    "game,player,place⏎1,A,1⏎1,B,2⏎1,C,": "line 4 has the place ''",
    "game,player,winner⏎1,A,Z⏎1,B,Z": "line 2 has the winner 'Z', who did not play",
    "date,players,winner⏎5.1.24,A & B,Z": "line 2 has 'Z', who is not of its players",
    "date,player,place⏎5.1.24,A,1⏎5.1.24,B,1⏎5.1.24,C,2⏎5.1.24,D,2": "several first and second",
    "date,A,B,C⏎5.1.24,1,2,3⏎6.1.24,1,2,4": "line 3 has .* look like places",
    "date,A,B,C⏎5.1.24,1,2,0⏎6.1.24,0,2,1": "line 2 has .* look like places",
    "date,A,B,Kitty⏎5.1.24,1,2,450⏎6.1.24,2,1,300": "line 2 has .* look like places",
    "Datum;Kto;Lp;Wiek⏎5.1.24;A;1;30⏎5.1.24;B;2;40": r"'Kto'.* say so, as in columns=\{",
    "date,name,game 1,game 2⏎5.1.24,A,10,20⏎5.1.24,B,30,40": "it is not clear",
    "name,I,II,total⏎A,1,2,3⏎B,4,5,9": "no column tells the games apart",
    "date,winner⏎5.1.24,A": "it is not clear",
    "date,winner,loser⏎5.1.24,A,B⏎31.2.24,B,A": "line 3 has the date '31.2.24'",
    "date,winner,loser⏎5 janvier 2024,A,B": "line 2 has the date '5 janvier 2024'",
    "date,winner,loser⏎24-01-20,A,B⏎24-02-03,B,A": "may be 24 January 2020 or 20 January 2024",
    AMBIGUOUS: "line 2: '01/02/2024' may be 1 February 2024 or 2 January 2024.*date_order",
}


@pytest.mark.parametrize("text", REFUSED)
def test_what_could_be_misread_is_refused(text):
    with pytest.raises(ValueError, match=f"club.csv.*{REFUSED[text]}"):
        games_in(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("game,player,points,age,Ort⏎1,A,9,30,x⏎1,B,3,40,x", "points, without 'age', 'Ort', of"),
        ("game,player,rank,win⏎1,A,1480,0⏎1,B,1520,1", "column win, without 'rank', of"),
        ("date,time,winner,second⏎5.1.24,0:45,A,B", "column winner, without 'time', of"),
        ("player 1,score 1,player 2,score 2⏎A,9,B,3", "column score 1, of club.csv"),
        (
            "Datum;Anna;Jörg;Spieldauer⏎05.01.2024;31;20;45",
            "1 game of 2 players (Anna, Jörg), by the highest score, without 'Spieldauer', of",
        ),
    ],
)
def test_a_line_names_unused_columns_and_the_headers_taken_for_players(text, said, capsys):
    games_in(text)
    assert said in capsys.readouterr().err


def test_only_elo_asks_whether_a_time_orders_the_games():
    assert gamelab.ratings(saved(EARLY))["games"].tolist() == [2, 2]


def test_only_elo_asks_whether_the_day_comes_first():
    assert gamelab.ratings(saved(AMBIGUOUS))["rating"].tolist() == pytest.approx([1500, 1500])
    for order, first in (("mdy", "01/02/2024"), ("dmy", "02/01/2024")):
        assert gamelab.elo("club.csv", date_order=order)["game"][0] == first


@pytest.mark.parametrize(
    ("text", "columns", "games"),
    [
        (SEATED, {"win": "win"}, " ".join(["B>A"] * 12)),
        (WORMS, {"score": "worms"}, "B>A B>A"),
        (WORMS, {"place": "position"}, "A>B A>B"),
        ("game,player,points,champion⏎1,A,9,B⏎1,B,3,B", {"winner": "champion"}, "B>A"),
        ("player 1,score 1,player 2,score 2,champion⏎A,9,B,3,B", {"winner": "champion"}, "B>A"),
        (KITTY, {"player": ["A", "B"]}, "B>A B>A B>A A>B A>B"),
        (EARLY, {"time": "time"}, "A>B B>A"),
        (EARLY, {"time": None}, "B>A A>B"),
        (SEATED, {"place": "Position"}, " ".join(["A>B"] * 12)),
        (
            "Liga⏎Kiedy;Kto;Lp⏎6.1.24;A;1⏎6.1.24;B;2⏎5.1.24;A;2⏎5.1.24;B;1",
            {"player": "Kto", "place": "Lp", "date": "Kiedy"},
            "B>A A>B",
        ),
        ("game,Kto,place⏎1,A,2⏎1,B,1", {"player": "Kto"}, "B>A"),
        ("game,player,rank⏎1,A,1480⏎1,B,1520", {"score": "rank"}, "B>A"),
        ("game,player,score⏎1,A,80⏎1,B,72", {"penalty": "score"}, "B>A"),
        ("game,player,Kto⏎1,A,B⏎1,B,B", {"winner": "Kto"}, "B>A"),
        ("date,A,B,C,Seconds⏎5.1.24,3,2,1,450", {"score": ["A", "B", "C"]}, "A>B>C"),
        ("date,A,B,Seconds⏎5.1.24,2,1,450", {"player": ["A", "B"]}, "B>A"),
        ("date,A,B,C,winner⏎5.1.24,3,2,1,A", {"winner": "winner"}, "A>B=C"),
        ("Or,Argent⏎B,A", {"place": ["Or", "Argent"]}, "B>A"),
        ("X,Y,Px,Py⏎A,B,1,2", {"player": ["X", "Y"], "score": ["Px", "Py"]}, "B>A"),
        ("Kto,I,II⏎A,1,2⏎B,2,1", {"player": "Kto", "place": ["I", "II"]}, "A>B B>A"),
        ("date,game,player,place⏎5.1.24,1,A,1⏎6.1.24,1,B,2", {"date": None}, "A>B"),
        ("date,player,place⏎x,A,1⏎x,B,2⏎x,C,1⏎x,D,2", {"game": "date"}, "A=C>B=D"),
    ],
)
def test_any_header_works_once_the_user_says_which_column_is_which(text, columns, games):
    assert games_in(text, columns=columns) == games


@pytest.mark.parametrize(
    "name", ["ratings", "elo", "head_to_head", "plot_ratings", "plot_head_to_head"]
)
def test_all_that_reads_a_club_takes_its_columns(name):
    rate = getattr(gamelab, name)
    rate(saved(SEATED), columns={"win": "win"})
    with pytest.raises(ValueError, match=r"columns\['score'\] must be .* did you mean 'score'"):
        rate("club.csv", columns={"score": "scores"})
    with pytest.raises(ValueError, match=r"each key of columns .* did you mean 'place'"):
        rate("club.csv", columns={"places": "position"})
