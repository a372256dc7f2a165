"""Notebooks as pages: `gamelab run` writes still ones, and `gamelab site` a site of live ones."""

from __future__ import annotations

import base64
import copy
import html
import io
import mimetypes
import re
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

import joblib
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from PIL import Image
from pygments.formatters import HtmlFormatter

from ..plots.export import write
from ..plots.text import data_url
from ..widgets.standalone import document, picture
from . import notebooks
from .export import LIVE
from .notebooks import STILL

MOST_JOBS = 4
THUMBNAIL = (520, 280)
TITLE = "What is the right move, and how sure are we?"
INTRODUCTION = "Essays on board games, with figures to explore. They need nothing but this browser."
CODE_STYLE = HtmlFormatter(nobackground=True).get_style_defs(".highlight")
NEEDS_PYTHON = (
    "A still picture: the controls need Python. "
    "Open this notebook with “gamelab lab”, or play the games with “gamelab play”."
)


class Page(NamedTuple):
    """An executed notebook as HTML, and what an index shows of it."""

    name: str
    title: str
    body: str
    opening: str
    thumbnail: str

    @property
    def address(self) -> str:
        return f"{quote(self.name)}.html"

    def html(self, navigation: str = "") -> str:
        """The whole page."""
        return document(self.title, self.body, navigation, CODE_STYLE)


def page_of(
    notebook: NotebookNode, path: Path, pages: Collection[str] = (), live: bool = False
) -> Page:
    """The page of the notebook from `path`. `pages` names those that lie beside it."""
    cells = _cells_of(notebook, path.parent, pages, live)
    paragraph = cells.select_one(".text_cell p")
    opening = textwrap.shorten(paragraph.get_text() if paragraph else "", 200, placeholder=" …")
    return Page(
        path.stem, _title_of(notebook, path.stem), str(cells), opening, _thumbnail(notebook)
    )


def _execute(
    path: Path, pages: Collection[str], figures: Path | None = None, frames: int | None = None
) -> Page:
    print(f"{path.stem}: running", flush=True)
    with notebooks.home_of(path) as home:
        notebook = notebooks.execute(path, home, figures, frames)
    return page_of(notebook, path, pages, live=frames is not None)


def _title_of(notebook: NotebookNode, otherwise: str) -> str:
    """A notebook's first heading."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    found = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return re.sub(r"[*`]", "", found[1]).strip() if found else otherwise


def _prepare(output: NotebookNode) -> None:
    forms = output.get("data", {})
    if LIVE in forms:
        output.data = {"text/html": forms[LIVE]}
    elif output.get("metadata", {}).get(STILL):
        output.metadata["note"] = NEEDS_PYTHON
    if "image/png" in output.get("data", {}):
        output.metadata.setdefault("image/png", {}).setdefault("alt", "A figure")


def _drop_invitations(cells: BeautifulSoup, kinds: list[str]) -> None:
    """Prose marks a sentence that needs Python as "lab", and one that needs controls as "live"."""
    for invitation in cells.find_all("span", class_=kinds):
        around = invitation.parent
        invitation.decompose()
        if (
            around
            and around.name in ("p", "li")
            and not around.get_text().strip()
            and not around.img
        ):
            around.decompose()


def _mend_links(cells: BeautifulSoup, pages: Collection[str]) -> None:
    """A link to a notebook leads to its page. One to any other file would be dead."""
    for link in cells.find_all("a", href=True):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            continue
        if Path(unquote(address.path)).name.removesuffix(".ipynb") in pages:
            page = Path(address.path).with_suffix(".html").name
            link["href"] = address._replace(path=page).geturl()
        else:
            link.unwrap()


def _embed_pictures(cells: BeautifulSoup, folder: Path) -> None:
    """nbconvert's own `embed_images` would empty every other tag in the prose."""
    for image in cells.select("img[src]:not([src^='data:'], [src*='//'])"):
        file = folder / unquote(str(image["src"]))
        kind = mimetypes.guess_type(file.name)[0] or ""
        if kind.startswith("image/") and file.is_file():
            image["src"] = data_url(kind, file.read_bytes())
        else:
            image.replace_with(str(image.get("alt", "")))


