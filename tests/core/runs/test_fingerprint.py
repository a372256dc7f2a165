"""A fingerprint changes with anything that an agent uses, and with nothing else."""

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


USES = [
    "import helpers\nW = lambda: helpers.f()",
    "from helpers import f as W",
    "def W():\n import helpers\n return helpers.WEIGHT",
    "def W():\n from helpers import WEIGHT as w\n return w",
    "def W():\n def inner():\n  from helpers import f\n  return f()",
    "class W:\n def move(self):\n  import helpers as h\n  return h.f()",
    "def W():\n import bot.settings\n return bot.settings.WEIGHT",
    "def W():\n from bot import settings\n return settings.WEIGHT",
    "from bot.play import relative as W",
    "def W():\n from bot.play import sibling\n return sibling()",
    "def W():\n try: import not_there\n except ImportError: from helpers import WEIGHT",
    "import importlib\nW = lambda: importlib.import_module('helpers').WEIGHT",
    "NAME = 'helpers'\nW = lambda: __import__(NAME).WEIGHT",
    "import helpers\ndef W(settings=helpers): return settings.WEIGHT",
    "import helpers\ndef read(settings): return settings.WEIGHT\nW = lambda: read(helpers)",
    "import helpers\nclass A:\n def move(self): return self.s.WEIGHT\nW = A()\nW.s = helpers",
    "W = lambda: open('weight.json').read()",
    "import pathlib\nFILE = pathlib.Path('bot', 'beside.toml')\nW = lambda: FILE.read_text()",
    "from bot.play import beside as W",
    "import os\nW = lambda: os.environ['WEIGHT']",
]
PLAY = """
def relative():
    from .settings import WEIGHT
    return WEIGHT
def sibling():
    from . import settings
    return settings.f()
def beside():
    import pathlib
    return pathlib.Path(__file__).with_name("beside.toml").read_text()
"""


def in_a_new_process(use, monkeypatch, weight, unused):
    source = f"WEIGHT = {weight}\nUNUSED = {unused}\ndef f(): return WEIGHT"
    files = {"helpers.py": source, "bot/settings.py": source, "bot/play.py": PLAY}
    files |= {"bot/__init__.py": "", "weight.json": weight, "bot/beside.toml": weight}
    Path("bot").mkdir(exist_ok=True)
    for name, text in files.items():
        Path(name).write_text(str(text), encoding="utf-8")
    monkeypatch.setenv("WEIGHT", str(weight))
    monkeypatch.setenv("UNUSED", str(unused))
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    before, once_imported = (fingerprint(use, 0) for _ in range(2))
    for name in ("helpers", "bot", "bot.settings", "bot.play"):
        sys.modules.pop(name, None)
    assert (before.digest, before.unseen) == (once_imported.digest, set())
    return before.digest


@pytest.mark.parametrize("use", USES)
def test_a_setting_is_seen_however_the_code_gets_at_it(use, monkeypatch):
    digests = [in_a_new_process(use, monkeypatch, *both) for both in ((1, 1), (1, 2), (2, 1))]
    assert digests[0] == digests[1] != digests[2]


def test_a_module_that_is_read_by_a_computed_name_counts_whole(monkeypatch):
    use = "def W():\n import helpers\n return getattr(helpers, 'weight'.upper())"
    assert in_a_new_process(use, monkeypatch, 1, 1) != in_a_new_process(use, monkeypatch, 2, 1)


def test_a_file_that_the_code_writes_is_no_setting(monkeypatch):
    use = "import json\nW = lambda: json.dump(1, open('weight.json', 'w'))"
    assert in_a_new_process(use, monkeypatch, 1, 1) == in_a_new_process(use, monkeypatch, 2, 1)


def test_a_library_that_a_function_imports_is_not_loaded_for_its_fingerprint():
    fingerprint("def W():\n import tabnanny", 0)
    assert "tabnanny" not in sys.modules
