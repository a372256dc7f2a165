"""How `gamelab lab` opens a notebook whose widgets have outlived their kernel."""

from __future__ import annotations

from typing import Any

import psutil
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from .notebooks import keep_still


class Contents(AsyncLargeFileManager):
    """Serves the pictures of dead widgets, where JupyterLab would say "model not found"."""

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        notebook = model["content"] if model["type"] == "notebook" else None
        if notebook and "widgets" not in notebook.metadata and not await self._is_live(model):
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = list(filter(keep_still, cell.outputs))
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
