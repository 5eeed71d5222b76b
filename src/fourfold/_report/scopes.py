"""Which figures a requirement is about: all of its metric, or those that its brackets name."""

from collections.abc import Iterator, Sequence
from itertools import product

from fourfold._errors import InputError
from fourfold._findings.findings import Findings
from fourfold._inputs.keys import name_key
from fourfold._model.results import group_name
from fourfold._report.terms import Term
from fourfold._topics.figures import WITHOUT_LABELS, Figure
from fourfold._topics.slices import REST


class Scopes:
    """The ways in which one report's figures can be named."""

    def __init__(self, findings: Findings) -> None:
        roles = findings.request.roles
        self.split = roles.split
        #: The samples and groups without labels, where the user has let missing values pass.
        self.passed_over = {
            (result.sample, group_name(result.group))
            for sample in findings.every_sample
            for result in sample.results
            if result.is_pending and roles.missing == "drop"
        }

    def covered(self, term: Term, figures: Sequence[Figure]) -> list[Figure]:
        """Return the figures that a term is about. A difference counts only if it is named."""
        # Some figures are nothing but differences.
        own = [figure for figure in figures if figure.versus is None] or figures
        # Where a metric is given for the whole, its parts count only if they are named.
        has_whole = any(not figure.is_part for figure in own)
        if term.scope is None:
            return [figure for figure in own if not self._needs_naming(figure, has_whole)]
        differences = [x for y in figures if y.versus is not None for x in (y, self._reversed(y))]
        # As it is spelled first, so that a score called a-b is not taken for a - b.
        for key, candidates in product((_as_spelled, name_key), (own, differences)):
            scope = key(term.scope)
            found = [x for x in candidates if scope in map(key, self._names(x, has_whole))]
            if scope and found:
                return found
        scores = dict.fromkeys(filter(None, (x.score if has_whole else x.term for x in own)))
        raise InputError("gate.scope", given=term.text, names=list(scores))

    def is_passed_over(self, figure: Figure) -> bool:
        """Say whether a figure awaits labels that the user does not insist on."""
        place = figure.sample, group_name(figure.group)
        return figure.metric not in WITHOUT_LABELS and place in self.passed_over

    def _needs_naming(self, figure: Figure, has_whole: bool) -> bool:
        """Say whether a term without brackets passes a figure over, its being a difference aside."""
        return bool(next(self._names(figure._replace(versus=None), has_whole)))

    def _names(self, figure: Figure, has_whole: bool) -> Iterator[str]:
        """Yield each way in which brackets can name a figure. The first is empty if it needs no naming."""
        scores = [None, figure.score]
        if figure.versus is not None and figure.other_group is None and figure.other_sample is None:
            scores = [f"{figure.score} - {figure.versus}"]
        terms = [None, figure.term]
        if figure.only_by_name or (has_whole and figure.is_part):
            terms = [figure.term]
        for score, term, sample, group in product(
            scores, terms, self._samples(figure), self._groups(figure)
        ):
            yield ",".join(filter(None, (score, term, sample, group)))
            if sample and group:
                yield ",".join(filter(None, (score, term, group, sample)))

    def _samples(self, figure: Figure) -> list[str | None]:
        own = self._spellings(figure.sample)
        if figure.other_sample is not None:
            others = self._spellings(figure.other_sample)
            return [f"{a} - {b}" for a, b in product(own, others)]
        if figure.sample is None:
            return [None]
        # The other table of `choose_on` is not what is being judged.
        if self.split is None or (figure.group is None and self.is_passed_over(figure)):
            return [*own]
        return [None, *own]

    def _spellings(self, sample: str | None) -> list[str]:
        if not sample:
            return ["overall"]
        return [f"{self.split or 'sample'}={sample}", f"sample={sample}", sample]

    def _groups(self, figure: Figure) -> list[str | None]:
        if figure.other_group is not None:
            return [f"{group_name(figure.group) or REST} - {figure.versus}"]
        if figure.group is None:
            return [None, "overall"]
        names = [group_name(figure.group), *(group_name({k: v}) for k, v in figure.group.items())]
        return [*names] if self.is_passed_over(figure) else [None, *names]

    def _reversed(self, figure: Figure) -> Figure:
        """Return a difference the other way round."""
        value, low, high = (
            None if x is None else -x for x in (figure.value, figure.high, figure.low)
        )
        figure = figure._replace(value=value, low=low, high=high)
        if figure.other_group is not None:
            name = group_name(figure.group)
            return figure._replace(group=figure.other_group, other_group=figure.group, versus=name)
        if figure.other_sample is not None:
            name = self._spellings(figure.sample)[0]
            return figure._replace(
                sample=figure.other_sample, other_sample=figure.sample or "", versus=name
            )
        return figure._replace(score=figure.versus, versus=figure.score)

    def subject(self, figure: Figure) -> str:
        """Say what a figure is of."""
        score, group = figure.score, group_name(figure.group)
        sample = figure.sample and self._spellings(figure.sample)[0]
        if figure.other_group is not None:
            group = f"{group or REST} - {figure.versus}"
        elif figure.other_sample is not None:
            sample = f"{sample or 'overall'} - {figure.versus}"
        elif figure.versus is not None:
            score = f"{score} - {figure.versus}"
        return ", ".join(filter(None, [score, figure.term, sample, group]))


def _as_spelled(scope: str) -> str:
    return scope.strip().replace(", ", ",")
