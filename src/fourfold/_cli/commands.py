"""The commands and their options. Each option reaches `Options` by its name alone."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from fourfold._version import __version__

app = typer.Typer(
    help="How good is a classifier or a diagnostic test, does it beat another, and where should its cut-off go?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Name = str | None
Names = list[str] | None


class _Command(TyperCommand):
    """A command that notes a single-valued option given twice, of which Typer would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        ctx.meta["repeated"] = [
            option.opts[0]
            for option in given
            if given.count(option) > 1
            and not option.multiple
            and not getattr(option, "is_flag", False)
        ]
        return super().parse_args(ctx, args)


def _option(metavar: str | None, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, show_default=False)


Prevalence = Annotated[
    float | None, _option("P", "Restate PPV, NPV and net benefit at this prevalence, such as 0.01.")
]
Metrics = Annotated[
    Names,
    _option(
        "NAME",
        "Add a metric, such as fbeta:beta=2 or partial_auc:specificity=0.8. "
        "A curve's metric is compared between the scores too.",
        "--metric",
    ),
]
Interval = Annotated[
    Names,
    _option(
        "METHOD",
        "Use this method wherever it applies: delong, newcombe, hanley or bootstrap for the AUC, "
        "exact for proportions, log for ratios.",
    ),
]
Level = Annotated[float, _option("P", "Confidence level. Default: 0.95.")]
Resamples = Annotated[
    int, _option("N", "Bootstrap resamples; a cut-off is validated on half as many. Default: 2000.")
]
Seed = Annotated[int, _option("N", "Seed of the resamples. Default: 0.")]
Require = Annotated[
    Names,
    _option("TERM", 'Exit with 1 unless this holds, such as "auc.low>=0.85". Keep the quotes.'),
]
Lang = Annotated[str, _option("en|zh", "Language of every output. Default: en.")]
Out = Annotated[
    Names,
    _option(
        "PATH",
        "Also write this file: .html, .xlsx, .docx, .png, .svg, .pdf, .tiff, .json or .txt. "
        "A figure's name can end in what to draw, as in fig2-pr.png: roc, pr, confusion, distributions, "
        "thresholds, ks, gains, lift, forest, calibration or decision.",
    ),
]
Json = Annotated[bool, _option(None, "Print JSON instead of text.", "--json")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"fourfold {__version__}")
        raise typer.Exit


