import importlib
import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from gamelab.core.native import cache

HEAD = "from gamelab.core.native.kernels import kernel\n"


@pytest.fixture
def toy(tmp_path):
    files = {
        "__init__": "",
        "rules/__init__": "",
        "rules/inner": f"{HEAD}@kernel\ndef one():\n    return 1\n",
        "agents/__init__": "",
        "agents/outer": f"{HEAD}from ..rules.inner import (\n one,\n)\n"
        "@kernel\ndef two(): return 2 * one()\n",
    }
    for name, source in files.items():
        path = tmp_path / "toy" / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
    return tmp_path / "toy"


def two():
    """What the toy computes in a new process, and whether its code came from the cache."""
    code = "from toy.agents.outer import two; print(two(), len(two.stats.cache_hits))"
    environment = os.environ | {"GAMELAB_CACHE": "cache"}
    said = subprocess.check_output([sys.executable, "-B", "-c", code], env=environment)
    return tuple(map(int, said.split()))


def test_a_game_has_one_key_which_follows_bounds_checks(monkeypatch):
    modules = ["gamelab.mensch.compiled", "gamelab.mensch.agents.network"]
    (before,) = {cache.key(importlib.import_module(name).__name__) for name in modules}
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert cache.key(modules[0]) != before


@pytest.mark.slow
def test_an_edit_to_a_called_file_is_never_run_stale(toy):
    assert [two(), two()] == [(2, 0), (2, 1)]
    edited = f"{HEAD}@kernel\ndef one():\n    return 5\n"
    (toy / "rules" / "inner.py").write_text(edited, encoding="utf-8")
    assert two() == (10, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("files", "content"), [("*.nbi", b""), ("*.nbc", b""), ("*.nb?", b"junk")])
def test_a_damaged_cache_mends_itself(toy, files, content):
    two()
    for path in Path("cache").rglob(files):
        path.write_bytes(content)
    assert [two(), two()] == [(2, 0), (2, 1)]


@pytest.mark.slow
def test_the_first_compilation_says_so_even_with_no_folder_to_keep_it_in():
    Path("file").touch()
    nowhere = dict.fromkeys(["GAMELAB_CACHE", "XDG_CACHE_HOME", "HOME"], os.path.abspath("file/x"))
    code = "from gamelab.core.native import chance; chance.stream(1); chance.starter(1, 2, 3)"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | nowhere, capture_output=True
    )
    assert (done.returncode, done.stderr.count(b"gamelab: compiling")) == (0, 1)
