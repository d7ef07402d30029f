"""The calls that the awkward grid makes. Their variables are defined in awkward_grid.R."""

import re

from minir.runtime.packages import DEFAULT_PACKAGES, package_index

AWKWARD = [
    "NULL",
    "numeric(0)",
    "NA",
    "NaN",
    "Inf",
    "-1",
    "0",
    "c(1, NA, 3)",
    'factor(c("u", "v", "u"))',
    'list(1, "a")',
    "matrix(1:4, 2)",
    "c(a = 1, b = 2)",
    '"a"',
    'c("a", "b")',
    "data.frame(p = 1:2, q = c(2.5, 4))",
    "function(v) v",
]

# These touch files, processes, the network, the session's settings or standard input.
_UNSAFE_FILES = re.compile(
    r"base/(binary_io|connection|debugging|file_|library|lines|namespaces|options|package_|paths"
    r"|saving|scan|search_path|seeding|sinks|sourcing|system|timing|r_version"
    r"|language/(control|environments|frames|locks|restarts|s3))"
    r"|utils/(archives|capturing|citation|data_sets|file_test|finding|help|installing|interaction"
    r"|package_facts|progress_bar|read_table|write_table)"
    r"|grDevices/devices|graphics/screens|methods/"
)
_UNSAFE_NAMES = re.compile(
    r"cat|dput|dget|dump|parse|read\..*|write\..*|count\.fields|Sys\..*|OlsonNames|date|par|layout"
    r"|layout\.show|palette|locator|identify|globalCallingHandlers|warnings|geterrmessage|try"
    r"|delayedAssign|Recall|eval\.parent|ls\.str|lsf\.str|\..*"
)

GUESSES = ["x", "x, y", "3", "3, 2", "0.4, 3", "0.4, 3, 2", "4, 6, 0.3", "s", "s, s", "m", "g", "d"]
GUESSES += ["fit", "x, g", "y ~ x, d", "day", "m, m", "d, d", "x, y, x, y", "x, mean"]
"""Arguments to try on a function; the first that GNU R answers is its ordinary call."""

_ORDINARY = {
    "x, 2": "rep rep_len rep.int head tail round signif diff cut append [ [[ tabulate lag embed",
    "1, 5, 2": "seq seq.int",
    "x, 3, 2": "matrix",
    "x, c(3, 2)": "array dim<-",
    "x, 0.3": "quantile",
    "x, y": "c cbind rbind data.frame table paste paste0 plot lines points t.test wilcox.test"
    " pmin pmax sum max min order var setNames names<- weighted.mean",
    "x > 3, x, y": "ifelse",
    "x, 2, 0": "replace [<- [[<-",
    "x, g, mean": "tapply by",
    "x, list(g), mean": "aggregate",
    "m, 1, sum": "apply",
    "m, 1, 1:3": "sweep",
    "x, sqrt": "lapply sapply",
    "x, sqrt, 0": "vapply",
    "max, x, y": "mapply Map",
    "max, x": "Reduce",
    "is.numeric, x": "Filter Find Position",
    '"max", list(1, 2)': "do.call",
    '"o", s': "grep grepl regexpr gregexpr regexec",
    '"o", "0", s': "sub gsub chartr",
    "s, 2, 4": "substr substring",
    's, " "': "strsplit",
    "s": "nchar toupper tolower trimws strwrap abbreviate make.names sQuote dQuote",
    '"%5.1f", x': "sprintf gettextf",
    '"2020-03-15", "%Y-%m-%d"': "as.Date strptime",
    "day, day": "difftime",
    "d, d": "merge",
    "d, x > 3": "subset",
    "y ~ x, d": "lm glm model.frame model.matrix loess",
    "y ~ g, d": "aov oneway.test",
    "fit": "coef residuals fitted predict anova confint vcov AIC BIC logLik deviance nobs",
    "m": "solve t det eigen svd chol qr diag rownames colnames prcomp dist chisq.test addmargins"
    " prop.table proportions image",
    "g": "levels droplevels nlevels",
    'g, "b"': "relevel",
    "3, 10, 0.5": "binom.test prop.test dbinom pbinom rbinom",
    "0.4, 10, 0.5": "qbinom",
    "3, 1, 2": "rnorm runif dnorm pnorm dunif punif",
    "0.4, 1, 2": "qnorm qunif",
    "x, 3": "sample combn",
    "x, g": "split ave rowsum pairwise.t.test pairwise.wilcox.test"
    " kruskal.test bartlett.test reorder",
    "g, g": "interaction",
    "d, x": "with",
    "20, 1": "power.t.test",
    "s, regexpr('o', s)": "regmatches",
    "0.1, 0.2, 0.5, 0.6": "segments arrows rect",
    "0.2, 0.4, 0.6": "rgb hsv",
    "c(0.2, 0.7)": "gray grey",
    "x, y, s": "text",
    '"top", legend = s': "legend",
}
ORDINARY = {name: args for args, names in _ORDINARY.items() for name in names.split()}
"""Ordinary calls that a guess would miss."""


def functions() -> dict[str, str]:
    """The package of each function that is safe to call."""
    index = package_index()
    return {
        name: package
        for package in DEFAULT_PACKAGES
        for name, source in sorted(index[package].items())
        if source.may_be_function
        and not _UNSAFE_FILES.match(source.path)
        and not _UNSAFE_NAMES.fullmatch(name)
    }


def call_text(name: str, package: str, args: str) -> str:
    head = name if re.fullmatch(r"[\w.]+", name) else f"`{name}`"
    # What adds to a plot needs one.
    lead = "{ plot.new(); " if package == "graphics" or name == "qqline" else ""
    return f"{lead}{head}({args}){' }' if lead else ''}"


def awkward_arguments(ordinary: str, takes_two: bool) -> list[str]:
    """An ordinary call with each awkward value in its first, second and any third place."""
    args = re.split(r", (?![^(]*\))", ordinary)
    places = range(min(max(len(args), 1 + takes_two), 3))
    return [", ".join([*args[:at], value, *args[at + 1 :]]) for at in places for value in AWKWARD]
