"""Each score's results: in each sample as a whole, then in each of its slices at the same cut-off."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import cast

import numpy as np

from fourfold._dataset.dataset import Dataset, RankedScore
from fourfold._dataset.roles import Score
from fourfold._errors import InputError
from fourfold._findings import frozen_bands, further_calls, reading
from fourfold._findings.combinations import Recipe
from fourfold._findings.findings import OTHER_TABLE, Findings, findings_of
from fourfold._findings.request import Request
from fourfold._inputs import labels
from fourfold._inputs.wording import Wording
from fourfold._model import gains, probability, rules
from fourfold._model.combination import Combination
from fourfold._model.curve import Curve, have_same_cases
from fourfold._model.cutoff import Cutoff, choose, fixed_at
from fourfold._model.decision import Decision
from fourfold._model.measures import Measures
from fourfold._model.results import Result
from fourfold._progress import announce
from fourfold._stats.ranking import Ranking
from fourfold._text import Text


def judge(samples: Sequence[Dataset], request: Request) -> list[tuple[Findings, Dataset]]:
    """Judge every score, and any calls beside them, in each sample. Any other table comes last."""
    datasets = list(samples)
    requests = [request] * len(samples)
    names = [dataset.sample.name for dataset in samples]
    in_groups = None
    if request.choose_on is not None:
        other_table, in_groups = reading.read_other(samples[0], request)
        datasets.insert(0, other_table)
        requests.insert(0, reading.for_other_table(request))
        names.insert(0, OTHER_TABLE)
    recipes = _recipes(datasets if in_groups is None else [*datasets, in_groups], request)
    scores = request.roles.scores
    results = [list[list[Result]]() for _ in datasets]
    for done, score in enumerate(scores):
        announce(Text("progress.judging", name=score.name), done / len(scores))
        in_each = _in_each_sample(datasets, request, score, recipes.get(score.name), in_groups)
        for own, found, name in zip(results, in_each, names, strict=True):
            own.append(found if name is None else [replace(x, sample=name) for x in found])
    judged = [
        (_findings(dataset, asked, own, recipes if dataset is datasets[0] else None), dataset)
        for dataset, asked, own in zip(datasets, requests, results, strict=True)
    ]
    if request.choose_on is None:
        return judged
    (other, other_rows), (main, main_rows) = judged
    _check_other_table(main, other, request)
    return [(replace(main, chosen_on=other.account), main_rows), (other, other_rows)]


def _recipes(datasets: Sequence[Dataset], request: Request) -> dict[str, Recipe]:
    """Fit each combination to the first dataset, and give the rows of all their probabilities."""
    recipes = {
        score.name: Recipe(score, datasets[0].in_memory(), request)
        for score in request.roles.scores
        if score.terms
    }
    for recipe, dataset in product(recipes.values(), datasets):
        recipe.add_to(table := dataset.in_memory())
        if table.unlabelled is not None:
            recipe.add_to(table.unlabelled)
    return recipes


def _findings(
    dataset: Dataset,
    request: Request,
    of_each_score: Sequence[Sequence[Result]],
    fitted_here: Mapping[str, Recipe] | None,
) -> Findings:
    """Put one sample's results together. `fitted_here` is None unless it is the reference."""
    calls: tuple[Result, ...] = ()
    if request.call_names:
        wholes = {str(results[0].score): results[0] for results in of_each_score}
        calls = further_calls.judge(dataset.in_memory(), request, wholes, fitted_here)
    results = tuple(x for of_slice in zip(*of_each_score, strict=True) for x in of_slice)
    found = findings_of(dataset, request, results=results, calls=calls)
    return replace(found, sample=(results or calls)[0].sample, is_reference=fitted_here is not None)


