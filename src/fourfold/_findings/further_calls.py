"""Calls beside scores or beside each other: columns of predictions, and calls in series or in parallel."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fourfold._dataset.in_memory import InMemoryDataset
from fourfold._dataset.roles import JointCall
from fourfold._errors import InputError
from fourfold._findings.combinations import Recipe
from fourfold._findings.request import Request
from fourfold._model.decision import Decision
from fourfold._model.results import Result, called
from fourfold._stats import refits
from fourfold._stats.arrays import Array, either
from fourfold._stats.validation import Optimism


def judge(
    table: InMemoryDataset,
    request: Request,
    scores: Mapping[str, Result],
    recipes: Mapping[str, Recipe] | None,
) -> tuple[Result, ...]:
    """Judge each call in each slice.

    `scores` holds the whole sample's results, and `recipes` the models that were fitted to it. That
    is None for a sample that nothing was chosen on.
    """
    wholes = dict(scores)
    optimism: dict[str, Optimism | None] = {}
    for call in request.joint:
        rows = _add_joint_call(call, table, scores)
        optimism[call.name] = _optimism(call, table, rows, request, scores, recipes or {})
    results = []
    for part, every in zip(table.slices, table.rows, strict=True):
        for name in request.call_names:
            own = every.having([name])
            counted = own.table_of(called(own.scores[name].values))
            decision = Decision(
                confusion=counted, measures=request.measures, refitted=optimism.get(name)
            )
            is_needed = recipes is not None or table.sample.name is None
            if is_needed and part.group is None and not any(counted.cells):
                raise InputError(
                    "tables.nothing_scored", name=table.codebook.origin.described(), columns=[name]
                )
            if part.group is not None:
                decision = replace(decision, whole=wholes[name].decision)
            results.append(
                Result(
                    score=name,
                    sample=table.sample.name,
                    group=part.group,
                    decision=decision,
                    n_dropped=table.dropped(name, part),
                    is_pending=table.is_pending(part),
                )
            )
            wholes.setdefault(name, results[-1])
    return tuple(results)


def _add_joint_call(call: JointCall, table: InMemoryDataset, scores: Mapping[str, Result]) -> Array:
    """Give the table's rows a call in series or in parallel, and return the places of those that have it."""
    columns = {name: table.whole.scores[name] for name in call.parts}
    parts = [called(column.values, scores.get(name)) for name, column in columns.items()]
    missing = either(*(column.missing for column in columns.values()))
    joined = np.all(parts, axis=0) if call.needs_all else np.any(parts, axis=0)
    table.add_score(call.name, joined.view(np.uint8), missing)
    return np.arange(joined.size) if missing is None else np.flatnonzero(~missing)


def _optimism(
    call: JointCall, table: InMemoryDataset, rows: Array, request: Request,
    scores: Mapping[str, Result], recipes: Mapping[str, Recipe],
) -> Optimism | None:  # fmt: skip
    """Choose each part's cut-off again in each resample; None if nothing was chosen on these rows."""
    own = table.whole.take(rows)
    procedures = []
    is_chosen = any(
        name in scores and scores[name].decision.expected is not None for name in call.parts
    )
    if not is_chosen or own.actual.all() or not own.actual.any():
        return None
    for name in call.parts:
        values = own.scores[name].values
        result = scores.get(name)
        cutoff = None if result is None else result.decision.cutoff
        if name in recipes and cutoff is not None:
            procedures.append(recipes[name].procedure(cutoff, rows))
        elif result is not None and cutoff is not None and cutoff.criterion is not None:
            sign = 1.0 if result.direction == "higher" else -1.0
            procedures.append(
                refits.Procedure(sign * values.astype(float), cutoff.criterion, threshold=0)
            )
        else:
            calls = called(values, result).astype(float)
            procedures.append(refits.Procedure(calls, criterion=None, threshold=1))
    sample = refits.Sample(own.actual, *own.amounts, np.lexsort([x.values for x in procedures]))
    settings = request.measures.settings
    return refits.of_joint_call(procedures, call.needs_all, sample, settings.refits, settings.seed)
