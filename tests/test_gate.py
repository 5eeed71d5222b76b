"""No gate passes a model that it should stop, and only a failed gate looks like one."""

import zipfile

import pytest
from report_kinds import patients

import fourfold as ff

TABLE = patients()


def test_outcomes_are_true_only_if_they_passed():
    report = ff.evaluate(TABLE, label="ill", scores="a", resamples=50)
    mixed = report.check("auc>=0.5", "auc>=0.999")
    assert [bool(check) for check in mixed] == [True, False]
    assert (bool(mixed), all(mixed), bool(report.check())) == (False, False, False)
    assert report.check("auc>=0.5")


@pytest.mark.parametrize("suffix", ["txt", "json", "html", "docx", "xlsx"])
@pytest.mark.parametrize(
    "asked", [{"scores": "a"}, {"predicted": "call"}, {"label": "pet", "predicted": "guess"}]
)
def test_a_failed_check_opens_every_saved_report(tmp_path, suffix, asked):
    report = ff.evaluate(TABLE, **{"label": "ill", **asked}, require="accuracy>=0.9987")
    path = report.save(tmp_path / f"r.{suffix}")
    part = {"docx": "word/document.xml", "xlsx": "xl/sharedStrings.xml"}.get(suffix)
    text = (zipfile.ZipFile(path).read(part) if part else path.read_bytes()).decode()
    assert not report.passed
    assert text.index("0.9987") < text.index("results" if suffix == "json" else "Sensitivity")
    assert "0.9987" in report._repr_html_()


def test_a_hyphen_in_a_name_is_no_difference():
    table = TABLE.select("ill", "a", "b", **{"a-b": "twin", "month": "site"})

    def judged(term):
        report = ff.evaluate(
            table, label="ill", scores=["a", "b", "a-b"], require=term, resamples=50
        )
        (check,) = report.to_dict()["requirements"]
        return check["subject"], {pair.metric for pair in report.comparisons}

    assert judged("ks[a-b]>0") == ("a-b", {"auc"})
    assert judged("ks[a - b]>0") == ("a - b", {"auc", "ks"})
    assert judged("ks[a-b - b]>0") == ("a-b - b", {"auc", "ks"})


def test_json_on_standard_output_is_ascii(shell):
    text = shell.text("table", "--tp=0", "--fp=0", "--fn=3", "--tn=4", "--lang=zh", "--json")
    assert text.isascii()
    assert "\\u6ca1" in text
