"""Carry a command out: results to standard output, all else to standard error."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from fourfold._cli import CANNOT_RUN, FAILED_GATE, screen
from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._text import LANGUAGES, Locale


@contextmanager
def _speaking(lang: Any, repeated: Sequence[str]) -> Iterator[Locale]:
    """Word bad input for the shell, and end with its exit code."""
    locale = Locale(lang if lang in LANGUAGES else "en", shell=True)
    try:
        checks.one_of("lang", lang, LANGUAGES)
        for flag in repeated:
            raise InputError("options.twice", option=flag)
        yield locale
    except InputError as error:
        print(locale.say("report.error", problem=error.text), file=sys.stderr)
        raise typer.Exit(CANNOT_RUN) from None


def run_report(params: Mapping[str, Any], repeated: Sequence[str], is_demo: bool = False) -> None:
    """Report on a file or on four counts. The demo credits its data, and leaves a page."""
    from fourfold._analysis import analyse
    from fourfold._cli import demo
    from fourfold._model.confusion import CELLS, Confusion
    from fourfold._options import Options
    from fourfold._output import as_json, files, terminal

    given = {name: value for name, value in params.items() if value is not None}
    file, targets, as_data = given.pop("file", None), given.pop("out", ()), given.pop("json")
    counts = {name: given.pop(name) for name in CELLS if name in given}
    with _speaking(given["lang"], repeated) as locale:
        options = Options(**given)
        for target in targets:
            files.check_target(
                target, [checks.path(path) for path in (file, options.choose_on) if path]
            )
        with screen.progress(locale):
            findings = (
                analyse.of_counts(Confusion(**counts), options)
                if counts
                else analyse.analyse(file, options)
            )
            saved = demo.credited(findings) if is_demo else findings
            written = [files.save(saved, locale, target) for target in targets]
    if as_data:
        sys.stdout.write(as_json.dumps(as_json.to_dict(findings, locale), ascii_only=True))
    else:
        screen.show(terminal.lines(findings, locale, screen.columns()))
        if is_demo:
            print("", *screen.wrapped(locale.say(demo.CREDIT)), sep="\n")
    sys.stdout.flush()
    if is_demo and not targets:
        demo.leave_page(saved, locale)
    for path in written:
        print(locale.say("files.written", path=str(path)), file=sys.stderr)
    _verdict([locale.say(c.message) for c in findings.checks.failed], len(findings.checks), locale)


def _verdict(failed: Sequence[str], checked: int, locale: Locale) -> None:
    if failed:
        print(locale.say("gate.failed", count=len(failed)), *failed, sep="\n  ", file=sys.stderr)
        raise typer.Exit(FAILED_GATE)
    if checked:
        print(locale.say("gate.passed", count=checked), file=sys.stderr)


def run_size(params: Mapping[str, Any], repeated: Sequence[str]) -> None:
    """Print the cases that a study needs."""
    import json

    from fourfold._model.study import sample_size

    asked = {name: params[name] for name in ("auc", "power", "ratio", "alpha")}
    with _speaking(params["lang"], repeated) as locale:
        size = sample_size(**asked)
    found = {**asked, "n_pos": size.n_pos, "n_neg": size.n_neg, "n": size.n_pos + size.n_neg}
    print(
        json.dumps({"format": 1, **found})
        if params["json"]
        else "\n".join(screen.wrapped(locale.say("report.size", **found)))
    )
