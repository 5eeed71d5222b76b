"""The classification metrics of scikit-learn, by the same names, signatures and conventions.

Here alone the greater label is positive, and an undefined ratio follows `zero_division`.

>>> from fourfold import metrics
>>> metrics.roc_auc_score([0, 0, 1, 1], [0.1, 0.6, 0.5, 0.9])
0.75
"""

from fourfold.metrics._agreement import (
    accuracy_score,
    balanced_accuracy_score,
    cohen_kappa_score,
    confusion_matrix,
    matthews_corrcoef,
)
from fourfold.metrics._areas import average_precision_score, roc_auc_score
from fourfold.metrics._arguments import UndefinedMetricWarning
from fourfold.metrics._curves import auc, det_curve, precision_recall_curve, roc_curve
from fourfold.metrics._precision import (
    f1_score,
    fbeta_score,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from fourfold.metrics._summary import classification_report

__all__ = [
    "UndefinedMetricWarning",
    "accuracy_score",
    "auc",
    "average_precision_score",
    "balanced_accuracy_score",
    "classification_report",
    "cohen_kappa_score",
    "confusion_matrix",
    "det_curve",
    "f1_score",
    "fbeta_score",
    "matthews_corrcoef",
    "precision_recall_curve",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
]
