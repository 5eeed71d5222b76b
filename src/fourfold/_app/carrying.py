"""Carrying a job's settings from one table or sheet to another, whose columns and values may differ."""

from dataclasses import replace

from fourfold._app.store import Job
from fourfold._app.table import SIDES, Table


def with_marks_set_aside(job: Job, before: Job, table: Table) -> Job:
    """Remember the marks that an edit dropped only because this table lacks their values."""
    if job.settings.get("label") != before.settings.get("label"):
        return replace(job, set_aside={})
    present = set(map(table.key, table.roles()))
    dropped = {
        value: side
        for side in SIDES
        for value in before.settings.get(side, ())
        if table.key(value) not in present and value not in job.settings.get(side, ())
    }
    return replace(job, set_aside={**job.set_aside, **dropped})


def with_marks_restored(job: Job, table: Table) -> Job:
    """Give their marks back to the values that this table has again."""
    present = set(map(table.key, table.roles()))
    settings, waiting = dict(job.settings), {}
    for value, side in job.set_aside.items():
        if table.key(value) not in present:
            waiting[value] = side
        elif side in settings:
            settings[side] = [*settings[side], value]
    return replace(job, settings=settings, set_aside=waiting)
