"""The words of a transcript: its lines, and the names in them."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ... import checks
from ...files.text import lines_of

QUOTED = r'(?<!\\)"(?:[^"\\]|\\.)*+"'
DASH = "[-–—]"
COMMENT = re.compile(rf"({QUOTED})|(?:^|(?<=\s))(?:#(?![0-9])|//).*|^#.*")
SPACES = re.compile(rf"({QUOTED})|\s+")
LINE_MARK = re.compile(r"^(?:[0-9]+[.)]|[-–*•]) |^[-=*_~]{3,}$")
FRAMED = re.compile(r"[-=*_~]{2,80} ?(\w[^-=*_~]*?) ?[-=*_~]{2,80}")
LABELLED = re.compile(rf"({QUOTED}|[^:\"(\[,;]+?) ?: ?(.*)")
NEW_ROUND = re.compile(rf"((?:round|runde|turn) [0-9]+)(?:[:.]| {DASH}) ?(.*)", re.IGNORECASE)
ROLL = re.compile(
    r"(?:roll(?:s|ed)?(?: again)?|throws?|threw|dice|die|hand|has|shuffle|order|circle)"
    r"(?![a-z])[\s:]*(\S.*)",
    re.IGNORECASE,
)
SHOWS = re.compile(r"show(?:s|ed)?(?![a-z])[\s:]*(\S.*)", re.IGNORECASE)
OPTION = re.compile(r"option\s*([0-9]{1,7})", re.IGNORECASE)
"""A move or an outcome by its place in the list, for those that have no plain text."""

PASS = "pass"
ROLL_AGAIN = "roll"
"""Two moves that go without saying, where the next step implies them."""

HEADING = {"game": "game", "first": "first", "position": "position"}
HEADING |= dict.fromkeys(["players", "player", "spieler"], "players")
HEADING |= dict.fromkeys(["rules", "rule", "house rules", "house rule", "regeln"], "rules")
HEADING |= dict.fromkeys(["variant", "variants", "options", "settings"], "rules")
ASIDES = {"date", "datum", "time", "when", "where", "place", "venue", "location", "event"}
ASIDES |= {"title", "note", "notes", "comment"}
"""Labels of lines that say nothing of the play."""
WINNER = ("winner", "winners")
LISTS = dict.fromkeys(["score", "scores", "final score", "final scores"], "score {}")
LISTS |= {"hands": "had {}", "dice left": "{} dice left"}
"""Labels of a line that says the same of several players, and what it says of each."""
UNFINISHED = "unfinished"
NO_ONE = ("table", "all", "roll", "rolls", "dice", "shuffle", "order", "circle")
"""Labels of a roll that belongs to no player."""
RESERVED = {*HEADING, *ASIDES, *WINNER, *LISTS, UNFINISHED, *NO_ONE}


class Line(NamedTuple):
    """A line without its comment. `label` is what stands before a colon, as it was written."""

    number: int
    label: str | None
    text: str

    @property
    def keyword(self) -> str:
        """The label in lower case. One in quotes is a name, and so matches no keyword."""
        return re.sub(r"(?<=^roll) [0-9]+$", "", " ".join((self.label or "").casefold().split()))


def meaningful_lines(lines: Sequence[str]) -> list[Line]:
    """The lines that say something."""
    found = []
    for number, line in enumerate(lines, start=1):
        text = SPACES.sub(lambda match: match[1] or " ", line).strip()
        text = LINE_MARK.sub("", COMMENT.sub(lambda match: match[1] or "", text).strip())
        if framed := FRAMED.fullmatch(text):
            text = framed[1]
        if new_round := NEW_ROUND.fullmatch(text):
            found.append(Line(number, None, new_round[1]))
            text = new_round[2]
        if labelled := LABELLED.fullmatch(text):
            found.append(Line(number, labelled[1], labelled[2]))
        elif text:
            found.append(Line(number, None, text))
    return found


def parts_of(text: str, marks: str = ",;") -> list[str]:
    """Some text, split at the marks that stand outside brackets and quotes."""
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in re.findall(rf"{QUOTED}|[^\"()\[\]{{}},;]+|.", text):
        depth = max(depth + (piece in ("(", "[", "{")) - (piece in (")", "]", "}")), 0)
        if depth == 0 and piece in tuple(marks):
            parts.append([])
        else:
            parts[-1].append(piece)
    return [text for part in parts if (text := "".join(part).strip())]


def words_of(text: str) -> list[str]:
    """What is left of a move's text when case, spacing and punctuation are forgiven."""
    return re.findall(r"""[^\s,{}\[\]()'"]+""", text.casefold().rstrip(".!"))


def written_name(name: str) -> str:
    """A name, in quotes if it could be taken for anything else."""
    plain = re.fullmatch(r"[^\W\d_][\w .'\-]*", name) and " and " not in name.lower()
    kept = lines_of(name) == [name] and name.casefold() not in RESERVED
    kept = kept and not re.match(r"(?i)(?:round|runde|turn|roll) [0-9]", name)
    return name if plain and kept else json.dumps(name)


def name_in(text: str) -> str:
    """The name that `written_name` wrote, or that a person typed."""
    if re.fullmatch(QUOTED, text):
        try:
            text = json.loads(text)
        except ValueError:
            text = text[1:-1]  # a backslash that was meant as it stands
    return " ".join(text.split())


def names_in(text: str) -> list[str]:
    """The names in a list with commas, or "and", between them."""
    commas = re.sub(rf"({QUOTED})|\s(?:and|&)\s", lambda m: m[1] or ",", text, flags=re.IGNORECASE)
    return list(map(name_in, parts_of(commas)))


def seat_of(name: str, names: Sequence[str]) -> int:
    """The seat that a name stands for, or the beginning of just one name, or "seat 0"."""
    seats = {f"seat {seat}": seat for seat in range(len(names))}
    seats |= {each.casefold(): seat for seat, each in enumerate(names)}
    if name.casefold() in seats:
        return seats[name.casefold()]
    begun = [each for each in names if each.casefold().startswith(name.casefold())]
    return names.index(begun[0] if len(begun) == 1 else checks.choice("the player", name, names))
