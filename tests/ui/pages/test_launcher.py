"""`gamelab play`: whole games with no code in sight, which outlast a reload."""

import html
import json
import re
import subprocess
import sys
import time
import urllib.error
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import gamelab
from gamelab.core import wiring
from gamelab.ui.pages.launcher import Launcher, offered
from tests.support import rulebooks
from tests.support.browser import PATIENCE_MS, Lab, user_environment
from tests.support.games import every_bundled_game, package
from tests.support.tables import everything_sent, play_on, words_on

PYTHON = re.compile(r"Seat \d|\w=[\w']|\(person\)|\(best\)|gamelab\.\w")


def opened(place, page="a", given=None):
    """What a page shows at a place, as after a reload."""
    launcher = Launcher(given, Path("kept"))
    launcher.visit(place, page)
    assert launcher._message.error is None
    return launcher._content.children[0]


def test_the_front_page_has_each_games_picture_and_rules():
    launcher = Launcher(None, Path("kept"))
    launcher.visit("", "a")
    cards = re.findall('<a href="#(.*?)"><img .*?<p>(.+?)</p>', launcher._navigation.markup)
    assert [(name, html.unescape(rules)) for name, rules in cards] == [
        (name, package(name).Table.how_to_play) for name in wiring.games
    ]


@every_bundled_game
def test_every_game_has_its_table_and_its_adviser_and_keeps_its_game(name):
    launcher = Launcher(name.upper(), Path("kept"))
    launcher.visit(launcher._navigation.first, "a")
    [table] = launcher._content.children
    assert isinstance(table, package(name).Table)
    assert table.game.names[0] == "You"
    assert table.game.names[1].startswith("Computer")
    assert not PYTHON.search(words_on(table))
    launcher.visit(f"{name}/advice", "a")
    [adviser] = launcher._content.children
    assert adviser.figure.axes
    assert None not in [getattr(control, "index", 0) for control in adviser.controls.values()]
    launcher.visit(name, "a")
    assert launcher._content.children == (table,)

    play_on(table, 1)
    again = opened(name)
    assert (again.game.history, again._board.svg) == (table.game.history, table._board.svg)
    for each in (table, again):
        each.undo()
    assert (again.error, again.game.history) == (None, table.game.history)


def test_each_tab_keeps_its_own_game_and_new_game_is_undone_after_a_reload():
    first = opened("pickomino", "a")
    first._real_dice.value = True
    first.enter("1 2 3 4 5 w w w")
    second = opened("pickomino", "../b")
    assert second.game.history == first.game.history
    second.new_game()
    assert opened("pickomino", "a").game.history == first.game.history
    second = opened("pickomino", "../b")
    assert (second.game.history, second.sitting.entering) == ((), True)
    second.undo()
    assert second.game.history == first.game.history
    assert len(list(Path().rglob("*.json"))) == len(list(Path("kept/pickomino").iterdir())) == 2


def test_a_game_that_comes_back_sends_the_page_neither_hidden_dice_nor_its_seed():
    def page(theirs, seed):
        start = gamelab.perudo.Game.from_position([2] * 2, ["14", theirs], "2x4", 1, seed=seed)
        opened("perudo").game = start
        table = opened("perudo")
        assert table.game.state == start.state
        return everything_sent(table)

    assert page("44", 1) == page("23", 2)


@pytest.mark.filterwarnings("default:This game will not")
def test_a_game_that_cannot_be_kept_or_taken_up_says_so_and_play_goes_on():
    opened("pickomino")
    Path("kept/pickomino/a-game.json").write_text("[", encoding="utf-8")
    table = opened("pickomino")
    assert "could not be taken up" in words_on(table)
    assert Path("kept/pickomino/a-game.unread").exists()
    Path("kept").rename("gone")
    Path("kept").touch()
    play_on(table, 1)
    assert "will not outlast a reload" in words_on(table)


