"""Every combination of switches, and games that begin in a given position."""

import itertools

import gamelab
from gamelab import mensch

SWITCHES = ["start_on_board", "must_enter", "clear_start", "three_tries", "no_jumping", "must_hit"]
EVERY_RULES = [
    mensch.Rules(home, tokens, **dict(zip(SWITCHES, on, strict=True)))
    for home in ("bounce", "stay", "exact")
    for tokens in (1, 2, 3, 4)
    for on in itertools.product((False, True), repeat=len(SWITCHES))
    if not (home == "stay" and on[4] and tokens > 1)
]


def at(tokens, die=None, /, **rules):
    return mensch.Game.from_position(tokens, die=die, rules=mensch.Rules(**rules), dice="manual")


def plain_at(rules, tokens, die=None):
    """A rulebook's game with seat 0 to roll or move. Tokens that are left out wait."""
    filled = tuple((*own, *[-1] * (rules.tokens - len(own))) for own in tokens)
    state = rules.start(len(tokens))._replace(tokens=filled, die=die)
    return gamelab.Game.from_position(state, rules=rules, players=len(tokens), dice="manual")
