from benchmarks.figures import Fault, Page

TABLE = """| set | way | size | F1 | lost | theirs |
| --- | --- | --- | --- | --- | --- |
| `songs` of 1865 | one | 1,000 | **0.90** | 2 | *0.5* |
| | two | | 0.80 | | |
"""


def test_a_figure_is_compared_with_its_cell_and_replaces_it(tmp_path):
    (tmp_path / "page").write_text(TABLE)
    page = Page(tmp_path / "page")
    assert page.compare(("songs", "one"), "F1", 0.894) == ("DROPPED", "0.90", "0.89")
    assert page.compare(("songs", "two"), "F1", 0.796)[0] == "same"
    assert page.compare("songs", "size", 999)[0] == "changed"
    assert [cell.column for cell in page.unmeasured] == ["lost"]
    assert page.compare("songs", "lost", Fault(3))[0] == "DROPPED"
    page.save()
    assert "| 999 | **0.89** | 3 | *0.5* |" in (tmp_path / "page").read_text()
