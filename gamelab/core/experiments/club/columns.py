"""Which column of a club's sheet is which: by its English or German name, or as the user says."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from ... import checks
from ...files.dates import is_date
from ...files.tables import HeadedTable, column_name, number_in

Named: TypeAlias = Mapping[str, str | int | Sequence[str | int] | None]
"""A user's `columns`: for each role the name of a column, or of several, or None for none."""

WORDS = {
    "date": "date, datum, datetime, date time, timestamp, zeitstempel, when, wann, played, "
    "played on, played at, date played, play date, game date, match date, spieldatum, termin",
    "time": "time, start, start time, zeit, uhrzeit, beginn",
    "season": "season, year, event, tournament, board, group, saison, jahr, turnier, brett, gruppe",
    "session": "session, day, night, game night, week, tag, abend, spieltag, spieleabend, woche",
    "round": "round, rd, heat, stage, runde, durchgang",
    "play": "play, partie",
    "game": "game, match, spiel",
    "count": "id, no, nr, number, nummer, lfd nr, #",
    "table": "table, tisch",
    "player": "player, players, name, names, player name, who, person, member, participant, "
    "participants, spieler, spielerin, spieler in, spieler innen, spielername, namen, teilnehmer, "
    "mitglied, wer, first name, vorname",
    "side": "white, black, home, away, weiss, schwarz, heim, gast",
    "opponent": "opponent, opponents, vs, versus, against, gegner, gegnerin, gegen, mitspieler",
    "place": "place, placing, placement, finish, finishing position, final position, platz, "
    "platzierung, plazierung",
    "position": "position, pos, rank, ranking, rang",
    "score": "score, final score, points, pts, vp, victory points, goals, punkte, pkt, punktzahl, "
    "siegpunkte, tore",
    "total": "total, totals, sum, total score, total points, summe, gesamt, gesamtpunkte, "
    "subtotal, zwischensumme, endstand",
    "penalty": "penalty, penalties, penalty points, strafpunkte, minuspunkte",
    "win": "win, won, is winner, w l, victory, sieg, gewonnen",
    "winner": "winner, winners, won by, sieger, siegerin, sieger in, gewinner, gewinnerin",
    "loser": "loser, losers, others, other players, last, verlierer, verliererin, letzter, andere",
    "result": "result, outcome, ergebnis, resultat",
    "average": "average, avg, mean, schnitt, durchschnitt, mittelwert",
    "aside": "note, notes, comment, comments, remarks, location, venue, where, host, title, "
    "duration, minutes, length, seat, starter, start player, first player, dealer, games, wins, "
    "rating, elo, notiz, notizen, kommentar, bemerkung, bemerkungen, anmerkung, ort, wo, "
    "gastgeber, titel, dauer, minuten, sitz, startspieler, geber, spiele, siege, anzahl, "
    "unnamed 0, rounds, runden, turns, stake, einsatz, month, monat, weekday, wochentag, "
    "turn order, seat order, start order, start position, sitzplatz, startposition",
}
ROLE_OF = {word: role for role, words in WORDS.items() for word in words.split(", ")}
LABELS = ("season", "session", "round", "play", "count", "game", "table")
"""What tells games apart besides the date, with what orders them most first."""
MEASURES = ("place", "position", "score", "total", "penalty", "result", "win", "winner")
NAMEABLE = "player place score penalty win winner date time round game table"
EXAMPLE = "columns={'player': 'Name', 'place': 'Place', 'date': 'Date'}"
MAX_NAMED = 1000
CLOCK = re.compile(r"(?:[01]?\d|2[0-4])[:.]\d\d(?::\d\d)?[ a-z.]*|\d\d? ?(?:[ap]m|uhr)")
NO_DURATION = re.compile(r"(?:0?[89]|1\d|2[0-3])[:.]|.*(?:[ap]\.?m|uhr)")
NO_PERSON = re.compile(
    r"\b(?:(?:play|game|spiel|spieler|partien?|runden|gesamt)?"
    r"(?:length|duration|time|count|dauer|zeit|länge|anzahl|zahl)"
    r"|minutes|mins|hours|seconds|rounds|turns|moves|number|total|average"
    r"|minuten|stunden|sekunden|runden|züge|summe|gesamt|schnitt)\b|\((?:min|h|s|sec)\.?\)"
)
"""A header of a figure about the whole game, such as "Game length" or "Spieldauer"."""

ORDINALS = (
    "first erste|second zweite runner|third dritte|fourth vierte|fifth fünfte|sixth sechste|"
    "seventh siebte|eighth achte"
)
NTH = {word: n for n, words in enumerate(ORDINALS.split("|"), 1) for word in words.split()}
PLACE = re.compile(
    r"(?:place|platz|rank|rang)? ?[=t#]?(?:(\d{1,9}(?:[.,]5)?)(?:st|nd|rd|th|\.|[.,]0+)?=?"
    rf"|({'|'.join(NTH)})(?:r|[ -]up)?) ?(?:place|platz)?"
)


