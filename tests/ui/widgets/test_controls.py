"""A menu always shows a choice, and no control cuts its words."""

import pytest

import gamelab
from gamelab import controls

CUT = """root => [...root.querySelectorAll("select, label, .widget-label")].flatMap(part => {
  if (!part.offsetParent) return [];
  const words = part.tagName === "SELECT" ? [...part.options].map(o => o.text) : [];
  const pen = document.createElement("canvas").getContext("2d"), style = getComputedStyle(part);
  pen.font = style.font;
  const room = part.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  const over = words.filter(each => pen.measureText(each).width > room + 1);
  return part.scrollWidth > part.clientWidth + 1 ? [part.textContent] : over;
})"""
LONG_WORDS = """import gamelab
from gamelab import controls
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


def test_a_menu_shows_the_choice_whose_value_is_none():
    menu = controls.menu("bonus", None, [("yours", 0), ("as the quilts show", None)])
    assert (menu.index, menu.label, menu.value) == (1, "as the quilts show", None)
    for change in ({"value": None}, {"index": 1}):
        menu.value = 0
        menu.set_trait(*change.popitem())
        assert (menu.index, menu.label, menu.value) == (1, "as the quilts show", None)


def test_a_menu_with_no_value_begins_with_its_first_and_no_choice_is_without_words():
    menu = controls.menu("suffix", None, ["", "s"])
    assert (menu.label, menu.value) == ("(blank)", "")


@pytest.mark.parametrize("options", [[None, 3], {"no limit": None, "three": 3}])
def test_an_explorers_menu_can_begin_with_none(options):
    explorer = gamelab.explore(lambda limit: f"limit {limit}", limit=options)
    assert explorer.controls["limit"].index == 0
    assert "limit None" in explorer.frame_at().below


def test_a_value_that_a_menu_lacks_is_refused_by_name():
    with pytest.raises(ValueError, match="size must be one of 1, 2, not 3"):
        controls.menu("size", 3, [1, 2])


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_no_menu_or_label_cuts_its_words(lab):
    with lab.run(LONG_WORDS) as page:
        explorer = page.locator(".gamelab-explorer")
        explorer.get_by_text("drawn").wait_for()
        assert explorer.locator("select").first.input_value() == "as the quilts show"
        assert explorer.evaluate(CUT) == []
