"""A real JupyterLab in a real Chromium, shared by the browser tests."""

import itertools
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest

# The first cell may have to compile a game.
PATIENCE_MS = int(os.environ.get("GAMELAB_PATIENCE_MS", 240_000))
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def user_environment(**more):
    """The environment without the settings that only tests have."""
    ours = ("NUMBA_BOUNDSCHECK", "MPLBACKEND")
    return {name: value for name, value in os.environ.items() if name not in ours} | more


def find_chromium():
    names = [
        os.environ.get("GAMELAB_CHROMIUM", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    return next(filter(None, map(shutil.which, names)), None)


def _litter(home):
    """What a user may have lying about: files named like libraries, and a `python3` kernel."""
    for name in ("token", "seaborn"):
        (home / f"{name}.py").write_text("raise SystemExit('not the library')", encoding="utf-8")
    kernel = home / "jupyter" / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Mine", "language": "python"}
    kernel.write_text(json.dumps(spec), encoding="utf-8")


class Lab:
    """`gamelab lab` on a folder of its own, or another `command`, as `python` runs it."""

    def __init__(
        self, browser, home, python=sys.executable, theme="JupyterLab Light", command=None
    ):
        self.browser, self.folder, self.token = browser, home / "notebooks", secrets.token_hex()
        self.numbers = itertools.count()
        for name, values in (SETTINGS | {"apputils-extension/themes": {"theme": theme}}).items():
            path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}"
        jupyter_path = str(home / "jupyter"), os.environ.get("JUPYTER_PATH")
        environment = user_environment(
            JUPYTER_TOKEN=self.token,
            JUPYTERLAB_SETTINGS_DIR=str(home / "settings"),
            JUPYTERLAB_WORKSPACES_DIR=str(home / "workspaces"),
            JUPYTER_RUNTIME_DIR=str(home / "runtime"),
            JUPYTER_PATH=os.pathsep.join(filter(None, jupyter_path)),
            GAMELAB_TABLES=str(home / "tables"),
        )
        _litter(home)
        command = [python, "-m", "gamelab", *(command or ["lab", self.folder])]
        command += ["--no-browser", "--no-compile", f"--port={port}"]
        with (home / "log").open("wb") as log:
            self.server = subprocess.Popen(
                command, env=environment, cwd=home, stdout=log, stderr=log, stdin=subprocess.DEVNULL
            )
        for _ in range(600):
            try:
                self.get("api/status")
                return
            except OSError:
                if self.server.poll() is not None:
                    break
                time.sleep(0.2)
        self.close()
        raise RuntimeError((home / "log").read_text(encoding="utf-8"))

    def get(self, path, token=True):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.address}/{path}?token={self.token if token else ''}") as reply:
            return reply.read()

    def open(self, name):
        """A page that shows a notebook, with all its cells started."""
        page = self.browser.new_page(viewport={"width": 1400, "height": 1200})
        page.set_default_timeout(PATIENCE_MS)
        space = f"test{next(self.numbers)}"
        page.goto(f"{self.address}/lab/workspaces/{space}/tree/{name}?token={self.token}")
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
        return page

    def run(self, code):
        """A page that shows a new notebook of one cell, which has been started."""
        name = f"cell{next(self.numbers)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(code)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return self.open(name)

    def close(self):
        self.server.terminate()
        self.server.wait(60)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = find_chromium()
    if not chromium:
        how = "no Chromium: install it (apt-get install chromium), or set GAMELAB_CHROMIUM to it"
        (pytest.fail if os.environ.get("GAMELAB_NEED_BROWSER") else pytest.skip)(how)
    expect.set_options(timeout=PATIENCE_MS // 2)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    server = Lab(browser, tmp_path_factory.mktemp("lab"))
    yield server
    server.close()
