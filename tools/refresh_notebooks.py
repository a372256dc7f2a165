"""Execute notebooks in place, so that they read without a kernel: `make notebooks NAMES=…`."""

from __future__ import annotations

import base64
import io
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from PIL import Image

from gamelab.ui.pages import notebooks

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def shrink(encoded: str) -> str:
    """A PNG with a palette, which is a third of the size."""
    picture, smaller = Image.open(io.BytesIO(base64.b64decode(encoded))), io.BytesIO()
    palette = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    palette.save(smaller, "png", optimize=True)
    return base64.b64encode(smaller.getvalue()).decode()


def refresh(path: Path) -> None:
    """Replace a notebook's outputs, and drop what differs from machine to machine."""
    with tempfile.TemporaryDirectory() as scratch:
        notebook = notebooks.execute(path, Path(scratch))
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for number, cell in enumerate(notebook.cells):
        hidden = cell.metadata.get("jupyter", {}).get("source_hidden")
        cell.id = f"cell-{number}"
        cell.metadata = {"jupyter": {"source_hidden": True}} if hidden else {}
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = shrink(output.data["image/png"])
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for chosen in notebooks.find(sys.argv[1:]):
        began = time.monotonic()
        refresh(chosen)
        print(f"{chosen.name}: {time.monotonic() - began:.0f} s, {chosen.stat().st_size:,} bytes")
