"""Long names are wrapped, then cut where they are alike, and never come to look the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold._text.names import fitted
from fourfold._text.tables import width

MODELS = [f"fraud_model_gradient_boosting_v{k}_probability_2026_q4" for k in range(8)]
CANCERS = [
    "Invasive lobular carcinoma of the breast",
    "Invasive ductal carcinoma of the breast",
    "Ductal carcinoma in situ",
    "Normal",
]
PIECES = [
    "model",
    "_",
    " ",
    "v1",
    "v2",
    "2026",
    "probability",
    "乳腺",
    "癌",
    "（",
    "x" * 30,
    "…",
    "#1",
]
sets_of_names = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=12)


@given(sets_of_names, st.integers(6, 40), st.integers(1, 3))
def test_names_fit_and_stay_distinct(names, room, lines):
    shown = fitted(names, room, lines)
    assert len(set(shown)) == len(set(names)) == len(set(zip(names, shown, strict=True)))
    for name, text in zip(names, shown, strict=True):
        assert text.count("\n") < lines
        assert max(map(width, text.split("\n"))) <= room
        if width(name) <= room:
            assert text == name


def test_a_name_is_wrapped_before_it_is_cut():
    assert (
        fitted(MODELS, 30, lines=2)[3] == "fraud_model_gradient_boosting_\nv3_probability_2026_q4"
    )
    assert fitted(["血清甲胎蛋白（化学发光法）"], 14, lines=2) == ["血清甲胎蛋白\n（化学发光法）"]


@pytest.mark.parametrize(
    ("names", "room", "shown"),
    [
        (MODELS[:2], 24, ["fraud_model_gradient…v0…", "fraud_model_gradient…v1…"]),
        (CANCERS, 24, ["Invasive lobular…", "Invasive ductal…", *CANCERS[2:]]),
        (CANCERS[:1], 28, ["Invasive lobular carcinoma…"]),
        (
            ["乳腺浸润性小叶癌伴淋巴结转移", "乳腺浸润性导管癌伴淋巴结转移"],
            18,
            ["乳腺浸润性小叶癌…", "乳腺浸润性导管癌…"],
        ),
        (
            ["gradientBoostedTreesDeep", "gradientBoostedTreesWide"],
            14,
            ["gradient…Deep", "gradient…Wide"],
        ),
        (
            ["a" * 30 + "left" + "z" * 30, "a" * 30 + "right" + "z" * 30],
            8,
            ["…leftzz…", "…rightz…"],
        ),
        (
            ["risk score of the model v2.5 final", "risk score of the model v2.7 final"],
            12,
            ["risk…v2.5…", "risk…v2.7…"],
        ),
    ],
)
def test_what_the_names_share_is_cut_first(names, room, shown):
    assert fitted(names, room) == shown


def test_widths_can_be_measured_in_any_unit():
    assert fitted(["one two three"], 3.5, 2, lambda text: len(text) / 2) == ["one two\nthree"]


def test_names_that_part_three_times_keep_their_last_telling_words():
    kinds = ["boosting_v1", "boosting_v2", "descent_v1"]
    models = [f"fraud_gradient_{kind}_calibrated_2026" for kind in kinds]
    models.append("fraud_logistic_calibrated_2026")
    assert fitted(models, 16)[:2] == ["…boosting_v1…", "…boosting_v2…"]
