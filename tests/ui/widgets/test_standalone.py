"""An explorer's page shows what the explorer shows, within its budget, and says what it lacks."""

import itertools
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gamelab
from gamelab.ui.widgets import controls
from tests.support.pages import NAMES, on_a_phone, pixels, players_in, tree_of


def powers(ax, power, grid, name):
    if power == 3 and grid:
        raise ValueError("no grid for <cubes>")
    table = pd.DataFrame({"x": range(4), "y": np.arange(4) ** power, "name": name})
    ax.plot(table["x"], table["y"])
    ax.grid(grid)
    ax.set_title(name)
    return table


def echo(**values):
    return pd.DataFrame([values])


def written(explorer, **options):
    """What each control of the explorer's page offers, its frames, and its note."""
    path = gamelab.export(explorer, "page.html", overwrite=True, **options)
    [player] = players_in(path)
    offered = {control["label"]: control["choices"] for control in player["controls"]}
    return offered, player["frames"], tree_of(path).select_one(".note").get_text()


@pytest.mark.browser
def test_each_setting_shows_the_figure_and_the_data_of_the_live_explorer(browser):
    name = controls.text("name", NAMES[0], examples=NAMES[1:2])
    explorer = gamelab.explore(powers, "powers", (3, 2), power=(2, 3), grid=False, name=name)
    with on_a_phone(browser, gamelab.export(explorer, "page.html", title=NAMES[0])) as page:
        assert page.locator("h1").inner_text() == NAMES[0]
        for power, grid, name in itertools.product((3, 2), (True, False), NAMES[:2]):
            explorer.set(power=power, grid=grid, name=name)
            if explorer.error:
                continue
            page.get_by_role("slider").fill(str(power - 2))
            page.get_by_role("checkbox").set_checked(grid)
            page.get_by_role("combobox").select_option(name)
            shown = page.locator(".frame img").get_attribute("src")
            assert np.array_equal(pixels(shown), pixels(explorer._image.value))
            assert name in page.locator(".frame table").inner_text()
            with page.expect_download() as download:
                page.get_by_text("Download the data").click()
            live = gamelab.export(explorer, "live.csv", overwrite=True)
            assert Path(download.value.path()).read_bytes() == live.read_bytes()

        page.get_by_role("checkbox").check()
        page.get_by_role("slider").fill("1")
        assert not page.get_by_role("checkbox").is_checked()
        assert page.locator(".moved").inner_text() == "This page has that only with grid = off."


def seated(players, third, **others):
    return f"{players} players, {third if players > 2 else ''} {others}"


@pytest.mark.browser
def test_a_control_is_greyed_while_it_changes_nothing(browser):
    explorer = gamelab.explore(seated, players=[3, 2], third=["a", "b"])
    with on_a_phone(browser, gamelab.export(explorer, "page.html")) as page:
        assert page.get_by_label("third").is_enabled()
        page.get_by_label("players").select_option("2")
        assert page.get_by_label("third").is_disabled()


def test_within_the_budget_every_combination_is_there_in_its_place():
    offered, frames, note = written(gamelab.explore(echo, a=(1, 4), b=["x", "y", "z"]), frames=12)
    assert offered == {"a": ["1", "2", "3", "4"], "b": ["x", "y", "z"]}
    rows = [data.splitlines()[1][:3] for _, data in frames]
    assert rows == [f"{a},{b}" for a in "1234" for b in "xyz"]
    assert note == ""


def test_past_the_budget_a_slider_keeps_its_ends_and_the_page_says_what_is_fixed():
    explorer = gamelab.explore(echo, a=(0, 100), b=True, seed=controls.seed(7))
    offered, frames, note = written(explorer, frames=10)
    assert offered == {"a": ["0", "25", "50", "75", "100"], "b": ["off", "on"]}
    assert len(frames) == math.prod(map(len, offered.values()))
    assert note == "Fixed on this page: seed = 7. Only some values are here for “a”."


def test_a_long_slider_keeps_its_ends_too():
    explorer = gamelab.explore(echo, a=(0, 5000))
    assert written(explorer, frames=3)[0] == {"a": ["0", "2,500", "5,000"]}
    assert written(explorer, values={"a": [1, 4999]})[0] == {"a": ["1", "4,999"]}


@pytest.mark.parametrize("typed", ["x", "99"])
def test_a_wrong_number_on_screen_gives_no_page(typed):
    explorer = gamelab.explore(echo, a=(1, 3))
    explorer.controls["a"].box.value = typed
    with pytest.raises(ValueError, match="a must be a whole number from 1 to 3"):
        gamelab.export(explorer, "page.html")