def test_messages_are_in_the_words_of_the_controls():
    table = opened("mensch")
    fields = table._seating.form.fields
    fields["home"].value, fields["no_jumping"].value = "stay", True
    table.new_game()
    assert "“home rule: stay” contradicts “no jumping at home”" in words_on(table)
    fields["no_jumping"].value, fields["tokens"].value = False, 1
    for menu in table._seating.menus[1:]:
        menu.value = "(empty)"
    table.new_game()
    assert "needs at least 2 players" in words_on(table)
    table._seating.menus[2].value = "person"
    table.new_game()
    assert table.game.names == ("Blue", "Red")
    while not table.game.over:
        table.hint()
        assert not PYTHON.search(words_on(table))
        play_on(table, 1)
    table._records.post_mortem.click()
    assert "master" in table._records.text.value
    assert "nodes" not in re.sub("<.*?>", "", table._records.text.value)


def test_the_post_mortem_speaks_to_you():
    table = opened("crisscross")
    while not table.game.over:
        play_on(table, 1)
    yours, theirs = gamelab.analyse(table.game).sentences
    assert ("your" in yours.lower(), "their" in yours.lower()) == (True, False)
    assert "their" in theirs.lower()


def test_a_users_rulebook_is_found_in_its_file_and_keeps_its_game():
    table = opened("", given=f"{rulebooks.__file__}:Kuhn")
    assert isinstance(table, gamelab.Table)
    assert type(table.game.rules).__name__ == "Kuhn"
    play_on(table, 1)
    assert opened("", given=f"{rulebooks.__file__}:Kuhn").game.history == table.game.history
    with pytest.raises(ValueError, match="name one"):
        offered(rulebooks.__file__)
    Path("broken.py").write_text("1 / 0", encoding="utf-8")
    with pytest.raises(ValueError, match=r"broken\.py stopped at ZeroDivisionError"):
        offered("broken.py")


def until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="there the server is the command's child")
def test_the_games_compile_in_the_background_and_no_longer_than_the_server_lives(tmp_path):
    folders = ("GAMELAB_CACHE", "JUPYTER_RUNTIME_DIR")
    environment = user_environment(**{name: str(tmp_path / name) for name in folders})
    command = [sys.executable, "-m", "gamelab", "lab", "mine", "--no-browser", "--port=18911"]
    server = psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    try:
        [compiler] = until(lambda: [child for child in server.children() if child.nice() == 19])
        assert compiler.cmdline()[5] == "mensch"
    finally:
        server.kill()
        server.wait()
    until(lambda: not compiler.is_running() or compiler.status() == psutil.STATUS_ZOMBIE)
    assert not list(tmp_path.glob("GAMELAB_CACHE/pickomino"))


# One server and one phone serve the rest, in this order.

