"""Finding help pages by a word."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from minir.runtime import Builtin
from minir.runtime.packages import package_index

from .help import guides, parse_docstring
from .help_data import data_notes

_CONCEPTS = {
    "regression": "lm glm nls loess lowess abline predict confint step polr rlm lm.ridge",
    "logistic regression": "glm binomial",
    "anova, analysis of variance": "aov anova TukeyHSD oneway.test kruskal.test",
    "average": "mean median weighted.mean colMeans rowMeans",
    "standard deviation": "sd var scale",
    "correlation": "cor cor.test pairs",
    "t test, t-test, student": "t.test pairwise.t.test power.t.test qt pt",
    "chi-squared test, chi-square, chi square": "chisq.test pchisq qchisq",
    "confidence interval": "confint t.test prop.test binom.test boot.ci",
    "normal distribution, gaussian": "dnorm pnorm qnorm rnorm qqnorm shapiro.test",
    "nonparametric, mann-whitney": "wilcox.test kruskal.test friedman.test ks.test",
    "histogram": "hist geom_histogram",
    "scatterplot, scatter plot": "plot pairs xyplot geom_point",
    "missing values": "is.na na.omit complete.cases anyNA",
    "import, read data": "read.csv read.table readRDS load read_excel read_sav read_dta",
    "clustering": "hclust kmeans cutree dist",
    "principal components, pca": "prcomp princomp biplot",
    "frequency, contingency table": "table xtabs prop.table ftable",
}
"""Words that learners search for, with functions whose pages may not use them."""


class Entry(NamedTuple):
    name: str
    package: str
    purpose: str


def _entries(packages: list[str]) -> Iterator[Entry]:
    for package in packages:
        for name, source in package_index().get(package, {}).items():
            if name in data_notes(package):
                yield Entry(name, package, data_notes(package)[name].title)
            elif source.may_be_function and not name.startswith("."):
                value = source.read(None, name)
                if isinstance(value, Builtin) and not name.endswith(".default"):
                    page = parse_docstring(name, package, value.function.__doc__ or "")
                    yield Entry(name, package, page.purpose)
    if "base" in packages:
        titled = {page.purpose: name for name, page in reversed(guides().items())}
        yield from (Entry(name, "base", purpose) for purpose, name in titled.items())


def search(matching: Callable[[list[str]], list[bool]], packages: list[str] | None) -> list[Entry]:
    """The pages whose name, purpose or concept matches, the likeliest first."""
    entries = list(_entries(packages or list(package_index())))
    concepts = zip(_CONCEPTS.values(), matching(list(_CONCEPTS)), strict=True)
    related = [name for names, is_match in concepts if is_match for name in names.split()]
    by_name = matching([entry.name for entry in entries])
    by_purpose = matching([entry.purpose for entry in entries])
    ranked = [
        (related.index(entry.name) if entry.name in related else len(related), not named, entry)
        for entry, named, described in zip(entries, by_name, by_purpose, strict=True)
        if named or described or entry.name in related
    ]
    return [entry for _, _, entry in sorted(ranked)]