def folded(text: str) -> str:
    """One spelling of a name or a label, whatever its letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def place_in(text: str) -> float | None:
    """The place that a cell or a header names, or None.

    >>> [place_in(text) for text in ("2", "2nd", "=2", "2. Platz", "Zweiter", "runner-up")]
    [2.0, 2.0, 2.0, 2.0, 2.0, 2.0]
    """
    if not (found := PLACE.fullmatch(folded(text))):
        number = number_in(text)
        return number if number and number > 0 and number.is_integer() else None
    return float(found[1].replace(",", ".") if found[1] else NTH[found[2]])


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d]+|\d+|#", re.sub(r"\(.*\)", "", name))


def role_of(name: str) -> str | None:
    """What a column of this name holds."""
    plain = " ".join(_words(name))
    unnumbered = re.sub(r" ?(?:id|no|nr|number|nummer|#)$", "", plain)
    return ROLE_OF.get(plain) or (role if (role := ROLE_OF.get(unnumbered)) in LABELS else None)


def seat_role_of(name: str) -> str | None:
    """What a column holds for one seat, as "Player 2" and "Home score" do."""
    words = _words(name)
    rest = [w for w in words if not (w.isdecimal() or len(w) == 1 or ROLE_OF.get(w) == "side")]
    if len(rest) == len(words):
        return None
    roles = [ROLE_OF.get(word) for word in rest]
    if set(roles) <= {"player", "opponent"}:
        return "player" if rest or words[0] == "p" or ROLE_OF.get(words[0]) == "side" else None
    return ROLE_OF.get(" ".join(word for word in rest if ROLE_OF.get(word) != "player"))


def names_a_game(name: str) -> bool:
    """Whether a header is one game's, as in a sheet with a row for each player."""
    return is_date(name) or name.rstrip(".").isdecimal() or _counts_games(name)


def _counts_games(name: str) -> bool:
    return seat_role_of(name) in LABELS or bool(re.fullmatch(r"[gr#] ?\d+", name))


def checked_names(columns: Named | None) -> dict[str, list[str]]:
    """A user's `columns`, with a list of names for each role."""
    if columns is None:
        return {}
    told = {}
    for role, given in checks.instance("columns", columns, Mapping, "a dict by role").items():
        where = f"columns[{checks.choice('each key of columns', role, NAMEABLE.split())!r}]"
        listed = [] if given is None else [given] if isinstance(given, str | int) else given
        names = checks.items(where, listed, 0, MAX_NAMED)
        told[role] = [str(checks.instance(where, n, str | int, "a column's name")) for n in names]
    return told


def is_header(told: dict[str, list[str]], names: list[str]) -> bool:
    """Whether a row's cells name the columns of some layout."""
    filled = [name for name in names if name]
    wanted = {column_name(name) for names in told.values() for name in names}
    if len(wanted) > 1:
        return wanted <= set(filled)
    roles = {role_of(name) for name in filled} - {None}
    if not roles:
        return False
    if "player" in roles and (roles & set(MEASURES) or sum(map(_counts_games, filled)) > 1):
        return True
    dates = sum(bool(re.search(r"\d\D+\d", name)) or is_date(name) for name in filled)
    if "player" in roles and dates > 1:
        return True
    numbers = any(number_in(name, small=True) is not None for name in filled)
    return len(filled) > 2 and not (dates or numbers) and bool(roles & {"date", *LABELS})


@dataclasses.dataclass(frozen=True)
class Columns:
    """A table, and the role of each of its columns that has one."""

    table: HeadedTable
    roles: dict[int, str | None]
    """Each column but the empty ones of a known role. The user's are first, in their order."""
    told: frozenset[str]
    """The roles for which the user named columns."""

    def of(self, *roles: str | None) -> list[int]:
        """The columns with one of these roles."""
        return [column for column, role in self.roles.items() if role in roles]

    def title(self, column: int) -> str:
        """A column's name as it was written."""
        return " ".join(self.table.header[column].split())

    def holds_names(self, column: int) -> bool:
        """Whether most of a column's cells are words, and not numbers, places or dashes."""
        cells = [cell for cell in self.table.cells(column) if cell.strip("-–—/.xX")][:1000]
        words = [c for c in cells if re.search(r"(?!e[-+]\d)[^\W\d]", c) and not place_in(c)]
        return 2 * len(words) > len(cells)


def columns_of(table: HeadedTable, told: dict[str, list[str]]) -> Columns:
    """The roles that the user gave, and for other columns those of their names."""
    roles: dict[int, str | None] = {}
    for role, names in told.items():
        for name in names:
            if not (found := table.named([column_name(name)])):
                checks.choice(f"columns[{role!r}]", name, filter(None, table.header))
            if len(found) > 1 and role not in ("player", *MEASURES):
                table.refuse(found, role)
            if roles.keys() & found and roles[found[0]] != role:
                raise ValueError(f"columns names {checks.brief(name)} twice")
            roles |= dict.fromkeys(found, role)
    named = frozenset(role for role in told if told[role])
    taken = {*told, *(MEASURES if named & set(MEASURES) else ())}
    taken |= {"play", "count"} if "game" in told else set()
    for column, name in enumerate(table.names):
        if column not in roles and (any(table.cells(column)) or (name and not role_of(name))):
            roles[column] = "aside" if role_of(name) in taken else role_of(name)
    if "date" not in told and "date" not in roles.values():
        for column in (c for c, role in roles.items() if role in (None, "time", "session")):
            cells = list(filter(None, table.cells(column)[:100]))
            if cells and all(map(is_date, cells)):
                roles[column] = "date"
                break
    for column in (c for c, role in roles.items() if role == "time" and "time" not in told):
        if "date" not in roles.values() or not _is_time_of_day(table, column):
            roles[column] = "duration"
    return Columns(table, roles, named)


def _is_time_of_day(table: HeadedTable, column: int) -> bool:
    """Under "start", 1:30 is one. Under "time" it may be how long the game took."""
    times = [cell.lower() for cell in table.cells(column) if cell]
    vague = _words(table.names[column]) in (["time"], ["zeit"])
    return all(map(CLOCK.fullmatch, times)) and (not vague or any(map(NO_DURATION.match, times)))
