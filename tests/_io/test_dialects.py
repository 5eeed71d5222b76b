"""Random tables in random dialects: the reader gives the table that was written, or refuses."""

import csv
import io
import random

import pytest

import fourfold as ff
from fourfold._io import text

TABLES = 80
AWKWARD = [
    "", " ", "plain", "two words", "Li, M", "a;b", "a|b", "a\tb", '"', '""', '"open', 'shut"', '5" disk',
    '"said", he', ' "padded"', "back\\", 'mid\\"way', "two\nlines", "\n", "1,2.5", "x\n1,2.5,3", "x^", "≤5", "NA",
]  # fmt: skip


def standard(rows, separator, rng):
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    csv.writer(
        file := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator="\n"
    ).writerows(rows)
    return file.getvalue(), {"quotes": "standard"}


def joined(rows, separator, write=str):
    return "".join(separator.join(write(str(cell)) for cell in row) + "\n" for row in rows)


def quoted_if_needed(separator, escape):
    def write(cell):
        is_plain = not set(cell) & {*separator, '"', "\n", "\\", " "}
        return cell if is_plain else f'"{escape(cell)}"'

    return write


def as_spark(rows, separator, rng):
    write = quoted_if_needed(separator, lambda cell: cell.replace("\\", "\\\\").replace('"', '\\"'))
    return joined(rows, separator, write), {"quotes": "backslash"}


def spaced(rows, separator, rng):
    write = quoted_if_needed(separator, lambda cell: cell.replace('"', '""'))
    return joined(rows, separator + " ", write), {"quotes": "standard"}


def unquoted(rows, separator, rng):
    """Write cells as they are. One that holds the separator shifts its row, and nothing can mend that."""
    content = joined(rows, separator, lambda cell: cell.replace("\n", " "))
    is_whole = content.count(separator) == sum(len(row) - 1 for row in rows)
    return content, {"quotes": "none"} if is_whole else None


def with_row_names(rows, separator, rng):
    content, options = standard(
        [rows[0], *([i, *row] for i, row in enumerate(rows[1:], 1))], separator, rng
    )
    return content, options | {"extra_cell": "first"}


def with_trailing_separators(rows, separator, rng):
    content, options = standard([rows[0], *([*row, ""] for row in rows[1:])], separator, rng)
    return content, options | {"extra_cell": "last"}


def random_table(rng):
    size = rng.randint(6, 25)
    columns = {
        "y": [0, 1, *(rng.randint(0, 1) for _ in range(size - 2))],
        "s": [round(rng.uniform(0, 9), 2) for _ in range(size)],
    }
    for name in rng.sample(["note", "text", "age", "sex", "unused"], rng.randint(0, 4)):
        words = {"age": range(20, 80), "sex": [0, 1], "unused": [""]}.get(name)
        words = words or ["fine"] * rng.choice([0, 2, 12]) + rng.sample(AWKWARD, 2)
        columns[name] = [rng.choice(words) for _ in range(size)]
    names = rng.sample(list(columns), len(columns))
    return columns, [names, *map(list, zip(*map(columns.get, names), strict=True))]


def read(path, **options):
    report = ff.evaluate(path, label="y", scores="s", cutoff="recall>=0.5", resamples=1, **options)
    return report.curves["s"].table().rows()


@pytest.mark.parametrize(
    "dialect", [standard, as_spark, spaced, unquoted, with_row_names, with_trailing_separators]
)
def test_the_table_that_was_written_or_a_refusal(dialect, tmp_path, monkeypatch):
    path, answered = tmp_path / "data.txt", 0
    for seed in range(TABLES):
        rng = random.Random(seed)
        columns, rows = random_table(rng)
        content, settling = dialect(rows, rng.choice(",;\t|"), rng)
        path.write_bytes(content.replace("\n", rng.choice(["\n", "\r\n"])).encode())
        monkeypatch.setattr(text, "BLOCK", rng.choice([150, 1 << 20]))
        written = ff.roc(columns["y"], columns["s"]).table().rows()
        try:
            found = read(path)
            answered += 1
        except ff.InputError:
            found = written if settling is None else read(path, **settling)
        assert found == written, (seed, content)
    assert answered >= {standard: 0.9, spaced: 0.9, with_row_names: 0.2}.get(dialect, 0.5) * TABLES
