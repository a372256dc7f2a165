"""What is in the box, and the rules that tables differ on."""

from __future__ import annotations

import dataclasses
from typing import Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model.rules import BaseRules, set_fields
from gamelab.core.native.kernels import Record, new_record

MAX_PLAYERS = 6
MAX_HAND = 5
MAX_DICE = MAX_PLAYERS * MAX_HAND
FACES = 6
PACO = 1

CALZA_RULES = ("off", "turn", "any", "others")
OFF, IN_TURN, ANYONE, OTHERS = range(len(CALZA_RULES))
RULES = np.dtype(
    [
        ("dice", np.int32),
        ("calza", np.int32),
        ("lower_face", np.bool_),
        ("palifico", np.bool_),
        ("duel_calza", np.bool_),
        ("duel_palifico", np.bool_),
        ("palifico_calza", np.bool_),
        ("palifico_change", np.bool_),
    ],
    align=True,
)


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """Perudo's switches. The defaults are the article's.

    Each player starts with `dice` dice and can hold no more. `lower_face` allows a higher quantity
    of a lower face. `calza` is open to "any" player but the bidder, to the one whose "turn" it is,
    to the "others" but for those two, or "off". `duel_palifico` and `duel_calza` say whether those
    go on once two players remain. In palifico, `palifico_calza` allows calza, and `palifico_change`
    lets a player who was down to one die before this round change the face.

    >>> Rules(calza="turn").replace(lower_face=True).calza
    'turn'
    """

    dice: int = MAX_HAND
    lower_face: bool = False
    calza: str = "any"
    palifico: bool = True
    duel_calza: bool = True
    duel_palifico: bool = True
    palifico_calza: bool = dataclasses.field(default=True, metadata={"newer": True})
    palifico_change: bool = dataclasses.field(default=False, metadata={"newer": True})

    def __post_init__(self) -> None:
        switches = [name for name in RULES.names or () if RULES[name] == np.bool_]
        set_fields(
            self,
            dice=checks.whole("dice", self.dice, 1, MAX_HAND),
            calza=checks.choice("calza", self.calza, CALZA_RULES),
            **{name: checks.flag(name, getattr(self, name)) for name in switches},
        )

    @classmethod
    def official(cls) -> Self:
        """The rules in the English box. Add house rules with `replace`."""
        return cls(
            calza="others",
            duel_calza=False,
            duel_palifico=False,
            palifico_calza=False,
            palifico_change=True,
        )


def pack_rules(rules: Rules) -> Record:
    fields = dataclasses.asdict(rules) | {"calza": CALZA_RULES.index(rules.calza)}
    return new_record(RULES, **fields)