def test_the_users_values_are_the_ones_offered():
    explorer = gamelab.explore(echo, a=(0, 100), b="typed", c=["x", "y"])
    offered, _, note = written(explorer, values={"a": [3, 97], "b": ["p", "q"], "c": "y"})
    assert offered == {"a": ["3", "97"], "b": ["p", "q"]}
    assert "c = y" in note
    assert explorer.controls["a"].value == 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"values": {"powr": [1]}}, "did you mean 'power'"),
        ({"values": {"power": [9]}}, "from 2 to 3"),
        ({"values": {"power": [3], "grid": [True]}}, "no grid for <cubes>"),
        ({"values": {"power": [2, 3]}, "frames": 1}, "2 combinations"),
    ],
)
def test_values_that_give_no_page_are_refused(options, message):
    explorer = gamelab.explore(powers, "powers", (3, 2), power=(2, 3), grid=False, name="a")
    with pytest.raises(ValueError, match=message):
        gamelab.export(explorer, "page.html", **options)
    assert not Path("page.html").exists()


def test_a_page_keeps_to_its_bytes():
    def noise(ax, seed):
        ax.imshow(np.random.default_rng(seed).random((90, 90, 3)))

    explorer = gamelab.explore(noise, "noise", (2, 2), seed=(1, 50))
    _, frames, note = written(explorer, megabytes=0.4)
    assert 0.2e6 < Path("page.html").stat().st_size <= 0.4e6
    assert len(frames) > 1
    assert "Only some values" in note


def test_a_value_that_the_explorer_refuses_gives_its_place_to_another():
    def odd(a):
        if a % 2 == 0:
            raise ValueError("a must be odd")
        return a

    assert written(gamelab.explore(odd, a=[1, 2, 3, 4, 5, 7]), frames=3)[0] == {"a": list("135")}


def test_with_more_controls_than_a_grid_has_room_for_each_still_gets_its_values():
    agents = {colour: list("abcdefgh") for colour in ("blue", "yellow", "red", "green")}
    explorer = gamelab.explore(echo, **agents, measure=["hits", "risk", "stays"], rule=False)
    offered, frames, note = written(explorer, frames=20)
    assert offered["measure"] == ["hits", "risk", "stays"]
    assert list(offered) == list(explorer.controls)
    assert len(frames) == 20
    assert note.startswith("Not every combination is here")
    [player] = players_in(Path("page.html"))
    for places, (_, data) in zip(player["places"], frames, strict=True):
        chosen = [choices[n] for choices, n in zip(offered.values(), places, strict=True)]
        assert data.splitlines()[1].split(",")[:5] == chosen[:5]


@pytest.mark.parametrize("frames", [3, 200])
def test_a_disabled_control_gets_no_frame_and_no_mention(frames):
    explorer = gamelab.explore(echo, green=["a", "b"], measure=["x", "y", "z"])
    explorer.controls["green"].disabled = True
    assert written(explorer, frames=frames)[::2] == ({"measure": ["x", "y", "z"]}, "")


def test_no_frame_goes_to_a_control_where_it_changes_nothing():
    drawn = []

    def noted(players, third):
        drawn.append((players, third))
        return seated(players, third)

    explorer = gamelab.explore(noted, players=[3, 2, 4], third=list(range(50)))
    _, frames, _ = written(explorer, frames=40)
    assert len({markup for markup, _ in frames}) == len(frames) > 35
    assert sum(players == 2 for players, _ in drawn) <= 3


@pytest.mark.parametrize("frames", [4, 12, 200])
def test_no_stop_of_a_slider_and_no_frame_is_an_error(frames):
    def packed(pieces, tight):
        if pieces > (20 if tight else 12):
            raise ValueError("no room")
        return f"fits {pieces} {tight}"

    explorer = gamelab.explore(packed, pieces=controls.slider("pieces", 5, 0, 37), tight=False)
    offered, shown, _ = written(explorer, frames=frames)
    assert all("fits" in markup for markup, _ in shown)
    assert max(map(int, offered["pieces"])) <= 20
    assert len(shown) >= min(frames - 1, 13 + 21)


def test_an_empty_box_is_called_by_what_it_means():
    centre = controls.text("centre", examples=["21-23"], blank="all")
    explorer = gamelab.explore(echo, centre=centre, kept=controls.text("kept", blank="none"), f="")
    offered, _, note = written(explorer)
    assert offered == {"centre": ["all", "21-23"]}
    assert note.startswith("Fixed on this page: kept = none. ")


def test_the_export_control_writes_the_page():
    explorer = gamelab.explore(echo, a=(1, 3))
    explorer._format.value = "html"
    explorer._export.click()
    assert len(players_in(Path("exports/echo.html"))[0]["frames"]) == 3
    assert "Download" in explorer._link.value