SMALLEST = """table => {
    const shown = (found) => [...table.querySelectorAll(found)].filter((e) => e.checkVisibility());
    const side = ({ width, height }) => Math.min(width, height);
    const size = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    const edge = table.querySelector(".gamelab-board svg").getBoundingClientRect().right + 1;
    const cut = (e) => e.scrollWidth > e.clientWidth + 1;
    return {
        target: Math.min(...shown("[data-target], button, select").map(
            (e) => side(e.getBoundingClientRect()))),
        text: Math.min(...shown("svg text").map(size)),
        cut: [
            ...shown("svg text").filter((text) => text.getBoundingClientRect().right > edge),
            ...shown(".widget-label, .widget-label-basic, button, select").filter(cut),
            ...[document.documentElement, document.body, table].filter(cut),
        ].map((e) => e.textContent.slice(0, 40)),
    };
}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    server = Lab(browser, tmp_path_factory.mktemp("play"), command=["play"])
    yield server
    server.close()


@pytest.fixture(scope="module")
def phone(browser, server):
    page, outside = browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True), []
    page.set_default_timeout(PATIENCE_MS)
    page.route(
        lambda url: url.startswith("http") and not url.startswith(server.address),
        lambda route: outside.append(route.request.url) or route.abort(),
    )
    page.goto(f"{server.address}/?token={server.token}")
    yield page
    page.close()
    assert not outside


def in_a_browser(test):
    return pytest.mark.browser(pytest.mark.xdist_group("browser")(test))


def table_of(phone, name):
    if phone.url.partition("#")[2] not in ("", "games"):
        phone.get_by_role("link", name="All games").tap()
    phone.locator(f".gamelab-cards [href='#{name}']").tap()
    phone.locator(".gamelab-board > svg[width='360'] [data-target]").first.wait_for()
    return phone.locator(".gamelab-table")


def kernels(server):
    return [kernel["id"] for kernel in json.loads(server.get("api/kernels"))]


@in_a_browser
def test_the_page_wants_its_token(server):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        server.get("api/kernels", token=False)
    assert b"token" in server.get("voila/render/gamelab.ipynb", token=False)


@in_a_browser
@every_bundled_game
def test_a_table_fits_a_phone(phone, name):
    table = table_of(phone, name)
    table.get_by_role("button", name="Hint").tap()
    expect(table.locator(".gamelab-notes")).to_contain_text("best move")
    table.get_by_role("button", name="Seats and rules").tap()
    expect(table.get_by_text("who begins")).to_be_visible()
    smallest = table.evaluate(SMALLEST)
    assert smallest["target"] >= 32
    assert smallest["text"] >= 11
    assert not smallest["cut"]
    assert not PYTHON.search(phone.inner_text("body"))


@in_a_browser
def test_a_finger_sees_a_patch_in_its_place_before_it_sews_it(phone):
    table = table_of(phone, "patchwork")
    opened_game = gamelab.patchwork.Game.from_position([1, 18, 21]).save("patches.json")
    table.locator("[type=file]").set_input_files(opened_game.resolve())
    expect(table.get_by_role("status")).to_contain_text("Opened patches.json")
    table.locator("[data-target='pick 1']").tap()
    place = table.locator("[data-target^='buy 1']").nth(20)
    place.tap()
    expect(place.locator(".preview")).to_be_visible()
    place.tap()
    expect(table.locator(".gamelab-log")).to_contain_text("You: buy 1")


@in_a_browser
def test_a_game_is_played_by_touch_to_its_end_with_a_reload_in_the_middle(server, phone):
    table = table_of(phone, "crisscross")
    board, status = table.locator(".gamelab-board"), table.locator(".gamelab-status")
    board.locator("[data-reason]").first.tap()
    expect(table.get_by_role("status")).to_contain_text("a1 is not empty")
    cells = [f"{column}{row}" for row in range(1, 6) for column in "abcde"[:: 1 if row % 2 else -1]]
    for roll, pair in enumerate(zip(cells[1::2], cells[2::2], strict=True), start=1):
        expect(board).to_contain_text(f"Roll {roll} of 12")
        expect(status).to_have_text("Your move.")
        if roll == 6:
            before, [kernel] = board.inner_html(), kernels(server)
            phone.reload()
            board.locator("svg[width='360']").wait_for()
            assert board.inner_html() == before
            until(lambda: kernel not in kernels(server))  # noqa: B023
        for cell in pair:
            board.locator(f"[data-target={cell}]").tap()
    expect(status).to_contain_text("Game over")
    with phone.expect_download() as download:
        table.get_by_role("button", name="Save").tap()
    assert gamelab.load(download.value.path()).finished


@in_a_browser
def test_a_page_whose_kernel_is_gone_says_so(server, phone):
    table = table_of(phone, "perudo")
    [kernel] = kernels(server)
    phone.request.delete(f"{server.address}/api/kernels/{kernel}?token={server.token}")
    expect(table.get_by_role("alert")).to_contain_text("Your game is kept")
    expect(table.locator(".gamelab-status")).to_be_hidden()
