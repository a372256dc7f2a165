import json

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]


def test_a_saved_explorer_is_live_while_its_kernel_is_and_then_a_picture(lab):
    page = lab.run("import gamelab\ngamelab.explore(lambda ax, n: ax.plot([0, n]), n=(1, 9))")
    page.locator(".gamelab-explorer img").wait_for()
    with page.expect_response(lambda r: r.request.method == "PUT" and "contents/cell" in r.url):
        page.locator(".jp-Notebook").press("Control+s")
    page.reload()
    page.locator(".gamelab-explorer img").wait_for()

    name = page.url.partition("/tree/")[2].partition("?")[0]
    (session,) = [each for each in json.loads(lab.get("api/sessions")) if each["path"] == name]
    page.request.delete(f"{lab.address}/api/sessions/{session['id']}?token={lab.token}")
    for _ in range(2):  # without a kernel, and then with the new one that opening it starts
        page.reload()
        expect(page.locator(".jp-RenderedImage img")).to_be_visible()
        page.get_by_text("| Idle").wait_for()
        assert not page.get_by_text("model not found").count()
    page.close()
