"""Each score's results: in the whole table, then in each group at the whole table's cut-off."""

from dataclasses import replace
from typing import cast

import numpy as np

from fourfold._dataset.account import account_of
from fourfold._dataset.dataset import Dataset, RankedScore
from fourfold._dataset.roles import Score
from fourfold._errors import InputError
from fourfold._findings import further_calls, reading
from fourfold._findings.combinations import Recipe
from fourfold._findings.findings import Findings
from fourfold._findings.request import Request
from fourfold._inputs import labels
from fourfold._inputs.wording import Wording
from fourfold._model import gains, probability, rules
from fourfold._model.curve import Curve
from fourfold._model.cutoff import Cutoff, choose, fixed_at
from fourfold._model.decision import Decision
from fourfold._model.results import Result
from fourfold._progress import announce
from fourfold._stats.ranking import Ranking
from fourfold._text import Text


def judge(dataset: Dataset, request: Request) -> Findings:
    """Judge every score of a table, and any calls beside them."""
    scores, found = request.roles.scores, []
    other = None if request.choose_on is None else reading.read_other(dataset, request)
    recipes = {
        x.name: Recipe(x, (other or dataset).in_memory(), request) for x in scores if x.terms
    }
    for recipe in recipes.values():
        for table in filter(None, (dataset, other)):
            recipe.add_to(table.in_memory())
    cutoffs = {} if other is None else _elsewhere(dataset, other, request)
    for done, score in enumerate(scores):
        announce(Text("progress.judging", name=score.name), done / len(scores))
        found.append(
            _results_of(dataset, request, score, cutoffs.get(score.name), recipes.get(score.name))
        )
    calls: tuple[Result, ...] = ()
    if request.call_names:
        wholes = {score.name: results[0] for score, results in zip(scores, found, strict=True)}
        calls = further_calls.judge(
            dataset.in_memory(), request, wholes, recipes if other is None else {}
        )
    return Findings(
        request=request,
        account=account_of(dataset),
        classes=dataset.codebook.labels.two,
        results=tuple(result for of_slice in zip(*found, strict=True) for result in of_slice),
        calls=calls,
        chosen_on=None if other is None else account_of(other),
    )


def _results_of(
    dataset: Dataset,
    request: Request,
    score: Score,
    elsewhere: Cutoff | None,
    recipe: Recipe | None,
) -> list[Result]:
    """Judge one score. `elsewhere` is its cut-off, if that was chosen on another table."""
    wording = dataset.codebook.wordings[score.name]
    whole, *groups = ranked = dataset.ranked(score)
    _require_both_classes(dataset, score, whole.ranking)
    if score.is_probability:
        probability.require_probabilities(whole.ranking, wording, score.name)
    if score.bands is not None:
        gains.check_edges(whole.ranking, wording, score.bands)

    if elsewhere is None:
        chosen = cutoff = _cutoff(whole.ranking, wording, score, request)
    else:
        chosen = elsewhere
        rank = wording.ranked(chosen.threshold, dataset.codebook.dtypes[score.name])
        (exact,) = dataset.exact_at(score, rank, {0: whole})
        cutoff = replace(fixed_at(exact, wording, rank, chosen.rule), confidence=chosen.confidence)
    decision = _decision(cutoff, whole, request)
    if chosen.criterion is not None:
        decision = replace(
            decision,
            chosen_on="here" if elsewhere is None else "elsewhere",
            criterion=rules.parse(score.rule).criterion,
        )

    combination = None if recipe is None else replace(recipe.summary, is_here=False)
    if recipe is not None and elsewhere is None:
        combination, optimism = recipe.validated(cutoff, request.roles.scores)
        decision = replace(decision, refitted=optimism)

    second = None
    if score.second_rule is not None:
        if elsewhere is not None or recipe is not None:
            raise InputError("study.grey_here", score=score.name)
        second = _cutoff(whole.ranking, wording, replace(score, rule=score.second_rule), request)
    decision = replace(decision, second_cutoff=second)

    decisions = [decision]
    chosen_on = "overall" if decision.chosen_on == "here" else decision.chosen_on
    exact_groups = dataset.exact_at(score, cutoff.rank, dict(enumerate(groups, 1)))
    for group, exact in zip(groups, exact_groups, strict=True):
        applied = _decision(fixed_at(exact, wording, cutoff.rank, cutoff.rule), group, request)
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
            )
        )
    return results


def _decision(cutoff: Cutoff, ranked: RankedScore, request: Request) -> Decision:
    is_coarse = ranked.coarse is not None
    if is_coarse:  # The scores next to the threshold were not kept, so no range can be vouched for.
        cutoff = replace(cutoff, between=(cutoff.threshold, cutoff.threshold))
    return Decision(
        confusion=cutoff.confusion, cutoff=cutoff, measures=request.measures, is_coarse=is_coarse
    )


def _require_both_classes(dataset: Dataset, score: Score, ranking: Ranking) -> None:
    codebook, roles = dataset.codebook, dataset.codebook.roles
    positives, negatives = ranking.totals("cases")
    if not positives and not negatives:
        name = codebook.origin.described()
        raise InputError("tables.nothing_scored", name=name, columns=[score.name])
    if not (positives and negatives) and dataset.losses.count("no_weight"):
        side = Text("words.negative" if positives else "words.positive")
        raise InputError("inputs.weightless", name=roles.weights, side=side)
    labels.require_both(roles.label or str(roles.total), codebook.labels.two, positives, negatives)


def _cutoff(ranking: Ranking, wording: Wording, score: Score, request: Request) -> Cutoff:
    """Apply a score's rule. Among several scores, an error names this one."""
    if score.rule == "youden" and (yes := _value_for_yes(ranking, wording)) is not None:
        return fixed_at(ranking, wording, yes.item(), wording.text(yes))
    try:
        return choose(ranking, wording, rules.parse(score.rule, wording), request.confidence)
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


def _elsewhere(dataset: Dataset, other: Dataset, request: Request) -> dict[str, Cutoff]:
    """Choose the cut-offs on another table, which must not be this one in another form."""
    cutoffs, alike = {}, []
    is_as_long = account_of(dataset).usable == account_of(other).usable
    for score in request.roles.scores:
        ranking = other.ranked(score)[0].ranking
        _require_both_classes(other, score, ranking)
        cutoffs[score.name] = _cutoff(ranking, other.codebook.wordings[score.name], score, request)
        if cutoffs[score.name].criterion is not None or score.terms:
            alike.append(is_as_long and _same_cases(ranking, dataset.ranked(score)[0].ranking))
    if not alike:
        request.refuse(["choose_on"], Text("options.why_fixed"))
    if all(alike):
        raise InputError("report.same_table")
    return cutoffs


def _same_cases(a: Ranking, b: Ranking) -> bool:
    """Say whether two rankings put the same numbers of cases in the same order."""
    first, second = (ranking.steps(ranking.corners, "cases") for ranking in (a, b))
    return all(map(np.array_equal, first, second)) and np.allclose(
        a.corners.thresholds, b.corners.thresholds, rtol=1e-6, atol=0
    )
