"""The stored experiments in `data/`, and the command that remakes a game's files there."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from .paths import atomically, shipped


def shipped_table(game: str, name: object, files: Mapping[str, str]) -> pd.DataFrame:
    """A game's stored experiment. `files` has each one's CSV or Parquet file by its name."""
    path = shipped("data", game, files[checks.choice("name", name, files)])
    return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)


def _write(content: Any, path: Any, digits: int) -> None:
    if hasattr(content, "save"):
        content.save(path, overwrite=True)
        return
    with atomically(path) as draft, draft.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        elif path.suffix == ".csv":
            content.to_csv(file, index=False, float_format=f"%.{digits}f", lineterminator="\n")
        elif path.suffix == ".parquet":
            content.to_parquet(file, index=False, compression="zstd", compression_level=19)
        elif path.suffix == ".npz":
            np.savez_compressed(file, **content)
        else:
            np.save(file, content)


def remake(game: str, makers: Mapping[str, Callable[[], Any]], digits: int = 5) -> None:
    """`python -m gamelab.<game>.remake [FILE…]` writes the files named, or all, in their order.

    A maker returns its file's content: a table, an array, a dict of arrays for `.npz`, bytes, or
    anything with `save`. `digits` are the decimals of a CSV.
    """
    parser = argparse.ArgumentParser(description=f"Remake some files in data/{game}, or all.")
    parser.add_argument("files", nargs="*", metavar="FILE", help=f"of {', '.join(makers)}")
    chosen = parser.parse_args().files
    if unknown := set(chosen) - makers.keys():
        parser.error(f"there is no {min(unknown)}; there are {', '.join(makers)}")
    for name in chosen or makers:
        began = time.monotonic()
        _write(makers[name](), shipped("data", game, name), digits)
        print(f"{name}: {time.monotonic() - began:.0f} s", flush=True)
