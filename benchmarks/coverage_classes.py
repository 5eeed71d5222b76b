"""How often the default 95% intervals of many classes hold the true value."""

import numpy as np

import fourfold as ff

FIGURES = (
    "accuracy", "balanced_accuracy", "kappa", "quadratic_kappa", "mcc", "macro_ppv", "macro_f1",
    "weighted_f1", "top_2_accuracy", "macro_auc", "weighted_auc", "micro_auc", "ovo_auc",
    "macro_average_precision",
)  # fmt: skip
# Cases, each class's share, how far a class's own score stands out, and whether rows are weighted.
SETTINGS = (
    (60, (1, 1, 1), 1.5, False),
    (90, (1, 1, 1), 3.0, False),
    (300, (14, 4, 1, 1), 2.0, False),
    (500, (1,) * 10, 2.0, False),
    (400, (3, 2, 1), 1.5, True),
    (300, (1,) * 30, 2.5, False),
)
POPULATION = 300_000


def draw(rng, cases, shares, gap, weighted):
    """Return the results of one sample. Weights are larger where a class stands out more."""
    labels = rng.choice(len(shares), cases, p=np.divide(shares, sum(shares)))
    weights = rng.lognormal(0, 0.5, cases) if weighted else None
    own = np.eye(len(shares))[labels] * gap * (1 if weights is None else weights[:, None] ** 0.3)
    scores = rng.standard_normal(own.shape) + own
    return ff.multiclass(labels, scores=scores, classes=range(len(shares)), weights=weights)


def rows(samples=300):
    """Yield each figure, its default method, and its coverage in each setting."""
    rng = np.random.default_rng(0)
    held, methods = np.zeros((len(FIGURES), len(SETTINGS))), {name: set() for name in FIGURES}
    for column, (cases, *setting) in enumerate(SETTINGS):
        population = draw(rng, POPULATION, *setting)
        for _ in range(samples):
            sample = draw(rng, cases, *setting)
            for row, name in enumerate(FIGURES):
                found = sample.interval(name)
                held[row, column] += found.low <= population.value(name) <= found.high
                methods[name].add(found.method)
    for name, coverages in zip(FIGURES, held / samples, strict=True):
        yield name, " or ".join(sorted(methods[name])), coverages.tolist()


if __name__ == "__main__":
    for name, method, coverages in rows():
        print(f"| `{name}` | `{method}` |", *(f"{share:.0%} |" for share in coverages))