def _in_each_sample(
    datasets: Sequence[Dataset],
    request: Request,
    score: Score,
    recipe: Recipe | None,
    in_groups: Dataset | None,
) -> list[list[Result]]:
    """Judge one score. Its cut-off and its bands come from the first dataset.

    If that is another table, which is judged as a whole, `in_groups` may give its groups for the drift.
    """
    ranked = [dataset.ranked(score) for dataset in datasets]
    for dataset, (whole, *_) in zip(datasets, ranked, strict=True):
        wording = dataset.codebook.wordings[score.name]
        if dataset is datasets[0] or dataset.sample.name is None:
            _require_both_classes(dataset, score, whole.ranking)
        if score.is_probability and any(whole.ranking.totals()):
            probability.require_probabilities(whole.ranking, wording, score.name)

    reference, wording = ranked[0][0], datasets[0].codebook.wordings[score.name]
    if score.bands is not None:
        gains.check_edges(reference.ranking, wording, score.bands)
    chosen = _chosen(reference, wording, score, request)
    fitted = elsewhere = None
    if recipe is not None:
        elsewhere = replace(recipe.summary, is_here=False)
        assert chosen.cutoff is not None
        fitted, optimism = recipe.validated(chosen.cutoff, request.roles.scores)
        chosen = replace(chosen, refitted=optimism)

    decisions = [chosen]
    for dataset, (whole, *_) in zip(datasets[1:], ranked[1:], strict=True):
        decisions.append(_applied(chosen, dataset, score, whole, request))
    if len(decisions) > 1:  # The longest of their short forms calls the same cases in all of them.
        written = max((decision.condition for decision in decisions), key=len)
        decisions = [replace(decision, written=written) for decision in decisions]
    found = [
        _results(dataset, score, own, decision, fitted if dataset is datasets[0] else elsewhere)
        for dataset, own, decision in zip(datasets, ranked, decisions, strict=True)
    ]
    counted = datasets if in_groups is None else [in_groups, *datasets[1:]]
    return frozen_bands.added_to(found, counted, score, reference.ranking)


def _chosen(whole: RankedScore, wording: Wording, score: Score, request: Request) -> Decision:
    """Apply a score's rule to the rows that it is chosen on."""
    cutoff = _cutoff(whole.ranking, wording, score, request)
    decision = _decision(cutoff, request.measures)
    if cutoff.criterion is not None:
        asked = rules.parse(score.rule).at_prevalence(request.measures.prevalence)
        decision = replace(decision, chosen_on="here", criterion=asked.criterion)
    if score.second_rule is None:
        return decision
    if score.terms:
        raise InputError("study.grey_here", score=score.name)
    second = _cutoff(whole.ranking, wording, replace(score, rule=score.second_rule), request)
    return replace(decision, second_cutoff=second)


def _applied(
    chosen: Decision, dataset: Dataset, score: Score, whole: RankedScore, request: Request
) -> Decision:
    """Apply a decision that was made on other rows."""
    wording, dtype = dataset.codebook.wordings[score.name], dataset.codebook.dtypes[score.name]

    def carried_over(cutoff: Cutoff) -> Cutoff:
        rank = wording.ranked(cutoff.threshold, dtype)
        if limit := wording.limit_passed_by(rank):
            raise InputError(
                "report.undecided", score=score.name, condition=cutoff.condition, limit=limit
            )
        (exact,) = dataset.exact_at(score, rank, {0: whole})
        return replace(fixed_at(exact, wording, rank, cutoff.rule), confidence=cutoff.confidence)

    assert chosen.cutoff is not None
    return replace(
        _decision(carried_over(chosen.cutoff), request.measures),
        chosen_on="fixed" if chosen.chosen_on == "fixed" else "elsewhere",
        criterion=chosen.criterion,
        second_cutoff=None if chosen.second_cutoff is None else carried_over(chosen.second_cutoff),
    )


