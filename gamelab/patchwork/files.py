"""A set of patches that someone wrote down in a spreadsheet."""

from __future__ import annotations

import os

from gamelab.core.files.tables import read_table, whole_in

from .rules import MAX_PATCHES, Patch, checked_patch


def read_patches(path: str | os.PathLike[str]) -> tuple[Patch, ...]:
    """The patches in a CSV or .xlsx file with the columns buttons, time, income and shape.

    They are numbered from 1 in the file's order. Play with them as `Rules(patches=...)`.
    """
    patches: list[Patch] = []
    with read_table(path, set(Patch._fields).issubset, ", ".join(Patch._fields)) as table:
        columns = [table.pick(name, [name]) for name in Patch._fields]
        for line, buttons, time, income, shape in table.body[columns].itertuples():
            if len(patches) == MAX_PATCHES:
                raise ValueError(f"{table.where(line)}: a set has at most {MAX_PATCHES} patches")
            amounts = buttons, time, income or 0
            numbers = [cell if (number := whole_in(cell)) is None else number for cell in amounts]
            fields = [*numbers, str(shape).replace("\n", "/")]
            patches.append(checked_patch(table.where(line), fields))
        if not patches:
            raise ValueError("there are no patches under the header")
    return tuple(patches)
