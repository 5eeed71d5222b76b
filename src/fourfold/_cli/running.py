"""Carry a command out: results to standard output, all else to standard error."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from fourfold._cli import CANNOT_RUN, FAILED_GATE, screen
from fourfold._errors import InputError
from fourfold._inputs import checks
from fourfold._text import LANGUAGES, Voice


@contextmanager
def _speaking(lang: Any, repeated: Sequence[str]) -> Iterator[Voice]:
    """Word bad input for the shell, and end with its exit code."""
    voice = Voice(lang if lang in LANGUAGES else "en", shell=True)
    try:
        checks.one_of("lang", lang, LANGUAGES)
        for flag in repeated:
            raise InputError("options.twice", option=flag)
        yield voice
    except InputError as error:
        print(voice.say("report.error", problem=error.text), file=sys.stderr)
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
    with _speaking(given["lang"], repeated) as voice:
        options = Options(**given)
        for target in targets:
            files.check_target(
                target, [checks.path(path) for path in (file, options.choose_on) if path]
            )
        with screen.progress(voice):
            findings = (
                analyse.of_counts(Confusion(**counts), options)
                if counts
                else analyse.analyse(file, options)
            )
            saved = demo.credited(findings) if is_demo else findings
            written = [files.save(saved, voice, target) for target in targets]
    if as_data:
        sys.stdout.write(as_json.dumps(as_json.to_dict(findings, voice), ascii_only=True))
    else:
        screen.show(terminal.lines(findings, voice, screen.columns()))
        if is_demo:
            print("", *screen.wrapped(voice.say(demo.CREDIT)), sep="\n")
    sys.stdout.flush()
    if is_demo and not targets:
        demo.leave_page(saved, voice)
    for path in written:
        print(voice.say("files.written", path=str(path)), file=sys.stderr)
    _verdict([voice.say(c.message) for c in findings.checks.failed], len(findings.checks), voice)


def _verdict(failed: Sequence[str], checked: int, voice: Voice) -> None:
    if failed:
        print(voice.say("gate.failed", count=len(failed)), *failed, sep="\n  ", file=sys.stderr)
        raise typer.Exit(FAILED_GATE)
    if checked:
        print(voice.say("gate.passed", count=checked), file=sys.stderr)


def run_size(params: Mapping[str, Any], repeated: Sequence[str]) -> None:
    """Print the cases that a study needs."""
    import json

    from fourfold._model.study import sample_size

    asked = {name: params[name] for name in ("auc", "power", "ratio", "alpha")}
    with _speaking(params["lang"], repeated) as voice:
        size = sample_size(**asked)
    found = {**asked, "n_pos": size.n_pos, "n_neg": size.n_neg, "n": size.n_pos + size.n_neg}
    print(
        json.dumps({"format": 1, **found})
        if params["json"]
        else "\n".join(screen.wrapped(voice.say("report.size", **found)))
    )