def _cells_of(
    notebook: NotebookNode, folder: Path, pages: Collection[str], live: bool
) -> BeautifulSoup:
    """A notebook's cells as a tree of HTML. Pictures that its prose takes from `folder` go in."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["transient"] = {"remove_source": True}
        for output in cell.get("outputs", []):
            _prepare(output)
    exporter = HTMLExporter(
        template_name="classic",
        template_file=str(Path(__file__).with_name("notebook.html.j2")),
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    resources = {"unfolded": not live}
    cells = BeautifulSoup(exporter.from_notebook_node(notebook, resources)[0], "html.parser")
    _drop_invitations(cells, ["lab"] if live else ["lab", "live"])
    _mend_links(cells, pages)
    _embed_pictures(cells, folder)
    return cells


def _thumbnail(notebook: NotebookNode) -> str:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    pictures = (o.data["image/png"] for o in outputs if "image/png" in o.get("data", {}))
    if (first := next(pictures, None)) is None:
        return ""
    image, smaller = Image.open(io.BytesIO(base64.b64decode(first))), io.BytesIO()
    image.thumbnail(THUMBNAIL)
    image.save(smaller, "png")
    return picture(smaller.getvalue(), "")


def _check_ready(chosen: Sequence[Path], targets: Iterable[Path], overwrite: bool) -> None:
    """Before any work, refuse what is no notebook, two of one name, and a target that is taken."""
    for path in chosen:
        notebooks.read(path)
    name, count = Counter(path.stem.lower() for path in chosen).most_common(1)[0]
    if count > 1:
        raise ValueError(f"two notebooks are named {name}, so one page would replace the other")
    for taken in targets:
        if taken.exists() and not overwrite:
            raise FileExistsError(f"{taken} exists; choose another --out, or add --overwrite")


def run(chosen: Sequence[Path], folder: Path, overwrite: bool) -> None:
    """Execute notebooks. Earlier results stay until a notebook has run to its end."""
    targets = (folder / f"{path.stem}{end}" for path in chosen for end in ("", ".html"))
    _check_ready(chosen, targets, overwrite)
    pages = {path.stem for path in [*chosen, *folder.glob("*.html")]}
    for path in chosen:
        with tempfile.TemporaryDirectory(prefix=".gamelab-", dir=folder) as fresh:
            page = _execute(path, pages, figures=Path(fresh))
            _replace_figures(Path(fresh), folder / path.stem)
        write(folder / f"{path.stem}.html", page.html())
        print(f"{path.stem}: wrote {folder / path.stem}.html and its figures", flush=True)


def _replace_figures(fresh: Path, target: Path) -> None:
    """Figures are named after their titles, which may have changed. Other files stay."""
    earlier = {path for kind in ("png", "csv") for path in target.glob(f"[0-9][0-9]-*.{kind}")}
    for made in list(fresh.iterdir()):
        target.mkdir(exist_ok=True)
        earlier.discard(made.replace(target / made.name))
    for outdated in earlier:
        outdated.unlink()


def _navigation(before: Page | None, after: Page | None) -> str:
    links = [
        before and f'<a href="{before.address}" title="{html.escape(before.title)}">← Previous</a>',
        '<a href="index.html">All notebooks</a>',
        after and f'<a href="{after.address}" title="{html.escape(after.title)}">Next →</a>',
    ]
    return f"<nav>{''.join(str(link or '<span></span>') for link in links)}</nav>"


def _index(pages: Sequence[Page]) -> str:
    cards = "".join(
        f'<a href="{page.address}">{page.thumbnail}<h2>{html.escape(page.title)}</h2>'
        f"<p>{html.escape(page.opening)}</p></a>"
        for page in pages
    )
    body = f'<h1>{TITLE}</h1><p>{INTRODUCTION}</p><div class="cards">{cards}</div>'
    return document(TITLE, body)


def build(
    chosen: Sequence[Path], folder: Path, overwrite: bool, frames: int, jobs: int | None
) -> Path:
    """Write a page for each notebook, and an index. Nothing is written unless all of them run."""
    names = [path.stem for path in chosen]
    if "index" in map(str.lower, names):
        raise ValueError("a notebook cannot be named index, as the site's first page is")
    _check_ready(chosen, (folder / f"{name}.html" for name in [*names, "index"]), overwrite)

    began = time.monotonic()
    jobs = min(jobs or min(joblib.cpu_count(), MOST_JOBS), len(chosen))
    tasks = (joblib.delayed(_execute)(path, names, frames=frames) for path in chosen)
    made: dict[str, Page] = {}
    for page in joblib.Parallel(jobs, batch_size=1, return_as="generator_unordered")(tasks):
        made[page.name] = page
        spent = time.monotonic() - began
        print(f"{page.name}: done, {len(made)} of {len(names)} after {spent:.0f} s", flush=True)

    pages = [made[name] for name in names]
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        write(folder / f"{page.name}.html", page.html(_navigation(before, after)))
    write(folder / ".nojekyll", "")  # GitHub Pages then serves the files as they are
    return write(folder / "index.html", _index(pages))
