import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamelab.core.model.notation import read_numbers, readings


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1,000 500", [1000, 500]),
        ("1,500, 750, 250", [1500, 750, 250]),
        ("$1,000; $500.50", [1000, 500.5]),
        ("250,000 100,000", [250_000, 100_000]),
        ("1,000", [1000]),
        ("50%, 30%", [50, 30]),
        ("50%,30%,20%", [50, 30, 20]),
        ("$50", [50]),
        ("50€ and 30 €", [50, 30]),
        ("$5,$3", [5, 3]),
        ("10,50 €", [10.5]),
        ("10,50 €, 5,25€; 2 €", [10.5, 5.25, 2]),
        ("€10,50 €5,-", [10.5, 5]),
        ("1.000,50 EUR 7,5 euros", [1000.5, 7.5]),
        ("50,30,20 €", [50, 30, 20]),
        ("70,30", [70, 30]),
        ("500,300,200", [500, 300, 200]),
        ("5,3,2", [5, 3, 2]),
        ("50 / 30 / 20", [50, 30, 20]),
        ("[0.5, .3, −1, -$2]", [0.5, 0.3, -1, -2]),
        ("1e3", [1000]),
        (" None ", []),
        ("", []),
    ],
)
def test_a_list_is_read_as_it_was_meant(typed, meant):
    assert read_numbers("payouts", typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *("1,500", "1,000,500", "1,5 2,5", "0,5", "1 000 500", "1.000 500", "500,300 200"),
        *("10,50", "20,05", "$10,50", "12,5%"),
    ],
)
def test_what_can_be_read_in_two_ways_gets_a_question(typed):
    with pytest.raises(ValueError, match="payouts can be read in two ways: type"):
        read_numbers("payouts", typed)


@pytest.mark.parametrize("typed", ["five", "nan", "1e999", "50% $30", "1/2 1/4", "1-3", "1" * 9999])
def test_nonsense_is_refused_by_name(typed):
    with pytest.raises(ValueError, match="payouts must be"):
        read_numbers("payouts", typed)


def test_whole_numbers_may_come_in_spans():
    assert read_numbers("tiles", "21 to 23,25–26 30", spans=True) == [21, 22, 23, 25, 26, 30]
    assert read_numbers("dice", "5,3 2", whole=True) == [5, 3, 2]
    for typed in ("2.5", "25-21"):
        with pytest.raises(ValueError, match="tiles must"):
            read_numbers("tiles", typed, spans=True)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 10**7), min_size=1, max_size=5), st.sampled_from([" ", ", ", "; "]))
def test_a_list_with_thousands_is_read_rightly_or_not_at_all(numbers, between):
    assert read_numbers("list", between.join(map(str, numbers))) == numbers
    try:
        read = read_numbers("list", between.join(f"{n:,}" for n in [*numbers, 1]))
    except ValueError:
        assert any(len(str(number)) == 6 for number in numbers)
    else:
        assert read == [*numbers, 1]


def test_a_listener_hears_what_was_read():
    token = readings.set(heard := {})
    read_numbers("payouts", "1,000 500")
    readings.reset(token)
    assert heard == {"payouts": "1,000 · 500"}
