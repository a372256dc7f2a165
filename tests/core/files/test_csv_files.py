"""Tables as people save them."""

import datetime
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from gamelab.core.files.tables import read_table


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
        b"B\x81ro, in no encoding of ours\ra|b\r1|\xe9\r\x1a",
    ],
)
def test_tables_are_read_as_people_save_them(content):
    assert rows_in(content) == [["1", "é"]]


def test_a_row_with_too_many_cells_names_its_line():
    with pytest.raises(ValueError, match=r"table\.csv, line 3"):
        rows_in(b"a,b\n\n1,2,3")


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n"])
def test_an_empty_file_gets_one_message(content, caplog):
    with pytest.raises(ValueError, match="no header line"):
        rows_in(content)
    assert not caplog.records


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def body_of(source):
    if isinstance(source, openpyxl.Workbook):
        source.save("table.xlsx")
        source = "table.xlsx"
    with read_table(source, {"a", "b"}.issubset, "a and b") as table:
        return {table.where(line): cells for line, *cells in table.body.itertuples()}


def test_a_workbook_and_a_dataframe_keep_their_numbers_and_dates():
    day = datetime.datetime(2024, 1, 5)
    rows = [[1.234, " NA "], [None, None], [2.0, day]]
    first, last = [1.234, "NA"], [2, day.date()]
    assert body_of(workbook([], ["Title"], ["A", "B"], *rows)) == {"line 4": first, "line 6": last}
    assert body_of(pd.DataFrame(rows, columns=["A", "B"])) == {"row 1": first, "row 3": last}


def test_a_failed_formula_is_not_a_blank():
    assert body_of(workbook(["a", "b"], [1, "#DIV/0!"])) == {"line 2": [1, "#ERROR"]}


def test_a_csv_that_was_pasted_into_one_column_is_split():
    assert body_of(workbook(["a;b"], ["1;x"])) == {"line 2": ["1", "x"]}


def test_of_several_sheets_the_first_with_the_header_is_read_and_named(capsys):
    book = workbook(["a", "b"], [1, 2])
    for name, row in (("Hidden", ["a", "b"]), ("Cover", ["Our club", 2024])):
        book.create_sheet(name, 0).append(row)
    book["Hidden"].sheet_state = "hidden"
    book.create_sheet("Older").append(["a", "b"])
    book.active = 0
    assert body_of(book) == {"line 2": [1, 2]}
    assert "only the sheet 'Sheet' of table.xlsx" in capsys.readouterr().err


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory():
    book = workbook(["a", "b"])
    book.active["XFD100000"] = 1
    with pytest.raises(ValueError, match="limit of 5,000,000 cells"):
        body_of(book)


def test_an_empty_or_foreign_workbook_is_refused_by_name():
    with pytest.raises(ValueError, match=r"table\.xlsx: there is no header"):
        body_of(workbook())
    with zipfile.ZipFile("table.ods", "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(ValueError, match=r"table\.ods: it cannot be read as an \.xlsx"):
        body_of("table.ods")
