"""What only a real screen shows. One notebook, in a window 800 pixels high, serves every test."""

import re
import urllib.error

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]

GAMES = {"crisscross": 2, "mensch": 4, "patchwork": 2, "perudo": 6, "pickomino": 7}
CUT = """root => [...root.querySelectorAll("select, label, .widget-label")].flatMap(part => {
  if (!part.offsetParent) return [];
  const words = part.tagName === "SELECT" ? [...part.options].map(o => o.text) : [];
  const pen = document.createElement("canvas").getContext("2d"), style = getComputedStyle(part);
  pen.font = style.font;
  const room = part.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  const over = words.filter(each => pen.measureText(each).width > room + 1);
  return part.scrollWidth > part.clientWidth + 1 ? [part.textContent] : over;
})"""
LONG_WORDS = """from gamelab import controls
long = "the strategy of whoever sits on the left"
gamelab.explore(
    lambda **values: "drawn",
    a=controls.menu("bonus", None, [("as the quilts show", None), ("yours", 0)]),
    b=controls.menu("who", "short", ["short", long]),
    c=controls.menu(long, 1, [1, 2]),
    d=controls.narrow(controls.menu("only", 0, [(long, 0)]), 180, label=50),
    e=controls.slider(long, 1, 0, 9),
    f=controls.steps(long, 1, [1, 2]),
    g=controls.switch(long),
    h=controls.text(long),
    i=controls.slider("short", 1, 0, 9),
    j=controls.switch("short"),
)"""
CELLS = {
    "keys": "gamelab.patchwork.Table(seats=['person'] * 2, seed=1)",
    "dice": "gamelab.mensch.Table(seats=['person'] * 2, seed=1, dice='manual', first=0)",
    "toolbar": (
        "heard = []\n"
        "class Listening(gamelab.pickomino.Table):\n"
        "    def press(self, key):\n"
        "        heard.append(key)\n"
        "        self._message.show(''.join(heard[-17:]))\n"
        "Listening(seats=['person'] * 2, seed=1, dice='manual')"
    ),
    "explorer": (
        "def line(ax, size=5, run_of_2=2):\n"
        "    ax.plot([0, size, run_of_2])\n"
        "gamelab.explore(line, size=(3, 9), run_of_2=(0, 40))"
    ),
    "payouts": "gamelab.perudo.explore_advice()",
    "menus": LONG_WORDS,
    "greyed": "gamelab.patchwork.Table(gamelab.patchwork.Rules(buttons=0), ['person'] * 2, 1)",
    "viewer": "gamelab.Viewer(gamelab.simulate(gamelab.mensch.Rules(), ['random'] * 2, 4, seed=1))",
    "linked": (
        "import ipywidgets\n"
        "viewer = gamelab.Viewer(gamelab.mensch.Game(seed=1), graph=False)\n"
        "box = ipywidgets.IntText(description='linked step')\n"
        "ipywidgets.jslink((box, 'value'), (viewer.controls['step'], 'value'))\n"
        "ipywidgets.VBox([box, viewer])"
    ),
} | {
    name: f"gamelab.{name}.Table(seats=['person'] * {players}, seed=1)"
    for name, players in GAMES.items()
}


@pytest.fixture(scope="module")
def page(lab):
    sources = [f"import gamelab\n{code}" for code in CELLS.values()]
    cells = [nbformat.v4.new_code_cell(code) for code in [*sources, "print('all', 'shown')"]]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), lab.folder / "ui.ipynb")
    opened = lab.open("ui.ipynb")
    opened.set_viewport_size({"width": 1280, "height": 800})
    opened.get_by_text("all shown").or_(opened.get_by_text("Traceback")).first.wait_for()
    assert not opened.get_by_text("Traceback").count()
    yield opened
    opened.close()


def widget(page, name):
    cell = page.locator(".jp-CodeCell").nth(list(CELLS).index(name))
    found = cell.locator(".gamelab-table, .gamelab-explorer, .gamelab-viewer")
    found.evaluate("element => element.scrollIntoView()")
    return found


