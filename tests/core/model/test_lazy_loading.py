"""No call depends on one that came before it, and a first result loads only what it needs."""

import pickle
import subprocess
import sys

from tests.support.games import every_bundled_game, package

FIRST_CALL = """
import pickle, sys, gamelab
print(gamelab.Game(pickle.load(sys.stdin.buffer), seed=1).engine.name)
print(*{"matplotlib", "IPython", "ipywidgets", "seaborn"} & set(sys.modules))
"""


@every_bundled_game
def test_rules_bring_their_game_to_a_new_process_and_nothing_that_draws(name):
    rules = pickle.dumps(package(name).Rules())
    said = subprocess.check_output([sys.executable, "-c", FIRST_CALL], input=rules)
    assert said.decode().split() == [name]


def test_a_public_module_can_be_the_first_import():
    subprocess.run([sys.executable, "-c", "from gamelab import controls"], check=True)
