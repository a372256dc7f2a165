"""The built wheel works away from the checkout, read-only and without the extras."""

import os
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from gamelab.core import wiring
from gamelab.ui.pages import notebooks
from tests.support.browser import Lab, user_environment

ROOT = Path(__file__).parents[1]

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)  # by way of the source archive
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """A new environment that holds the wheel, and borrows this one's libraries."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=os.name == "posix")
    python = home / ("bin/python" if os.name == "posix" else "Scripts/python.exe")
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel]
    subprocess.run(install, check=True, capture_output=True)
    package = next(home.glob("**/site-packages/gamelab"))
    borrowed = [*site.getsitepackages(), "import sys; sys.modules['ortools'] = None"]
    (package.parent / "borrowed.pth").write_text("\n".join(borrowed), encoding="utf-8")
    for path in package.rglob("*"):
        path.chmod(0o555)
    before = {path: path.stat().st_mtime for path in package.rglob("*")}
    yield python
    assert {path: path.stat().st_mtime for path in package.rglob("*")} == before


@pytest.fixture(autouse=True)
def borrowed_jupyter_files(monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(Path(sys.prefix, "share", "jupyter")))
    monkeypatch.setenv("JUPYTERLAB_DIR", str(Path(sys.prefix, "share", "jupyter", "lab")))


def test_the_wheel_carries_every_notebook_data_file_and_script(wheel):
    carried = set(zipfile.ZipFile(wheel).namelist())
    shipped = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("data/**/*.*")]
    kinds = ("js", "css", "pyi", "j2", "ipynb")
    own = [path for kind in kinds for path in ROOT.glob(f"gamelab/**/*.{kind}")]
    assert {f"gamelab/_shipped/{path.relative_to(ROOT).as_posix()}" for path in shipped} <= carried
    assert {path.relative_to(ROOT).as_posix() for path in own} <= carried
    assert not [name for name in carried if "exports" in name or "checkpoints" in name]


def test_the_installed_command_runs_a_notebook_even_the_one_that_would_use_or_tools(python):
    command = [python.with_name("gamelab"), "run", "patchwork_packing", "--out", "out"]
    subprocess.run(command, env=user_environment(), check=True)
    page = Path("out/09_patchwork_packing.html").read_text(encoding="utf-8")
    assert 'src="data:image/png' in page
    assert "[cp]" in page
    assert list(Path("out/09_patchwork_packing").glob("*.csv"))


def test_an_installed_copy_finds_its_data(python):
    code = (
        "import gamelab.core.files.paths as f; assert f.INSTALLED\n"
        f"assert all(f.shipped('data', g).is_dir() for g in {list(wiring.games)})\n"
        "from gamelab import patchwork; print(len(patchwork.Rules().patches))"
    )
    assert subprocess.check_output([python, "-c", code], env=user_environment()).strip() == b"33"


@pytest.mark.browser
def test_an_installed_lab_opens_with_its_notebooks_and_a_board(python, browser, tmp_path):
    lab = Lab(browser, tmp_path, python)
    try:
        assert {path.stem for path in lab.folder.iterdir()} == set(notebooks.bundled())
        page = lab.run(
            "from gamelab import perudo; from gamelab.core.files.paths import INSTALLED\n"
            "assert INSTALLED; perudo.Table(seats=['person', 'random'], seed=1)"
        )
        page.locator(".gamelab-board [data-target]").first.wait_for()
        page.close()
    finally:
        lab.close()
