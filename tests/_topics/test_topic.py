"""A topic that is registered in one place reaches every output."""

import io

import docx
import openpyxl
import pytest
from report_kinds import patients

import fourfold as ff
from fourfold._blocks import Paragraph, Table
from fourfold._report import tasks
from fourfold._text.tables import number
from fourfold._topics.figures import Figure
from fourfold._topics.topic import Topic


class Odds(Topic):
    key = "odds"
    gives = ("class_odds",)

    def title(self, words):
        return "Odds of the classes"

    def figures(self):
        for result in self.findings.results:
            yield Figure("class_odds", result.n_pos / result.n_neg, score=result.score)

    def headline(self, words):
        yield Paragraph("The classes are unequal.")

    def main(self, words):
        rows = [[figure.score, number(figure.value)] for figure in self.figures()]
        yield Table(["Score", "Class odds"], rows, self.title(words))


@pytest.fixture
def found(monkeypatch):
    monkeypatch.setattr(tasks.SCORES, "topics", [*tasks.SCORES.topics, Odds])
    return ff.evaluate(patients(), label="ill", scores="a", resamples=50, require="class_odds>5")


def test_its_blocks_are_in_every_format(found):
    word = docx.Document(io.BytesIO(found.render("docx"))).element.xml
    book = openpyxl.load_workbook(io.BytesIO(found.render("xlsx")))
    cells = str([cell.value for sheet in book for row in sheet for cell in row])
    for text in (str(found), found.render("html").decode(), found._repr_html_(), word, cells):
        assert "The classes are unequal." in text
        assert "Class odds" in text
    assert "Odds of the classes" in book.sheetnames


def test_its_figures_are_in_the_data_and_the_gate(found):
    odds = found.results[0].n_pos / found.results[0].n_neg
    assert found.to_dict()["odds"][0]["value"] == odds
    assert found.to_frame().filter(metric="class_odds")["value"].to_list() == [odds]
    assert [(check.value, check.passed) for check in found.checks] == [(odds, False)]
