"""`gamelab play`: a whole game in a browser, with no code in sight."""

import contextlib
import urllib.error
from pathlib import Path

import pytest

import gamelab
from gamelab.ui.pages.launcher import Launcher, offered
from tests.support import rulebooks
from tests.support.browser import PATIENCE_MS, Lab
from tests.support.games import every_bundled_game, package


@every_bundled_game
def test_every_game_has_its_table_and_its_adviser_and_keeps_its_game(name):
    launcher = Launcher(name.upper())
    [table] = launcher._content.children
    assert isinstance(table, package(name).Table)
    assert launcher._game.value == table.game.engine.title
    launcher._tab.value = "Ask for advice"
    assert launcher._message.error is None
    assert launcher._content.children[0].figure.axes
    launcher._tab.value = "Play"
    assert launcher._content.children == (table,)


def test_a_users_rulebook_is_found_in_its_file():
    [table] = Launcher(f"{rulebooks.__file__}:Kuhn")._content.children
    assert isinstance(table, gamelab.Table)
    assert type(table.game.rules).__name__ == "Kuhn"
    with pytest.raises(ValueError, match="name one"):
        offered(rulebooks.__file__)
    Path("broken.py").write_text("1 / 0", encoding="utf-8")
    with pytest.raises(ValueError, match=r"broken\.py stopped at ZeroDivisionError"):
        offered("broken.py")


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_a_game_is_played_to_its_end(browser, tmp_path):
    from playwright.sync_api import TimeoutError

    server = Lab(browser, tmp_path, command=["play"])
    try:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            server.get("api/kernels", token=False)
        assert b"token" in server.get("voila/render/gamelab.ipynb", token=False)
        page, outside = browser.new_page(viewport={"width": 1100, "height": 800}), []
        page.set_default_timeout(PATIENCE_MS)
        page.route(
            lambda url: url.startswith("http") and not url.startswith(server.address),
            lambda route: outside.append(route.request.url) or route.abort(),
        )
        page.goto(f"{server.address}/?token={server.token}")
        page.get_by_role("button", name="Criss Cross").click()
        target = page.locator(".gamelab-board [data-target]").first
        ending = page.get_by_text("Game over")
        target.wait_for()
        assert "import" not in page.inner_text("body")
        for _ in range(200):
            target.or_(ending).first.wait_for()
            if ending.count():
                break
            with contextlib.suppress(TimeoutError):  # the board may be redrawn under the pointer
                target.click(timeout=2000)
            page.wait_for_timeout(450)  # a quicker second click would be taken for a slip
        assert "won by" in ending.inner_text()
        assert not outside
        page.close()
    finally:
        server.close()
