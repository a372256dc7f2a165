"""A fingerprint changes with anything that an agent uses, and with nothing else."""

import importlib
import sys
from pathlib import Path

import pytest

from gamelab.core.fingerprint import Fingerprint

IMPORTS = (
    "import array, collections, dataclasses, enum, fractions, functools, logging, re, sys\n"
    "import threading, types, typing, numpy as np, pandas as pd\n"
)
VALUES = [
    "W = pd.Series({'w': X})",
    "W = pd.Series([1], index=[X])",
    "W = pd.DataFrame({'a': ['x'], 'b': [X]})",
    "W = np.array([X, None])",
    "W = np.arange(4).reshape(X, -1)",
    "W = slice(X)",
    "W = range(X)",
    "W = collections.deque([X])",
    "W = collections.defaultdict(lambda: X)",
    "W = array.array('i', [X])",
    "W = bytearray([X])",
    "W = fractions.Fraction(X, 3)",
    "W = re.compile('X')",
    "W = {('a', X), 'b'}",
    "W = X * 10**5000",
    "W = {'a': X}.get",
    "W = types.SimpleNamespace(a=X)",
    "W = functools.partial(max, X)",
    "W = enum.Enum('E', {'a': X}).a",
    "W = [X]\nW.append(W)",
    "W = X\nfor _ in range(30): W = [W]",
    "W = [threading.Lock(), logging.getLogger('mine'), sys.__stderr__, X]",
    "@dataclasses.dataclass(slots=True)\nclass S: a: int\nW = S(X)",
    "class S(typing.NamedTuple): a: int\nW = S(X)",
    "class W:\n @property\n def a(self): return X",
    "class W:\n @staticmethod\n def a(): return X",
    "class W:\n @classmethod\n def a(cls): return X",
    "@functools.cache\ndef W(): return X",
    "def W(moves): return moves[:X]",
    "def W(): pass\nW.a = X",
]


def fingerprint(source, value):
    cell = {"__name__": "__main__"}
    exec(f"{IMPORTS}{source.replace('X', str(value))}\ndef mine(*_): return W", cell)
    return Fingerprint(cell["mine"])


@pytest.mark.parametrize("source", VALUES)
def test_a_changed_value_is_seen(source):
    first, again, other = (fingerprint(source, value) for value in (1, 1, 2))
    assert first.digest == again.digest != other.digest
    assert first.unseen == set()


@pytest.mark.parametrize(
    ("source", "unseen"),
    [("W = (X for _ in 'a')", "generator"), ("W = X\nfor _ in range(999): W = [W]", "list")],
)
def test_what_cannot_be_looked_into_is_named(source, unseen):
    assert unseen in fingerprint(source, 1).unseen


@pytest.mark.parametrize(
    "use", ["import helpers\nW = lambda: helpers.f()", "from helpers import f as W"]
)
def test_a_module_of_the_users_own_is_looked_into(use, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    digests = []
    for weight, unused in ((1, 1), (1, 2), (2, 1)):
        source = f"WEIGHT = {weight}\nUNUSED = {unused}\ndef f(): return WEIGHT"
        Path("helpers.py").write_text(source, encoding="utf-8")
        importlib.invalidate_caches()
        digests.append(fingerprint(use, 0).digest)
        del sys.modules["helpers"]
    assert digests[0] == digests[1] != digests[2]
