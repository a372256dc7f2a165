"""The rules that can be changed, and their limits."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Set
from typing import Any, Self

from gamelab.core import checks
from gamelab.core.model.rules import BaseRules, plain, set_fields

MAX_PLAYERS = 6
MAX_SIZE = 10
MAX_FACES = 20
MAX_POINTS = 1000
MAX_DIAGONAL = 10


class ScoreTable(Mapping[int, int]):
    """Points by the length of a run, from 2 up: a dict that cannot change, so can be hashed."""

    def __init__(self, table: Any) -> None:
        if isinstance(table, Mapping):
            table = _in_order(table)
        elif isinstance(table, Set):
            raise TypeError(f"table must be a dict or a list, not the set {checks.brief(table)}")
        points = checks.items("table", table, 1, MAX_SIZE - 1)
        self._points = {
            length: checks.whole(f"table[{length}]", entry, -MAX_POINTS, MAX_POINTS)
            for length, entry in enumerate(points, start=2)
        }

    def __getitem__(self, length: int) -> int:
        return self._points[length]

    def __iter__(self) -> Iterator[int]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __hash__(self) -> int:
        return hash(tuple(self.values()))

    def __repr__(self) -> str:
        return repr(self._points)


def _in_order(table: Mapping[Any, Any]) -> list[Any]:
    """The points for runs of 2, 3, and so on. JSON turns the lengths into text."""
    spelled = {str(length): length for length in range(1, MAX_SIZE + 1)}
    points = {
        checks.whole("a run's length in table", spelled.get(key, key), 1, MAX_SIZE): entry
        for key, entry in table.items()
    }
    repeated = len(points) < len(table)
    checks.whole("table[1], since one symbol is no run,", points.pop(1, 0), 0, 0)
    if repeated or not points or max(points) != len(points) + 1:
        raise ValueError(
            f"table must give each length once, from 2 to its longest, not {checks.brief(table)}"
        )
    return [points[length] for length in sorted(points)]


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The advanced game. The basic one is `Rules(penalty=0, diagonal=0)`.

    `table` gives the points for a run of each length, and a longer run scores as its last entry. A
    line with no run scores `penalty`. The rising diagonal counts `diagonal` times. With
    `placement="free"` the two symbols of a roll need not touch. With `distinct_starts` a seat
    rolls again if its start symbol is taken.

    >>> Rules(table=[2, 4, 8, 16]).table == {2: 2, 3: 4, 4: 8, 5: 16}
    True
    """

    size: int = 5
    faces: int = 6
    table: Mapping[int, int] = dataclasses.field(default=ScoreTable([2, 3, 8, 10]))
    penalty: int = -5
    diagonal: int = 2
    placement: str = "adjacent"
    distinct_starts: bool = dataclasses.field(default=False, metadata={"newer": True})

    def __post_init__(self) -> None:
        set_fields(
            self,
            size=checks.whole("size", self.size, 2, MAX_SIZE),
            faces=checks.whole("faces", self.faces, 1, MAX_FACES),
            table=ScoreTable(self.table),
            penalty=checks.whole("penalty", self.penalty, -MAX_POINTS, MAX_POINTS),
            diagonal=checks.whole("diagonal", self.diagonal, 0, MAX_DIAGONAL),
            placement=checks.choice("placement", self.placement, ("adjacent", "free")),
            distinct_starts=checks.flag("distinct_starts", self.distinct_starts),
        )

    def __repr__(self) -> str:
        stated = ", ".join(f"{name}={getattr(self, name)!r}" for name in plain(self))
        return f"Rules({stated})"

    @classmethod
    def official(cls, **changes: Any) -> Self:
        """The rules in the box, where each player starts with another symbol.

        >>> Rules.official().distinct_starts
        True
        """
        return cls(distinct_starts=True).replace(**changes)


USUAL = Rules()