def settle(table):
    """Wait until the kernel has dealt with all that was sent, which it does in order."""
    toggle = table.get_by_role("button", name="Seats and rules")
    toggle.click()
    expect(table.get_by_text("who begins")).to_be_visible()
    toggle.click()
    expect(table.get_by_text("who begins")).to_be_hidden()


def test_a_reader_moves_a_slider_sees_the_figure_change_and_exports_it(lab, page):
    explorer = widget(page, "explorer")
    picture = explorer.locator("img")
    before, address = picture.screenshot(), picture.get_attribute("src")
    explorer.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", address)
    expect(explorer.locator(".gamelab-number input").first).to_have_value("6")
    assert picture.screenshot() != before

    explorer.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        explorer.get_by_text("Download").click()
    written = (lab.folder / "exports" / download.value.suggested_filename).read_bytes()
    assert written.startswith(b"\x89PNG")
    assert download.value.path().read_bytes() == written


@pytest.mark.parametrize("typed", ["-3", "999", "2.5"])
def test_a_number_out_of_range_stays_as_typed_and_takes_the_figure_away(page, typed):
    explorer = widget(page, "explorer")
    box = explorer.locator(".gamelab-number", has_text="run of 2").locator("input")
    box.fill(typed)
    box.press("Enter")
    expect(explorer.get_by_role("status")).to_contain_text(re.compile(f"0 to 40, not '?{typed}"))
    expect(box).to_have_value(typed)
    expect(explorer.locator("img")).to_be_hidden()
    expect(explorer.get_by_role("button", name="Export")).to_be_hidden()
    box.fill("3")
    box.press("Enter")
    expect(explorer.locator("img")).to_be_visible()


def test_an_explorer_shows_what_it_read(page):
    explorer = widget(page, "payouts")
    explorer.get_by_label("payouts").fill("$1,000 $500")
    page.keyboard.press("Enter")
    expect(explorer).to_contain_text("payouts 1,000 · 500")


@pytest.mark.parametrize("redrawn", [False, True])
def test_a_key_pressed_twice_plays_once(page, redrawn):
    table = widget(page, "keys")
    board, log = table.locator(".gamelab-board"), table.locator(".gamelab-log")
    # Both presses get their time now, so that a slow machine cannot part them.
    press = "() => new KeyboardEvent('keydown', { key: 'a' })"
    first, second = page.evaluate_handle(f"[0, 1].map({press})").get_properties().values()
    dispatch = "(board, events) => events.forEach((event) => board.dispatchEvent(event))"
    board.evaluate(dispatch, [first] if redrawn else [first, second])
    expect(log).to_contain_text("advance")
    if redrawn:
        board.evaluate(dispatch, [second])
    settle(table)
    assert log.inner_text().count("advance") == 1
    board.press("u")
    expect(log).not_to_contain_text("advance")


def test_a_board_is_played_by_arrows_and_enter(page):
    table = widget(page, "mensch")
    log = table.locator(".gamelab-log")
    before = log.text_content()
    table.locator(".gamelab-board").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(log).not_to_have_text(before)


def test_a_board_keeps_its_own_keys_and_leaves_the_notebook_the_others(lab, page):
    table = widget(page, "keys")
    board, cells = table.locator(".gamelab-board"), page.locator(".jp-Cell").count()
    board.click(position={"x": 2, "y": 2})
    board.press("b")  # which the notebook would take for a new cell
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "ui.ip" in reply.url):
        board.press("Control+s")
    assert page.locator(".jp-Cell").count() == cells
    prompt = page.locator(".jp-InputPrompt").first
    board.press("Shift+Enter")
    expect(prompt).to_have_text(f"[{cells + 1}]:")