def _results(
    dataset: Dataset,
    score: Score,
    ranked: Sequence[RankedScore],
    decision: Decision,
    combination: Combination | None,
) -> list[Result]:
    """Return the whole sample's result, and then each slice's at the same cut-off."""
    wording, cutoff = dataset.codebook.wordings[score.name], decision.cutoff
    assert cutoff is not None
    decisions = [decision]
    chosen_on = "overall" if decision.chosen_on == "here" else decision.chosen_on
    exact_slices = dataset.exact_at(score, cutoff.rank, dict(enumerate(ranked[1:], 1)))
    for exact in exact_slices:
        applied = _decision(fixed_at(exact, wording, cutoff.rank, cutoff.rule), decision.measures)
        decisions.append(replace(applied, chosen_on=chosen_on, whole=decision))

    results = []
    for part, own, decided in zip(dataset.slices, ranked, decisions, strict=True):
        dropped = dataset.dropped(score.name, part)
        results.append(
            Result(
                score=score.name,
                group=part.group,
                decision=decided,
                n_dropped=dropped,
                ranked=Curve(own.ranking, wording, dropped, own.coarse),
                is_probability=score.is_probability,
                combination=combination,
                part=dataset.codebook.roles.kind_of(part.group),
                is_pending=dataset.is_pending(part),
            )
        )
    return frozen_bands.with_share_flagged(results, dataset, score)


def _decision(cutoff: Cutoff, measures: Measures) -> Decision:
    return Decision(confusion=cutoff.confusion, cutoff=cutoff, measures=measures)


def _require_both_classes(dataset: Dataset, score: Score, ranking: Ranking) -> None:
    codebook, roles = dataset.codebook, dataset.codebook.roles
    positives, negatives = ranking.totals("cases")
    side = Text(
        "words.negative" if positives else "words.positive"
    )  # The class that may be lacking.
    if dataset.sample.name is not None and not (positives and negatives):
        raise InputError(
            "samples.lacks_class", name=dataset.sample.name, side=side, score=score.name
        )
    if not positives and not negatives:
        name = codebook.origin.described()
        raise InputError("tables.nothing_scored", name=name, columns=[score.name])
    if not (positives and negatives) and dataset.losses.count("no_weight"):
        raise InputError("inputs.weightless", name=roles.weights, side=side)
    labels.require_both(roles.label or str(roles.total), codebook.labels.two, positives, negatives)


def _cutoff(ranking: Ranking, wording: Wording, score: Score, request: Request) -> Cutoff:
    """Apply a score's rule. Among several scores, an error names this one."""
    if score.rule == "youden" and (yes := _value_for_yes(ranking, wording)) is not None:
        return fixed_at(ranking, wording, yes.item(), wording.text(yes))
    try:
        rule = rules.parse(score.rule, wording).at_prevalence(request.measures.prevalence)
        return choose(ranking, wording, rule, request.confidence)
    except InputError as error:
        if len(request.roles.scores) == 1:
            raise
        raise InputError("report.for_score", score=score.name, problem=error.text) from None


def _value_for_yes(ranking: Ranking, wording: Wording) -> np.generic | None:
    """Return the value that means yes, if a score has only two. It is then a call, with nothing to choose."""
    if len(wording.levels) == 2:
        return np.int32(2 if ranking.higher else 1)
    lowest, highest = ranking.extremes()
    for scores in (ranking.pos.scores, ranking.neg.scores):
        if scores.searchsorted(lowest, "right") != scores.searchsorted(highest):
            return None
    return cast(np.generic, highest if ranking.higher else lowest)


def _check_other_table(main: Findings, other: Findings, request: Request) -> None:
    """Refuse another table on which nothing was chosen, or that is this one in another form."""
    pairs = [
        (own, chosen)
        for own, chosen in zip(main.overall, other.overall, strict=True)
        if chosen.decision.expected is not None
    ]
    if not pairs:
        request.refuse(["choose_on"], Text("options.why_fixed"))
    if all(a.curve and b.curve and have_same_cases(a.curve, b.curve) for a, b in pairs):
        raise InputError("report.same_table")
