"""The options that only the command line has."""

from fourfold._report.options import Option

# fmt: off
JSON = {"json": Option("report", "", {
    "en": "Print JSON instead of text.",
    "zh": "输出 JSON 而不是文字。"}, bool)}
OUTPUT = JSON | {"out": Option("report", "PATH", {
    "en": "Also write this file: .html, .xlsx, .docx, .png, .svg, .pdf, .tiff, .json, .csv or .txt. "
          "A figure's name can end in what to draw, as in fig2-pr.png.",
    "zh": "同时保存为文件：.html、.xlsx、.docx、.png、.svg、.pdf、.tiff、.json、.csv 或 .txt。"
          "图片的文件名可用末尾的词指定图形，如 fig2-pr.png。"}, default=())}
ROWS = {"save_rows": Option("report", "PATH", {
    "en": "Write each row's scores, calls and outcome to this .csv, .xlsx or .parquet file.",
    "zh": "将每行的指标值、判定结果及其正误保存为 .csv、.xlsx 或 .parquet 文件。"})}
CELLS = {
    "tp": Option("columns", "N", {"en": "The true positives.", "zh": "真阳性例数。"}, int),
    "fp": Option("columns", "N", {"en": "The false positives.", "zh": "假阳性例数。"}, int),
    "fn": Option("columns", "N", {"en": "The false negatives.", "zh": "假阴性例数。"}, int),
    "tn": Option("columns", "N", {"en": "The true negatives.", "zh": "真阴性例数。"}, int),
}
STUDY = {
    "auc": Option("figures", "A", {
        "en": "The AUC that you expect.",
        "zh": "预期的 AUC。"}, float),
    "versus": Option("figures", "A", {
        "en": "Another test's AUC, to tell the first from in place of 0.5.",
        "zh": "另一项试验的 AUC。给出时估算比较两个 AUC 所需的样本量。"}, float),
    "correlation": Option("figures", "R", {
        "en": "The correlation of the two AUCs on the same subjects. By default 0, as for separate ones.",
        "zh": "同一批对象上两个 AUC 的相关系数。默认为 0，即按独立样本估算。"}, float),
    "sensitivity": Option("figures", "P", {
        "en": "The sensitivity that you expect, to estimate in place of an AUC.",
        "zh": "预期的灵敏度。给出时按估计精度计算样本量。"}, float),
    "specificity": Option("figures", "P", {
        "en": "The specificity that you expect.",
        "zh": "预期的特异度。"}, float),
    "margin": Option("figures", "P", {
        "en": "Half the width of their confidence intervals, such as 0.05.",
        "zh": "容许误差，即置信区间宽度的一半，如 0.05。"}, float),
    "prevalence": Option("figures", "P", {
        "en": "The share of positives among those who will be enrolled.",
        "zh": "入组对象中阳性者的比例。"}, float),
    "power": Option("figures", "P", {
        "en": "The chance of showing that it is above 0.5.",
        "zh": "检验效能，即能证明其大于 0.5 的概率。"}, float, 0.8),
    "ratio": Option("figures", "R", {
        "en": "The negatives for each positive.",
        "zh": "阴性与阳性的例数之比。"}, float, 1.0),
    "alpha": Option("figures", "P", {
        "en": "The two-sided significance level.",
        "zh": "双侧检验水准。"}, float, 0.05),
}
SCREENING = {
    "ignore": Option("columns", "COL", {
        "en": "Leave this column out, such as one of identifiers.",
        "zh": "不筛选该列，如编号列。"}, default=()),
    "missing": Option("reading", ("drop", "refuse"), {
        "en": "By default each column keeps its own complete rows; refuse stops at a missing value.",
        "zh": "默认各列分别使用自己无缺失的行；refuse 表示遇到缺失值即报错停止。"}),
    "top": Option("report", "N", {
        "en": "How many columns to show.",
        "zh": "显示排在最前的多少列。"}, int, 20),
    "out": Option("report", "PATH", {
        "en": "Save every column's figures in this .xlsx, .csv, .parquet or .json file.",
        "zh": "将全部列的结果保存为 .xlsx、.csv、.parquet 或 .json 文件。"}, default=()),
}
APP = {
    "port": Option("report", "N", {
        "en": "The port to listen on. By default, or if it is busy, any free one.",
        "zh": "使用的端口。未给出或已被占用时，自动选用空闲端口。"}, int),
    "no_browser": Option("report", "", {
        "en": "Only print the address.",
        "zh": "只显示网址，不打开浏览器。"}, bool),
    "lang": Option("report", ("en", "zh"), {
        "en": "The language of the app. By default, the browser's.",
        "zh": "界面语言。默认跟随浏览器。"}),
}
# fmt: on
