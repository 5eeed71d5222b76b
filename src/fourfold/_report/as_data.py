"""A report's topics put together as the data of its JSON."""

from collections.abc import Iterator, Sequence

from fourfold._findings.baseline import FORMAT
from fourfold._findings.findings import OTHER_TABLE, Findings
from fourfold._report.gate import Checks
from fourfold._text import Locale
from fourfold._topics.data import Data, plain, result_data
from fourfold._topics.topic import Topic


def of_report(findings: Findings, topics: Sequence[Topic], checks: Checks, locale: Locale) -> Data:
    """Return the data. Its "results" are an iterator, since those of many groups would fill the memory."""
    data: Data = {"format": FORMAT, "comparisons": [], "overall_tests": []}
    if findings.request.require:
        data["passed"] = bool(checks)
        data["requirements"] = [
            {"term": c.term, "subject": c.subject, "value": plain(c.value), "passed": c.passed}
            for c in checks
        ]
    for topic in topics:
        topic.add_data(data, locale)
    parts = [part for topic in topics for part in topic.parts()]
    data["results"] = _entries(findings.judged_samples, parts, locale)
    if findings.chosen_on is not None:
        data[OTHER_TABLE]["results"] = list(_entries([findings.reference], parts, locale))
    # These follow the results, and those of the whole table come first.
    for key in ("comparisons", "overall_tests"):
        data[key] = sorted(data.pop(key), key=lambda entry: entry["group"] is not None)
    return data


def _entries(samples: Sequence[Findings], parts: Sequence[Topic], locale: Locale) -> Iterator[Data]:
    """Give each sample's results in turn, and then each one's further entries."""
    for sample in samples:
        own = [part for part in parts if part.spans_samples or part.findings is sample]
        for result in sample.results:
            entry = result_data(result)
            for part in own:
                part.add_to_entry(result, entry, locale)
            yield entry
    names = {sample.sample for sample in samples}
    for part in parts:
        if part.findings.sample in names:
            yield from part.further_entries(locale)