def test_each_game_key_is_the_tables_after_each_button_of_its_toolbar(page):
    table, keys = widget(page, "toolbar"), "12345wrshutfadcp"
    cells = [page.locator(kind).count() for kind in (".jp-Cell", ".jp-CodeCell")]
    page.on("filechooser", lambda chooser: None)
    controls = table.locator(".gamelab-setup, .gamelab-moves").locator("button, [type=checkbox]")
    places = [*controls.locator("visible=true").all(), table.locator(".gamelab-status")]
    assert len(places) == 11
    status = table.get_by_role("status")

    def press(key, on):
        page.keyboard.press(key)
        on.evaluate("element => element.focus()")

    for place in places:
        is_switch = place.get_attribute("type") == "checkbox"
        place.click()
        clicked = page.evaluate_handle("document.activeElement")
        for _ in range(200):  # a key that was pressed on the position before the click is dropped
            press("y", clicked)  # or each z would be the second of a double press, and dropped too
            press("z", clicked)
            page.wait_for_timeout(100)
            if "".join(status.all_text_contents()).endswith("z"):
                break
        for key in keys:
            press(key, clicked)
        expect(status).to_have_text(f"z{keys}", timeout=20_000)
        if is_switch:
            place.click()  # so that the same buttons stay
    places[0].focus()
    places[0].evaluate("button => button.blur()")  # as when a button hides itself
    page.keyboard.press("x")
    expect(status).to_have_text(f"{keys}x", timeout=20_000)
    table.locator("select").first.press("r")
    assert [page.locator(kind).count() for kind in (".jp-Cell", ".jp-CodeCell")] == cells


def test_the_box_for_real_dice_keeps_the_focus_and_enters_only_on_enter(page):
    table = widget(page, "dice")
    box, log = table.locator(".gamelab-entry input"), table.locator(".gamelab-log")
    box.click()
    for die in "33":
        page.keyboard.type(f"{die}\n")
    expect(log).to_have_text("Blue rolled 3Yellow rolled 3")
    page.keyboard.type("9\n")
    expect(table.get_by_role("status")).to_contain_text("no face")
    expect(box).to_have_value("9")
    expect(box).to_be_focused()
    page.keyboard.type("2")
    table.get_by_role("button", name="Roll for me").click()
    settle(table)
    assert log.inner_text().count("rolled") == 3
    expect(box).to_have_value("")


def test_a_click_on_a_greyed_thing_gives_the_reason(page):
    table = widget(page, "greyed")
    greyed = table.locator("[data-reason]").first
    greyed.click()
    expect(table.get_by_role("status")).to_contain_text(greyed.get_attribute("data-reason"))


@pytest.mark.parametrize("name", GAMES)
def test_the_board_an_error_a_hint_and_the_box_are_in_view_together(page, name):
    table = widget(page, name)
    for look in table.locator("[data-target=look]").all():
        look.click()
    table.get_by_role("button", name="Hint").click()
    expect(table.locator(".gamelab-notes")).to_contain_text("best move")
    table.locator(".gamelab-entry input").fill("nonsense")
    page.keyboard.press("Enter")
    expect(table.get_by_role("status")).to_contain_text("nonsense")
    widget(page, name)
    for part in (".gamelab-board", "[role=status]", ".gamelab-notes table", ".gamelab-entry"):
        expect(table.locator(part).first).to_be_in_viewport(ratio=0.99)


def test_the_viewers_line_moves_over_its_graph_which_is_in_view_with_the_board(page):
    viewer = widget(page, "viewer")
    line, graph = viewer.locator(".gamelab-line"), viewer.locator(".gamelab-graph img")
    first = line.bounding_box()
    viewer.locator(".noUi-handle").press("End")
    expect(viewer).to_contain_text("Won by")
    expect(line).to_have_attribute("style", re.compile(r"left:[89]\d"))
    last, whole = line.bounding_box(), graph.bounding_box()
    assert whole["x"] < first["x"] < last["x"] < whole["x"] + whole["width"]
    assert whole["y"] < last["y"] < last["y"] + last["height"] < whole["y"] + whole["height"]
    expect(viewer).to_be_in_viewport(ratio=0.99)


def test_the_viewers_step_can_be_linked_to_another_control(page):
    viewer = widget(page, "linked")
    page.get_by_label("linked step").fill("999")
    page.keyboard.press("Enter")
    expect(viewer.get_by_role("status")).to_contain_text("not 999")


def test_the_server_wants_its_token(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        lab.get("api/contents", token=False)


def test_no_menu_starts_blank_and_no_control_cuts_its_words(page):
    explorer = widget(page, "menus")
    expect(explorer.locator("select").first).to_have_value("as the quilts show")
    assert explorer.evaluate(CUT) == []
