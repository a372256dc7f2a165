"""Executing notebooks without a browser, and showing their widgets without a kernel."""

from __future__ import annotations

import asyncio
import contextlib
import os
import re
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import psutil
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode

from gamelab.core import checks
from gamelab.core.files.paths import existing_file, shipped

WIDGET = "application/vnd.jupyter.widget-view+json"
STILL = "gamelab_still"
"""Marks the picture of a widget."""
HOOKS = "__import__('gamelab.ui.pages.export', fromlist=['_'])"
"""Code for a kernel that reaches the export hooks, and leaves no name among the notebook's."""
CELL_SECONDS = 3600
COMPILING = re.compile(r"^gamelab: compiling .*\n", re.MULTILINE)


class NotebookError(ValueError):
    """A notebook cannot be read, or one of its cells raised."""


def bundled() -> dict[str, Path]:
    """The notebooks that come with gamelab, by name."""
    return {path.stem: path for path in sorted(shipped("notebooks").glob("*.ipynb"))}


def find(names: list[str]) -> list[Path]:
    """The notebooks that some names stand for: files, or parts of bundled names. None means all."""
    known, found = bundled(), []
    for name in names:
        stem = name.removesuffix(".ipynb").lower()
        matches = [path for title, path in known.items() if stem and stem in title]
        if name.endswith(".ipynb") and (Path(name).exists() or not matches):
            matches = [existing_file(name)]
        elif not matches:
            checks.choice("a notebook", name, known)
        found += matches
    return list(dict.fromkeys(found or known.values()))


def read(path: Path) -> NotebookNode:
    """A notebook as it was saved."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise NotebookError(f"{path.name} is not a notebook, or is damaged") from None


@contextlib.contextmanager
def home_of(path: Path) -> Iterator[Path]:
    """Where to run a notebook. A user's may read files beside it; ours may be read-only."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch) if path in bundled().values() else path.resolve().parent


class _Client(NotebookClient):
    """nbclient answers Ctrl-C by stopping the kernel, and then finds that the kernel is dead."""

    interrupted = False

    async def async_start_new_kernel(self, **options: Any) -> None:
        with contextlib.suppress(RuntimeError):  # on Windows or in a thread, it has no handler
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self._interrupt)
        await super().async_start_new_kernel(**options)

    def _interrupt(self) -> None:
        self.interrupted = True
        kernel: Any = self.km
        self._killing = asyncio.ensure_future(kernel.signal_kernel(signal.SIGKILL))


def execute(
    path: Path, folder: Path, figures: Path | None = None, frames: int | None = None
) -> NotebookNode:
    """A notebook, run in `folder` by this interpreter, with pictures in the place of widgets.

    Each figure that it shows is also written to `figures`, with its data. With `frames`, each
    explorer is also kept as HTML with controls, of at most that many frames.
    """
    notebook = read(path)
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = _Client(
        notebook, kernel, timeout=CELL_SECONDS, startup_timeout=300, record_timing=False,
        store_widget_state=False, extra_arguments=["--log-level=ERROR"],
    )  # fmt: skip
    hooks = [f"save_figures({str(figures)!r})"] if figures else []
    hooks += [f"embed_explorers({frames})"] if frames else []
    client.extra_arguments += [f"--IPKernelApp.exec_lines={HOOKS}.{hook}" for hook in hooks]
    # Under any back end but its own, a kernel shows no figures.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    try:
        client.execute(cwd=str(folder), env=environment, cleanup_kc=True)
    except CellExecutionError as error:
        raise NotebookError(f"{path.name} stopped at {error.ename}: {error.evalue}") from error
    except CellTimeoutError as error:
        raise NotebookError(f"{path.name} has a cell that takes over {CELL_SECONDS} s") from error
    except RuntimeError as error:
        if client.interrupted:
            raise KeyboardInterrupt from None
        raise NotebookError(
            f"{path.name} stopped, since its kernel died ({error}); it may have run out of memory"
        ) from error
    _freeze_widgets(notebook)
    return notebook


def _freeze_widgets(notebook: NotebookNode) -> None:
    """Leave the picture of each widget in its place."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _freeze(output)]


def _freeze(output: NotebookNode) -> bool:
    """Take from an output what means nothing without its kernel; say whether anything is left."""
    if output.output_type == "stream":
        output.text = COMPILING.sub("", output.text)
        return bool(output.text)
    if not output.get("data", {}).pop(WIDGET, None):
        return True
    output.metadata[STILL] = True
    return list(output.data) != ["text/plain"]


class Kernels(KernelSpecManager):
    """For `lab` and `play`: `python3` is this interpreter, whatever else the user calls so."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name.lower() == NATIVE_KERNEL_NAME:
            return KernelSpecManager(kernel_dirs=[]).get_kernel_spec(kernel_name)
        return super().get_kernel_spec(kernel_name)


class Contents(AsyncLargeFileManager):
    """For `gamelab lab`: pictures of dead widgets, where it would say "model not found"."""

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        notebook = model["content"] if model["type"] == "notebook" else None
        if notebook and "widgets" not in notebook.metadata and not await self._is_live(model):
            _freeze_widgets(notebook)
        return model

    async def _is_live(self, model: dict[str, Any]) -> bool:
        """Whether the notebook has a kernel, which was already running when it was saved."""
        server: Any = self.parent
        for session in await server.session_manager.list_sessions():
            if session["path"] == model["path"]:
                pid = server.kernel_manager.get_kernel(session["kernel"]["id"]).provisioner.pid
                saved = model["last_modified"].timestamp()
                return psutil.pid_exists(pid) and psutil.Process(pid).create_time() < saved
        return False
