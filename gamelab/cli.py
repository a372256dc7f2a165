"""The `gamelab` command."""

from __future__ import annotations

import argparse
import importlib.util
import io
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from gamelab.core import checks, wiring
from gamelab.core.files import paths as files
from gamelab.ui.pages import server

START = "00_start_here.ipynb"
FIRST_GAME = "mensch"
"""The one that a reader of that notebook meets first."""
DEFAULT_FOLDER = "gamelab-notebooks"
SITE_FRAMES = 30
"""For each explorer. Set by hand, so that the bundled notebooks take about ten minutes."""
OPEN_BROWSER = "--ServerApp.open_browser=True"
CONTENTS = "--ServerApp.contents_manager_class=gamelab.ui.pages.notebooks.Contents"
WITHOUT_CP = (
    "gamelab: OR-Tools is not installed, so Patchwork's constraint model is left out. "
    'To add it, run pip install ".[cp]" in your copy of gamelab.'
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="gamelab", description="Research notebooks on five board games.")
    parser.add_argument("--version", action="version", version=f"gamelab {files.own_version()}")
    commands = parser.add_subparsers(dest="command", required=True)

    lab = commands.add_parser("lab", help="open JupyterLab on the notebooks")
    lab.add_argument("folder", nargs="?", metavar="DIR", help="where to keep your copy of them")
    lab.set_defaults(act=_lab)

    play = commands.add_parser("play", help="open the tables and advisers, with no code in sight")
    play.add_argument("game", nargs="?", metavar="GAME", help="a name, or a rulebook's .py file")
    play.set_defaults(act=_play)

    for serving in (lab, play):
        serving.add_argument("--port", type=int, default=8888, help="the first port to try")
        serving.add_argument("--no-browser", action="store_true", help="only print the address")
        serving.add_argument("--no-compile", action="store_true", help="compile only on first use")

    compiling = commands.add_parser("compile", help="compile the games now, not when first used")
    compiling.add_argument("games", nargs="*", metavar="GAME", help="by default, all")
    compiling.set_defaults(act=_compile)

    run = commands.add_parser("run", help="execute notebooks, and write their figures and pages")
    run.set_defaults(act=_run)

    site = commands.add_parser("site", help="build the notebooks into a site with live figures")
    site.set_defaults(act=_site)

    for writer, out in [(run, "figures"), (site, "site")]:
        writer.add_argument(
            "names", nargs="*", metavar="NAME", help="part of a name, or a file; or all"
        )
        writer.add_argument("--out", default=out, metavar="DIR", help=f"default: {out}")
        writer.add_argument("--overwrite", action="store_true", help="replace earlier results")
    each = "the most for each explorer; default: %(default)s"
    site.add_argument("--frames", type=int, default=SITE_FRAMES, metavar="N", help=each)
    site.add_argument("--jobs", type=int, metavar="N", help="how many notebooks run at once")
    return parser


def _folder(path: str, name: str) -> Path:
    folder = files.checked_path(path, name).resolve()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{name} must be a folder, but {folder} is a file")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def place_notebooks(folder: str | None) -> Path:
    """The folder to open. Notebooks that it lacks are copied in; none is ever replaced."""
    originals = files.shipped("notebooks")
    if folder is None and not files.INSTALLED:
        return originals
    target = _folder(DEFAULT_FOLDER if folder is None else folder, "DIR")
    for notebook in originals.glob("*.ipynb"):
        if not os.path.lexists(target / notebook.name):
            with files.atomically(target / notebook.name) as draft:
                shutil.copyfile(notebook, draft)  # not its permissions: an install may be read-only
    return target


def _serve(given: argparse.Namespace, app: str, options: list[str], games: list[str]) -> int:
    """Become a Jupyter server that only this computer reaches, and only with its token.

    It compiles `games` in the background, in this order.
    """
    port = checks.whole("--port", given.port, 1, 65535)
    # With -P, a file in the working folder cannot stand in for a library.
    command = [sys.executable, "-P", "-m", app, "--ip=127.0.0.1", f"--port={port}", "--allow-root"]
    command += [*server.OPTIONS, *options, *(["--no-browser"] if given.no_browser else [])]
    os.environ[server.COMPILE] = "" if given.no_compile else " ".join(dict.fromkeys(games))
    os.environ.pop("MPLBACKEND", None)  # under any back end but its own, a kernel shows no figures
    if os.name == "posix":
        sys.stdout.flush()
        os.execv(sys.executable, command)  # so that Ctrl-C and signals reach the server itself
    return subprocess.call(command)


def _lab(given: argparse.Namespace) -> int:
    checks.whole("--port", given.port, 1, 65535)
    root = f"--ServerApp.root_dir={place_notebooks(given.folder)}"
    if importlib.util.find_spec("ortools") is None:
        print(WITHOUT_CP, file=sys.stderr)
    options = [root, CONTENTS, f"--LabApp.default_url=/lab/tree/{START}"]
    return _serve(given, "jupyterlab", options, [FIRST_GAME, *wiring.games])


def _play(given: argparse.Namespace) -> int:
    from gamelab.ui.pages import launcher

    offers, first = launcher.offered(given.game)  # a mistake is told here, not in the browser
    os.environ.update({server.GAME: given.game or "", server.FOLDER: str(Path.cwd())})
    options = [*server.PLAY_OPTIONS, *([] if given.no_browser else [OPEN_BROWSER])]
    games = [name for name in (first, *offers) if name in wiring.games]
    return _serve(given, "jupyter_server", options, games)


def _compile(given: argparse.Namespace) -> int:
    from gamelab.ui.pages import warm_up

    warm_up.compile_games([checks.choice("GAME", name, wiring.games) for name in given.games])
    return 0


def _run(given: argparse.Namespace) -> int:
    from gamelab.ui.pages import notebooks, site

    site.run(notebooks.find(given.names), _folder(given.out, "--out"), given.overwrite)
    return 0


def _site(given: argparse.Namespace) -> int:
    from gamelab.ui.pages import notebooks, site

    frames = checks.whole("--frames", given.frames, 1, 20_000)
    jobs = None if given.jobs is None else checks.whole("--jobs", given.jobs, 1, 64)
    chosen, folder = notebooks.find(given.names), _folder(given.out, "--out")
    print(f"Open {site.build(chosen, folder, given.overwrite, frames, jobs)}")
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gets one line, and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may be in any script
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        given = _parser().parse_args(arguments)
        return given.act(given)
    except (ValueError, OSError) as error:
        print(f"gamelab: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
