import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from gamelab.core import cache

HEAD = "from gamelab.core.compiled import kernel\n"


@pytest.fixture
def toy(tmp_path):
    folder = tmp_path / "toy"
    folder.mkdir()
    files = {
        "__init__": "",
        "inner": f"{HEAD}@kernel\ndef one():\n    return 1\n",
        "outer": f"{HEAD}from .inner import (\n one,\n)\n@kernel\ndef two(): return 2 * one()\n",
        "apart": "",
    }
    for name, source in files.items():
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
    return folder


def test_the_key_follows_imports_and_bounds_checks_only(toy, monkeypatch):
    before = cache.key(toy / "outer.py")
    (toy / "apart.py").write_text("# edited", encoding="utf-8")
    assert cache.key(toy / "outer.py") == before
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert cache.key(toy / "outer.py") != before


@pytest.mark.slow
def test_an_edit_to_a_called_file_is_never_run_stale(toy):
    def two():
        code = "from toy.outer import two; print(two(), len(two.stats.cache_hits))"
        environment = os.environ | {"GAMELAB_CACHE": "cache"}
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment).split()

    assert [two(), two()] == [[b"2", b"0"], [b"2", b"1"]]
    (toy / "inner.py").write_text(f"{HEAD}@kernel\ndef one():\n    return 5\n", encoding="utf-8")
    assert two() == [b"10", b"0"]


@pytest.mark.slow
def test_the_first_compilation_says_so_even_with_no_folder_to_keep_it_in():
    Path("file").touch()
    nowhere = dict.fromkeys(["GAMELAB_CACHE", "XDG_CACHE_HOME", "HOME"], os.path.abspath("file/x"))
    code = "from gamelab.core import chance; chance.stream(1); chance.starter(1, 2, 3)"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | nowhere, capture_output=True
    )
    assert (done.returncode, done.stderr.count(b"gamelab: compiling")) == (0, 1)
