"""A post-mortem in words."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from ..model.agents import Agent, unit_of
from ..model.game import Game, unseen_rolls
from ..model.secrets import open_steps
from ..solvers.judges import Judge
from ..wording import YOU, ChanceUnit, counted, percent
from .accounts import plays_to_win


def amount(game: Game, value: float) -> str:
    """The size of a change of result."""
    if plays_to_win(game):
        return counted(round(100 * abs(value)), "percentage point")
    return counted(round(abs(value), 1), "point")


def luck_word(game: Game) -> str:
    """What a game's luck comes from."""
    return "luck" if game.engine.hides else "the dice"


def _ending(game: Game, row: pd.Series) -> str:
    result = row["result"]
    if not plays_to_win(game):
        return f"scored {result:g}" if game.finished else f"is heading for {result:z.1f}"
    if not game.finished:
        return f"now has a chance of {percent(result)}"
    if row["seat"] not in game.winners:
        return "lost"
    return "won" if len(game.winners) == 1 else "shared the win"


def _their(row: pd.Series) -> str:
    return "your" if row["name"] == YOU else "their"


def _causes(game: Game, row: pd.Series) -> list[str]:
    """The parts that do not round to nothing, the largest first. Only that one names the unit."""
    own = f"{_their(row)} own moves"
    causes = {"luck": luck_word(game), "own": own, "others": "the others' moves"}
    sizes = {part: amount(game, row[part]).partition(" ")[0] for part in (*causes, "unexplained")}
    parts = sorted((p for p in causes if sizes[p] != "0"), key=lambda part: -abs(row[part]))
    first = parts[0] if parts else "unexplained"
    sizes[first] = amount(game, row[first]) if sizes[first] != "0" else "0"
    effects = [f"{causes[p]} {'added' if row[p] > 0 else 'cost'} {sizes[p]}" for p in parts]
    listed = " and ".join(filter(None, [", ".join(effects[:-1]), *effects[-1:]]))
    said = [f"{listed[0].upper()}{listed[1:]}."] if listed else []
    if sizes["unexplained"] != "0":
        change = "gain" if row["unexplained"] > 0 else "loss"
        said.append(f"A {change} of {sizes['unexplained']} is unexplained.")
    return said


def story(game: Game, row: pd.Series, steps: pd.DataFrame, worst: pd.DataFrame) -> str:
    """A player's row, and their `worst` move if they have one."""
    start, their = row["start"], _their(row)
    began = f"a chance of {percent(start)}" if plays_to_win(game) else f"an expected {start:z.1f}"
    said = [f"{row['name']} began with {began}, and {_ending(game, row)}.", *_causes(game, row)]
    grades = steps["grade"][steps["dice"].isna() & (steps["seat"] == row["seat"])]
    if len(worst):
        fault = worst.iloc[0]
        article = "an" if fault["grade"] == "inaccuracy" else "a"
        said.append(
            f"{their.title()} worst move was {article} {fault['grade']} in {fault['when']}: "
            f'"{fault["move"]}" instead of "{fault["best"]}".'
        )
    elif (grades != "").any():
        which = "moves that could be judged" if (grades == "").any() else "moves"
        said.append(f"None of {their} {which} was a mistake.")
    elif len(grades):
        said.append(f"None of {their} moves could be judged.")
    return " ".join(said)


def _margin(margins: Sequence[float], unit: str) -> str:
    ends = min(margins), max(margins)
    sizes = (percent(end, 1) if isinstance(unit, ChanceUnit) else f"{end:.2f}" for end in ends)
    return " to ".join(dict.fromkeys(sizes)) + (
        "" if isinstance(unit, ChanceUnit) else f" in {unit}"
    )


def basis(game: Game, judge: Judge, adviser: Agent, margins: Sequence[float]) -> str:
    """What luck means in a game, and how far the figures can be trusted.

    `margins` are the costs up to which moves were called fine.
    """
    values = "chances" if plays_to_win(game) else "scores"
    guesses = "; and whether sound guesses about what was hidden came off" * game.engine.hides
    said = [f"Luck is {judge.luck}{guesses}."]
    if judge.source is None:
        said.append(f"The {values} are exact, for optimal play from each position on.")
    else:
        said.append(f"The {values} are estimates by {judge.source}; their drift is unexplained.")
    seen = ", on what its player could see" if game.engine.hides else ""
    said.append(f"A move's cost is against the choice of {adviser}{seen}.")
    if margins:
        margin = _margin(margins, unit_of(adviser, game.rules, game.players))
        said.append(
            f"A move is fine unless it costs over twice that agent's usual error: {margin}."
        )
    if unseen_rolls(game):
        said.append(
            "A roll that was never shown has no luck, and moves made with it are not judged."
        )
    if open_steps(game) < len(game.history):
        said.append("The report stops where going on would give away what is still hidden.")
    return " ".join(said)
