"""Pig under the game contract."""

from collections.abc import Sequence
from typing import Self

from gamelab.core import checks
from gamelab.core.model import game, view
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Engine, Kernels
from gamelab.core.model.rules import checked_rules

from . import rules as compiled
from .agents import SPECS
from .rules import MAX_PLAYERS, Move, Rules, begin_turn

MOVES = (Move("roll"), Move("hold"))
KERNELS = Kernels(
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    max_moves=2,
    decode=lambda rules, code: MOVES[code],
    pack_rules=compiled.pack_rules,
    unpack=compiled.unpack,
)


class View(view.View):
    """Everything in Pig is public."""

    __slots__ = ()

    banked = view.state_field("banked", "Each seat's safe points.")
    at_stake = view.state_field("at_stake", "The points of this turn so far.")


class Game(game.Game):
    """A game of Pig."""

    engine = Engine(
        name="pig",
        title="Pig",
        rules=Rules,
        view=View,
        kernels=KERNELS,
        players=range(2, MAX_PLAYERS + 1),
        usual_players=2,
        counts=("busts",),
        agents=SPECS,
        actions=lambda rules, players: 2,
        action=lambda rules, players, move: MOVES.index(move),
    )

    @classmethod
    def from_position(  # type: ignore[override]
        cls,
        banked: Sequence[int],
        to_move: int = 0,
        *,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """The game at the start of a turn."""
        rules = checked_rules(rules, Rules)
        banked = checks.wholes("banked", banked, 0, rules.goal - 1, fewest=2, most=MAX_PLAYERS)
        to_move = checks.whole("to_move", to_move, 0, len(banked) - 1)
        state = KERNELS.blank(len(banked), to_move)
        state["banked"][: len(banked)] = banked
        begin_turn(state, to_move)
        return game.game_at(rules, state, {"banked": banked, "to_move": to_move}, seed, dice)


agent = agent_function(Game.engine, __name__)
