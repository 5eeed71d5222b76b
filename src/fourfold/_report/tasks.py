"""The kinds of report. Each lists its topics, which are the outline of every output, and its options."""

from dataclasses import dataclass

from fourfold._report.options import OPTIONS
from fourfold._topics.agreement import Agreement
from fourfold._topics.calibration import Probabilities
from fourfold._topics.call_comparisons import CallComparisons
from fourfold._topics.calls import Calls
from fourfold._topics.class_groups import ClassGroups
from fourfold._topics.classes import AllClasses
from fourfold._topics.clusters import ClusteredRows
from fourfold._topics.combinations import Combinations
from fourfold._topics.comparisons import ScoreComparisons
from fourfold._topics.cutoffs import CutOffs
from fourfold._topics.description import Description
from fourfold._topics.discrimination import Discrimination
from fourfold._topics.each_class import EachClass
from fourfold._topics.further_calls import FurtherCalls
from fourfold._topics.gains import Gains
from fourfold._topics.grey_zone import GreyZone
from fourfold._topics.groups import GroupResults
from fourfold._topics.intervals import Intervals
from fourfold._topics.reclassification import Reclassified
from fourfold._topics.rows import Assumptions, Rows
from fourfold._topics.thresholds import EveryThreshold
from fourfold._topics.topic import Topic
from fourfold._topics.within_clusters import WithinClusters


@dataclass
class Task:
    """A kind of report. An option that it does not list is refused."""

    topics: list[type[Topic]]
    options: set[str]


_ANY = {"metrics", "interval", "level", "resamples", "seed", "require", "lang", "settings"}
_READING = {name for name, declared in OPTIONS.items() if declared.group == "reading"}
_OF_ROWS = (
    _ANY | _READING - {"memory"} | {"label", "counts", "weights", "cluster", "by", "agree", "order"}
)
_TWO_CLASSES = _OF_ROWS | {"positive", "negative", "prevalence", "describe"}

# fmt: off
SCORES = Task(
    [Rows, ClusteredRows, Description, Discrimination, Combinations, ScoreComparisons, WithinClusters,
     EveryThreshold, CutOffs, GreyZone, FurtherCalls, CallComparisons, Probabilities, Reclassified, Gains,
     GroupResults, Agreement, Intervals, Assumptions],
    _TWO_CLASSES | {
        "scores", "lower", "probability", "cases", "controls", "events", "total", "independent",
        "cutoff", "confidence", "choose_on", "choose_sheet", "bands", "grades", "memory",
        "predicted", "combine", "series", "parallel", "versus"})
CALLS = Task(
    [Rows, ClusteredRows, Description, Calls, GroupResults, Agreement, Intervals, Assumptions],
    _TWO_CLASSES | {"predicted"})
SEVERAL_CALLS = Task(
    [Rows, ClusteredRows, Description, FurtherCalls, CallComparisons, Agreement, Intervals, Assumptions],
    _TWO_CLASSES | {"predicted", "series", "parallel", "versus"})
COUNTS = Task(
    [Rows, Calls, Intervals],
    _ANY | {"prevalence"})
CLASSES = Task(
    [Rows, ClusteredRows, AllClasses, EachClass, ClassGroups, Agreement, Intervals, Assumptions],
    _OF_ROWS | {"predicted", "class_scores", "classes"})
AGREEMENT = Task(
    [Rows, ClusteredRows, Agreement, Assumptions],
    _OF_ROWS - {"label", "by", "metrics", "interval"})
# fmt: on

TASKS = (SCORES, CALLS, SEVERAL_CALLS, COUNTS, CLASSES, AGREEMENT)
