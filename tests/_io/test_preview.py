"""Looking at part of a table."""

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import fourfold as ff

TABLE = "A title\nstate,marker\nill,3\nwell,<0.5\n\nILL,-999\nwell,1\nill,5\nwell,2\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    return tmp_path / "t.csv"


def test_a_median_is_of_the_rows_asked_for_without_missing_values(path):
    def median(state, **keywords):
        return ff.preview(path, where={"state": state}, **keywords).columns[1].median

    assert (median("well"), median("ill"), median("ill", na=[-999])) == (1, 3, 4)
    assert median(["ill", "well"], na=[-999]) == 2
    assert ff.preview(path).columns[0].median is None


def test_rows_are_numbered_as_in_messages(path):
    found = ff.preview(path, rows=range(4, 7), columns=["marker"])
    assert (found.row_numbers, found.rows) == ((4, 6), (("<0.5",), ("-999",)))
    with pytest.raises(ff.InputError, match=r"row 6"):
        ff.evaluate(
            path, label="state", positive="ill", scores="marker", order="marker=<0.5,1,2,3,5"
        )


def test_rows_are_chosen_by_the_words_that_codes_stand_for(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 1], "x": [3, 9, 4]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels={"y": {1: "ill"}})
    assert ff.preview(tmp_path / "t.sav", where={"y": "ill"}).columns[1].median == 3.5


def test_a_column_that_is_not_there_is_refused(path):
    with pytest.raises(ff.InputError, match='by "sex"'):
        ff.preview(path, where={"sex": "F"})


def test_each_name_under_a_header_of_two_rows_can_be_evaluated(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("y,Before,,After,\n,CEA,AFP,CEA,PSA\n1,3,4,5,6\n0,1,2,7,4\n1,4,4,5,6\n")
    names = [column.name for column in ff.preview(path).columns]
    assert names == ["y", "Before CEA", "AFP", "After CEA", "PSA"]
    report = ff.evaluate(path, label="y", scores=names[1:], resamples=50)
    assert [curve.auc for curve in report.curves.values()] == [1, 1, 0, 1]


def test_a_sheet_s_own_numbers_may_stand_beside_typed_decimal_commas(tmp_path):
    book = openpyxl.Workbook()
    for row in (["y", "marker"], [0, 1.5], [1, "2,5"], [1, 3.25]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    marker = ff.preview(tmp_path / "t.xlsx").columns[1]
    assert (marker.kind, marker.median) == ("number", 2.5)
    assert ff.preview(tmp_path / "t.xlsx", where={"y": 1}).columns[1].median == 2.875


def test_columns_of_one_name_are_all_listed_and_can_each_be_evaluated(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("y,a,b,a\n1,3,4,1\n0,1,2,7\n1,4,4,2\n")
    names = [column.name for column in ff.preview(path).columns]
    assert names == ["y", "a (1)", "b", "a (2)"]
    assert ff.preview(path, columns=["a (2)"]).columns[0].median == 2
    report = ff.evaluate(path, label="y", scores=["a (1)", "A（2）"], resamples=50)
    assert [curve.auc for curve in report.curves.values()] == [1, 0]
    with pytest.raises(ff.InputError, match=r'columns 2, 4.* as in "a \(2\)"'):
        ff.evaluate(path, label="y", scores="a")


def test_a_numbered_name_never_takes_the_place_of_a_real_one():
    frame = pd.DataFrame([[1, 2, 3]], columns=["a", "a", "a (2)"])
    medians = {column.name: column.median for column in ff.preview(frame).columns}
    assert medians == {"a (1)": 1, "a (2)_": 2, "a (2)": 3}
    for name, median in medians.items():
        assert ff.preview(frame, columns=[name]).columns[0].median == median


def test_codes_that_stand_for_one_word_are_counted_together(tmp_path):
    words = {"g": {1: "other", 2: "other", 3: "east"}}
    frame = pd.DataFrame({"g": [1, 2, 2, 3]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=words)
    assert ff.preview(tmp_path / "t.sav").columns[0].values == {"other": 3, "east": 1}


def test_rows_are_asked_for_as_in_a_report(path):
    assert ff.preview(path, where=["state=well"], columns=[]).n_rows == 3
