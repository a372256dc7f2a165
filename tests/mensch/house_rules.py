"""Every combination of switches, and the two house rules of the manual."""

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


class ForSix(mensch.Rulebook):
    player_counts = range(2, 7)
    arms = 6
    spacing = 8


class BackwardHits(mensch.Rulebook):
    def moves_of(self, state, token):
        moves = super().moves_of(state, token)
        source = state.tokens[state.turn][token]
        if source < self.ring and self.victim(state, source - state.die):
            moves.append(mensch.Move(token, source, source - state.die, hits=True))
        return moves

    def reach(self, position):
        behind = range(max(position - 6, 0), position) if position < self.ring else []
        return [*behind, *super().reach(position)]


def at(tokens, die=None, /, **rules):
    return mensch.Game.from_position(tokens, die=die, rules=mensch.Rules(**rules), dice="manual")


def plain_at(rules, tokens, die=None):
    """A rulebook's game with seat 0 to roll or move. Tokens that are left out wait."""
    filled = tuple((*own, *[-1] * (rules.tokens - len(own))) for own in tokens)
    state = rules.start(len(tokens))._replace(tokens=filled, die=die)
    return gamelab.Game.from_position(state, rules=rules, players=len(tokens), dice="manual")