@app.callback()
def _before(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


@app.command(cls=_Command)
def report(
    context: typer.Context,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="CSV, text, Excel, ODS, Parquet or JSON Lines; - for standard input.",
        ),
    ],
    label: Annotated[Name, _option("COL", "The column of true classes.")] = None,
    scores: Annotated[
        Names, _option("COL", "A column of scores. Repeat it to compare several.", "--score")
    ] = None,
    positive: Annotated[
        Names, _option("VALUE", "The positive label. Not needed for 0/1 or true/false.")
    ] = None,
    negative: Annotated[
        Names, _option("VALUE", "The negative label. With both given, other rows are left out.")
    ] = None,
    lower: Annotated[
        Names, _option("COL", "In this score, lower values point to the positive class.")
    ] = None,
    order: Annotated[
        Names, _option("COL=A,B,C", "This score is a rating in these words, lowest first.")
    ] = None,
    probability: Annotated[
        Names, _option("COL", "This score is a probability: add calibration and net benefit.")
    ] = None,
    predicted: Annotated[
        Name, _option("COL", "A column of predicted labels, in place of scores.")
    ] = None,
    class_scores: Annotated[
        Names,
        _option("CLASS=COL", "One class's score, when each class has its own.", "--class-score"),
    ] = None,
    classes: Annotated[
        Name, _option("A,B,C", "The classes, exactly as spelled, in their order.")
    ] = None,
    cases: Annotated[
        Name, _option("COL", "The positives' scores, in a column of their own.")
    ] = None,
    controls: Annotated[Name, _option("COL", "The negatives' scores, likewise.")] = None,
    separator: Annotated[Name, _option("CHAR", "The separator, or tab or space.")] = None,
    quotes: Annotated[Name, _option("standard|backslash|none", "How quotes are written.")] = None,
    extra_cell: Annotated[
        Name, _option("first|last", "Which cell of a row the header lacks.")
    ] = None,
    spelling: Annotated[
        Name, _option("exact|loose", "Whether a and A are two values or one.")
    ] = None,
    totals: Annotated[
        Name, _option("keep|drop", "Whether rows that add up others are cases.")
    ] = None,
    counts: Annotated[Name, _option("COL", "How many cases each row stands for.")] = None,
    weights: Annotated[Name, _option("COL", "Sampling weights.")] = None,
    events: Annotated[
        Name, _option("COL", "In grouped rows, the positives. In place of --label.")
    ] = None,
    total: Annotated[Name, _option("COL", "In grouped rows, all the cases.")] = None,
    by: Annotated[
        Names, _option("COL", "Also report each group. Several columns are crossed.")
    ] = None,
    independent: Annotated[
        bool, _option(None, "The scores were measured on different subjects.", "--independent")
    ] = False,
    cutoff: Annotated[
        Names,
        _option(
            "[COL=]RULE",
            'youden (default), closest, f1, accuracy, mcc, "recall>=0.95", cost:fn=10,fp=1, 0.5, ...',
        ),
    ] = None,
    confidence: Annotated[
        float | None, _option("P", "Meet a sensitivity or specificity target with this confidence.")
    ] = None,
    choose_on: Annotated[Name, _option("FILE", "Choose the cut-off on this other table.")] = None,
    choose_sheet: Annotated[Name, _option("NAME", "The sheet of that other table.")] = None,
    prevalence: Prevalence = None,
    bands: Annotated[
        Name, _option("BANDS", "The gains table: 10, width:10 or edges:500,600.")
    ] = None,
    metrics: Metrics = None,
    interval: Interval = None,
    level: Level = 0.95,
    resamples: Resamples = 2000,
    seed: Seed = 0,
    grades: Annotated[
        str, _option("standard|fine", "The scale of the AUC's grade. Default: standard.")
    ] = "standard",
    sheet: Annotated[
        Name, _option("NAME", "The sheet to read. Default: the one that holds the columns.")
    ] = None,
    encoding: Annotated[
        Name, _option("NAME", "The text's encoding, if not UTF-8, UTF-16, GBK or Windows-1252.")
    ] = None,
    decimal: Annotated[
        Name, _option("point|comma", "The decimal mark, where a column leaves it open.")
    ] = None,
    na: Annotated[
        Names, _option("TEXT", "One more way of writing a missing value, such as --na=-999.")
    ] = None,
    missing: Annotated[
        Name,
        _option(
            "drop|refuse",
            "Rows with missing values are left out and fail --require; drop lets them pass, refuse stops.",
        ),
    ] = None,
    memory: Annotated[
        float,
        _option("GB", "Count a file in passes if it would need more memory than this. Default: 2."),
    ] = 2.0,
    require: Require = None,
    lang: Lang = "en",
    out: Out = None,
    json: Json = False,
) -> None:
    """Evaluate the scores or predictions in a table.

    Example: fourfold report data.xlsx --label diagnosis --positive malignant --score marker
    """
    from fourfold._cli.running import run_report

    run_report(context.params, context.meta["repeated"])


@app.command(cls=_Command)
def table(
    context: typer.Context,
    tp: Annotated[int, _option("N", "True positives.")],
    fp: Annotated[int, _option("N", "False positives.")],
    fn: Annotated[int, _option("N", "False negatives.")],
    tn: Annotated[int, _option("N", "True negatives.")],
    prevalence: Prevalence = None,
    metrics: Metrics = None,
    interval: Interval = None,
    level: Level = 0.95,
    resamples: Resamples = 2000,
    seed: Seed = 0,
    require: Require = None,
    lang: Lang = "en",
    out: Out = None,
    json: Json = False,
) -> None:
    """Evaluate a fourfold table from its four counts."""
    from fourfold._cli.running import run_report

    run_report(context.params, context.meta["repeated"])


@app.command(cls=_Command)
def size(
    context: typer.Context,
    auc: Annotated[float, _option("A", "The AUC that you expect.")],
    power: Annotated[
        float, _option("P", "The chance of showing that it is above 0.5. Default: 0.8.")
    ] = 0.8,
    ratio: Annotated[float, _option("R", "Negatives for each positive. Default: 1.")] = 1.0,
    alpha: Annotated[float, _option("P", "Two-sided significance level. Default: 0.05.")] = 0.05,
    lang: Lang = "en",
    json: Json = False,
) -> None:
    """Work out how many cases a study needs."""
    from fourfold._cli.running import run_size

    run_size(context.params, context.meta["repeated"])


@app.command(cls=_Command)
def demo(context: typer.Context, lang: Lang = "en", out: Out = None, json: Json = False) -> None:
    """Report on the Wisconsin breast cancer data, which comes with fourfold.

    Without --out, it also writes the page fourfold-demo.html.
    """
    from fourfold._cli.running import run_report

    example = {
        "file": str(Path(__file__).parents[1] / "_data" / "wdbc.csv"),
        "label": "diagnosis",
        "positive": "malignant",
        "scores": ["mean_radius", "worst_concave_points", "mean_texture"],
    }
    run_report(example | context.params, context.meta["repeated"], is_demo=True)
