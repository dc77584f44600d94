from itertools import product

import pytest

from humcad.humdrum.errors import InputError
from humcad.training.groups import GroupTable, Listing

FORMS = [
    *product("\t,;", ("\n", "\r\n"), ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
    (",", "\r", "mac_roman"),
]


@pytest.mark.parametrize(("delimiter", "newline", "encoding"), FORMS)
def test_a_table_is_read_as_spreadsheets_save_it(tmp_path, delimiter, newline, encoding):
    rows = [("Weight", "ID ", "Group"), ('"0,5"', "Grün.krn", '"a, b; c"'), ("", "", ""), ("", "two", "d")]
    (tmp_path / "table").write_bytes("".join(delimiter.join(row) + newline for row in rows).encode(encoding))
    table = GroupTable(tmp_path / "table")
    assert (table["songs/grün.krn"], table["two.abc"]) == (Listing("a, b; c", 0.5), Listing("d"))
    assert table.unlisted(["two", "three"]) == ["three"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,group\na,x\na,x\nA.krn,y\n", ":4: A.krn is in two groups"),
        ("id,group,weight\na,x,1\na,x,2\n", "listed twice"),
        ("id,group,weight\na,x,-1\n", ":2: a weight is a number"),
        ("name,kind\na,x\n", "columns id and group"),
        ("", "columns id and group"),
    ],
)
def test_a_bad_table_gives_its_cause(tmp_path, text, cause):
    (tmp_path / "table").write_text(text)
    with pytest.raises(InputError, match=cause):
        GroupTable(tmp_path / "table")


@pytest.mark.parametrize("title", ["", "sep=;\n", "My families;;\n\n"])
def test_names_that_look_alike_are_one_group(tmp_path, title):
    names = ["Grüne Au", "Grüne\u00a0Au", "Gru\u0308ne  Au", "grüne au\u200b"]
    rows = "".join(f"a\u00a0{number};{name};1E+00\n" for number, name in enumerate(names))
    (tmp_path / "table").write_text(f"{title}id;group;weight\n{rows}", "utf-8")
    table = GroupTable(tmp_path / "table")
    assert {table[f"a {number}.krn"] for number in range(4)} == {Listing("Grüne Au")}
