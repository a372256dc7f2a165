"""A menu always shows a choice."""

import pytest

import gamelab
from gamelab import controls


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
