"""Tables as people save them."""

from pathlib import Path

import pytest

from gamelab.core import read_table


def rows_in(content):
    Path("table.csv").write_bytes(content)
    with read_table("table.csv", {"a", "b"}.issubset, "a and b") as table:
        return [row.cells for row in table.cut(table.named(["a", "b"]))]


@pytest.mark.parametrize(
    "content",
    [
        b"a,b\n1,\xc3\xa9",
        b"\xef\xbb\xbfA;B\r\n\r\n1;\xc3\xa9\r\n;\r\n",
        b"My patches, 2nd try\n\na\tb\n1\t\xe9\n",
        b'sep=;\n"a"; "b";\n 1 ;\xe9;\n',
        "a\tb\r\n1\té\r\n".encode("utf-16"),
    ],
)
def test_tables_are_read_as_people_save_them(content):
    assert rows_in(content) == [["1", "é"]]


def test_a_row_with_too_many_cells_names_its_line():
    with pytest.raises(ValueError, match=r"table\.csv, line 3"):
        rows_in(b"a,b\n\n1,2,3")
