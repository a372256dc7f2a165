"""What `gamelab lab` and `gamelab play` add to Jupyter's server, as an extension of it."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp
    from tornado.web import RequestHandler

GAME = "GAMELAB_PLAY"
FOLDER = "GAMELAB_PLAY_FOLDER"
COMPILE = "GAMELAB_COMPILE"
"""The command hands on its game, its working folder and what to compile in these variables."""
HOME = Path(__file__).with_name("play")
# Voilà's page would fetch icons from the internet, and we show none.
OFFLINE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
OPTIONS = [
    f"--ServerApp.jpserver_extensions={__name__}=True",
    "--ServerApp.kernel_spec_manager_class=gamelab.ui.pages.notebooks.Kernels",
]
PLAY_OPTIONS = [
    f"--ServerApp.root_dir={HOME}",
    "--ServerApp.default_url=/voila/render/gamelab.ipynb",
    "--ServerApp.jpserver_extensions=voila.server_extension=True",
    f"--ServerApp.tornado_settings={ {'headers': {'Content-Security-Policy': OFFLINE}} }",
    "--MappingKernelManager.cull_idle_timeout=600",  # only those whose page has been closed
]


def _set_xsrf_cookie(handler: RequestHandler, **_: object) -> None:
    """A page that closes needs the cookie to end its kernel. Tornado sets it on first use."""
    handler.xsrf_token  # noqa: B018


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: ServerApp) -> None:
    server.config.VoilaConfiguration.prelaunch_hook = _set_xsrf_cookie


def _load_jupyter_server_extension(server: ServerApp) -> None:
    if games := os.environ.pop(COMPILE, "").split():
        command = [sys.executable, "-P", "-m", "gamelab.ui.pages.warm_up", str(os.getpid()), *games]
        nowhere = subprocess.DEVNULL  # a game that fails here says so when it is first used
        compiler = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
        threading.Thread(target=compiler.wait, daemon=True).start()
