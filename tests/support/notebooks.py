"""Running a notebook's cells in this process, and taking up its invitations as a reader would."""

import ast
import contextlib
import dataclasses
import functools
import re
import warnings

import nbformat
from matplotlib import pyplot, rc_context
from matplotlib.figure import Figure

import gamelab
from gamelab.ui.pages import notebooks
from gamelab.ui.plots import text, theme
from gamelab.ui.widgets.explorer import Explorer


@dataclasses.dataclass
class Outcome:
    """What some cells left behind. `outcome["name"]` is a variable of the notebook."""

    names: dict
    said: list = dataclasses.field(default_factory=list)
    tables: list = dataclasses.field(default_factory=list)
    titles: list = dataclasses.field(default_factory=list)
    explorers: list = dataclasses.field(default_factory=list)

    def __getitem__(self, name):
        return self.names[name]

    @property
    def words(self):
        """All the computed prose and the figures' titles, on one line."""
        return re.sub(r"\s+", " ", " ".join(self.said + self.titles))


class Reader:
    """A notebook whose cells are each run once, unless an edit comes before them."""

    def __init__(self, name, smaller=()):
        (path,) = notebooks.find([name])
        cells = nbformat.read(path, 4).cells
        self.cells = [cell.source for cell in cells if cell.cell_type == "code"]
        for old, new in smaller:
            self.place(old)
            self.cells = [cell.replace(old, new) for cell in self.cells]
        self.live = {}  # the functions of every cell look their names up here
        self.before = [Outcome({"__name__": "__main__"})]

    def place(self, code, start=0):
        """The first cell that holds some code."""
        found = [n for n, cell in enumerate(self.cells) if n >= start and code in cell]
        assert found, f"no cell holds {code!r}"
        return found[0]

    def read(self, until=None):
        """The notebook as it is, run to its end or through the first cell that holds `until`."""
        return self._through(len(self.cells) if until is None else self.place(until) + 1)

    def edit(self, old, new, until=None):
        """Change the first `old` in the code, and run on from there. Earlier output is left out."""
        first = self.place(old)
        last = len(self.cells) if until is None else self.place(until, first) + 1
        outcome = Outcome(self._through(first).names)
        for cell in [self.cells[first].replace(old, new, 1), *self.cells[first + 1 : last]]:
            outcome = self._run(cell, outcome)
        return outcome

    def _through(self, count):
        while len(self.before) <= count:
            self.before.append(self._run(self.cells[len(self.before) - 1], self.before[-1]))
        self._resume(self.before[count])
        return self.before[count]

    def _resume(self, outcome):
        self.live.clear()
        self.live.update(outcome.names)

    def _run(self, cell, earlier):
        self._resume(earlier)
        parts = []
        with _displayed(parts), rc_context(), warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            theme.set_theme()
            value = _value_of(cell, self.live)
        figures = [pyplot.figure(number) for number in pyplot.get_fignums()]
        pyplot.close("all")
        explorers = [value] if isinstance(value, Explorer) else []
        figures += [each.figure for each in explorers if isinstance(each._frame.figure, Figure)]
        return Outcome(
            dict(self.live),
            earlier.said + [part for part in parts if isinstance(part, str)],
            earlier.tables + [part for part in parts if not isinstance(part, str)],
            earlier.titles + [plot.title for figure in figures for plot in theme.sources(figure)],
            earlier.explorers + explorers,
        )


@contextlib.contextmanager
def _displayed(parts):
    """Collect what `gamelab.say` says and `gamelab.show` shows, outside an explorer."""
    display, show = text.display, gamelab.show

    def noting(table, *args, **options):
        show(table, *args, **options)
        if text.collected.get() is None:
            parts.append(table)

    text.display = lambda it: type(it) is text.Markdown and parts.append(it.data)
    gamelab.show = text.show = noting
    try:
        yield
    finally:
        text.display, gamelab.show, text.show = display, show, show


def _value_of(code, names):
    """Run a cell, and give the value of its last line."""
    module = ast.parse(code)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<cell>", "exec"), names)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)


@functools.cache
def reader(name, *smaller):
    """A notebook's reader, shared by tests. `smaller` are (old, new) pairs that make it quicker."""
    return Reader(name, smaller)
