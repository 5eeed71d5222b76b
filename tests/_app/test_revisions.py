"""What was said of one table, sheet or score must neither linger nor get lost with the next."""

import io

import lxml.html
import openpyxl
from app_support import Visitor


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for row in zip(*([name, *cells] for name, cells in table.items()), strict=True):
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def opened(content, settings, name="study.xlsx"):
    visitor = Visitor()
    visitor.upload(content, name)
    visitor.load(f'label = "y"\nresamples = 50\n{settings}')
    return visitor


def command(visitor):
    return lxml.html.fromstring(visitor.get("downloads").text).get_element_by_id("command").text


def study(best):
    test = {"y": [1, 0, 1, 0], "x": [9, 1, 4, 2]}
    return workbook(test=test, train={"y": [1, 1, 0, 0], "x": [9, best, 2, 1]})


def test_a_training_file_is_asked_for_its_own_sheet():
    visitor = opened(study(3), 'scores = "x"')
    visitor.upload(study(3), "study.xlsx", "choose_on")
    visitor.answer("train")
    assert (visitor.settings["sheet"], visitor.figure("threshold")) == ("test", 3)
