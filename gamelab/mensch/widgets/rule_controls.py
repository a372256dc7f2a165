"""The controls for the house rules."""

from __future__ import annotations

from typing import Any

from gamelab.ui.widgets import controls

from ..rules.options import HOME_RULES, SWITCHES, Rules
from ..rules.track import MAX_TOKENS

LABELS = {
    "start_on_board": "one token begins in play",
    "must_enter": "a six must enter a token",
    "clear_start": "the start must be cleared",
    "three_tries": "three tries for a six",
    "no_jumping": "no jumping at home",
    "must_hit": "compulsory hits",
}


def rule_controls() -> dict[str, Any]:
    """A control for each field of `Rules`, by its name, as `gamelab.explore` takes them."""
    return {
        "home": controls.menu("home rule", Rules().home, HOME_RULES),
        "tokens": controls.slider("tokens each", MAX_TOKENS, 1, MAX_TOKENS),
    } | {name: controls.switch(LABELS[name]) for name in SWITCHES}
