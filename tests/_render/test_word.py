"""The Word file: the table that journals ask for, its footnotes, the figure and the methods."""

import io
from functools import cache

import docx
import pytest
from PIL import Image
from report_kinds import KINDS, ODD, document_of, patients, report

import fourfold as ff
from fourfold._render import figure, word, word_tables
from fourfold._text.tables import Table, number


@pytest.fixture(autouse=True)
def _plain_figure(monkeypatch, request):
    """Drawing takes most of the time, and Chinese labels need a font, so one test draws for all."""
    if "real_figure" not in request.node.name:
        file = io.BytesIO()
        Image.new("RGB", (9, 9)).save(file, "png")
        monkeypatch.setattr(figure, "saved", lambda *_: file.getvalue())


@cache
def document(kind, lang="en"):
    found = report(kind, lang)
    return docx.Document(io.BytesIO(found.render("docx")))


def text(opened):
    return "\n".join(paragraph.text for paragraph in opened.paragraphs).replace("\u00a0", " ")


def cells(table):
    return [[cell.text.replace("\n", " ") for cell in row.cells] for row in table.rows]


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_report_has_its_rows_notes_and_methods_and_fits_the_page(kind, lang):
    opened, content = document(kind, lang), document_of(report(kind, lang))
    for said in (
        *content.accounting(),
        *content.notes(),
        *content.headline(),
        *content.methods(),
    ):
        assert said in text(opened)
    page = opened.sections[0]
    for table in opened.tables:
        assert (
            sum(column.width for column in table.columns)
            <= page.page_width - page.left_margin - page.right_margin + 1000
        )


def test_the_main_table_has_the_columns_that_journals_ask_for():
    (result,), (header, row) = report("one").results, cells(document("one").tables[0])
    auc, table = result.metrics["auc"], result.decision.confusion
    assert header == [
        "Score",
        "n",
        "AUC (95% CI)",
        "P",
        "Cut-off",
        "Sensitivity",
        "Specificity",
        "PPV",
        "NPV",
        "Youden's J",
    ]
    assert row[:5] == [
        "a",
        "120",
        f"{auc.value:.3f} ({auc.low:.3f}–{auc.high:.3f})",
        "< 0.001",
        f"≥ {table.threshold} †",
    ]
    assert [cell.split()[0] for cell in row[5:]] == [
        *(f"{x:.1%}" for x in (table.sensitivity, table.specificity, table.ppv, table.npv)),
        f"{table.youden:.3f}",
    ]


def test_tables_have_three_rules_and_repeat_their_header():
    for table in document("three").tables:
        rules = table._tbl.xpath(".//w:tblBorders/* | w:tr[position() > 1]//w:tcBorders/*")
        assert [rule.tag.rpartition("}")[2] for rule in rules] == ["top", "bottom"]
        assert len(table._tbl.xpath("w:tr[1][.//w:tblHeader]//w:tcBorders/w:bottom")) == len(
            table.columns
        )


def test_the_footnote_marks_only_cutoffs_chosen_from_the_data():
    expected = report("one").results[0].decision.validation
    assert (
        f"that optimism: a, {expected.sensitivity.value:.1%} and {expected.specificity.value:.1%}"
        in text(document("one"))
    )
    assert cells(document("fixed").tables[0])[1][4] == "≥ 1.005"
    assert "†" not in text(document("fixed")) + text(document("elsewhere"))
    assert "restated at a prevalence of 1.0%" in text(document("fixed"))
    assert cells(document("elsewhere").tables[0])[1][4].endswith("‡")
    assert cells(document("lower").tables[0])[1][4].startswith("≤")


@pytest.mark.parametrize("lower", [[], ["s"]])
def test_a_long_cutoff_is_shortened_to_one_that_calls_the_same_cases(lower):
    rows = patients().with_columns(s=patients()["twin"] * (-1 if lower else 1))
    found = ff.evaluate(rows, label="ill", scores="s", lower=lower, resamples=100)
    opened = docx.Document(io.BytesIO(found.render("docx")))
    (result,), short = found.results, cells(opened.tables[0])[1][4].split()[1]
    assert len(short) < 9
    assert result.curve.at(float(short)) == result.decision.confusion
    assert str(result.decision.cutoff.threshold) not in opened.element.xml


def test_comparisons_follow_the_main_table():
    header, *rows = cells(document("three").tables[1])
    assert header[-2:] == ["P", "P (Holm)"]
    assert [row[0] for row in rows] == ["a - b", "a - twin", "b - twin"]


def test_metrics_that_were_asked_for_are_shown():
    headers = {name for table in document("gappy").tables for name in cells(table)[0]}
    assert {"F-beta (beta=2)", "Partial AUC (specificity 0.8–1)"} <= headers


def test_chinese_is_set_in_song_with_headings_in_hei():
    styles = document("one", "zh").styles
    for name, font in {
        "Body Text": "宋体",
        "Table Text": "宋体",
        "Caption": "黑体",
        "Title": "黑体",
    }.items():
        assert styles[name].element.xpath("w:rPr/w:rFonts/@*") == [
            "Times New Roman",
            "Times New Roman",
            font,
        ]
    assert "灵敏度" in cells(document("one", "zh").tables[0])[0]


def test_users_words_stay_words():
    assert [row[0] for row in cells(document("odd").tables[0])[1:]] == [
        name.replace("\x01", "\\x01") for name in ODD
    ]
    assert not document("odd").element.xpath("//w:hyperlink")


def test_the_matrix_of_many_classes_is_shaded():
    assert len(document("classes").tables[1]._tbl.xpath(".//w:shd")) == 9


def test_a_long_table_is_cut_short_and_says_so(monkeypatch):
    monkeypatch.setattr(word, "MOST_ROWS", 12)
    assert "and 3 more rows" in text(document.__wrapped__("small_groups"))


def test_a_crowded_table_is_set_smaller():
    sizes = [word_tables.fit(Table(["P"] * n, [[number(0.5)] * n]), 9600).size for n in (4, 24)]
    assert sizes[0] > sizes[1]


def test_the_command_writes_a_real_figure(shell):
    shell.text("table", "--tp", 44, "--fp", 13, "--fn", 7, "--tn", 45, "--out", "table.docx")
    (picture,) = docx.Document("table.docx").inline_shapes
    assert 8 < picture.width.cm <= 17
