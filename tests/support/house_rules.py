"""A house rule for each of the five games, as the manual has them."""

from gamelab import crisscross, mensch, patchwork, perudo, pickomino


class BothDiagonals(crisscross.Rulebook):
    def lines(self):
        falling = range(0, self.size**2, self.size + 1)
        return [*super().lines(), *[falling] * self.diagonal]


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


class ForSix(mensch.Rulebook):
    player_counts = range(2, 7)
    arms = 6
    spacing = 8


class OnlyTwoOnOffer(patchwork.Rulebook):
    def offer(self, state):
        return state.circle[:2]


class NoWilds(perudo.Rulebook):
    def counts_for(self, state, die, face):
        return die == face


class FreeReroll(pickomino.Rulebook):
    def no_new_face(self, state):
        if "reroll" in state.used:
            return self.bust(state)
        return self.roll_on(state._replace(used=("reroll",)))
