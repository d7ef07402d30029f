"""What ggplots put on the page."""

import re
import subprocess
import sys

import pytest

from minir import Session
from minir.graphics import Paths, Stamps, Text

POINTS = "ggplot(mtcars, aes(wt, mpg)) + geom_point()"


@pytest.fixture
def session(tmp_path):
    session = Session(folder=tmp_path)
    session.run("library(ggplot2); library(gridExtra); library(ggbiplot)")
    return session


def drawn(session, code):
    result = session.run(code)
    assert result.error is None
    (plot,) = result.plots
    return plot._page.items


def texts(items):
    return {item.text: item for item in items if isinstance(item, Text)}


def point_count(items):
    return sum(len(item.x) for item in items if isinstance(item, Stamps))


def fills(items):
    paths = (item for item in items if isinstance(item, Paths))
    return {f"#{fill >> 8:06X}" for item in paths for fill in item.fill.tolist() if fill & 255}


def test_a_scatter_plot_has_its_points_ticks_and_legend(session):
    items = drawn(session, POINTS + " + aes(colour = factor(cyl))")
    assert point_count(items) == 32 + 3
    assert set(texts(items)) == {*"234568", *map(str, range(10, 40, 5)), "wt", "mpg", "factor(cyl)"}


def test_users_text_stays_text(session):
    title = "$a_{b$ __import__('os') {0}"
    items = drawn(
        session,
        f'd <- data.frame(1:2, 1:2, "$x^$"); names(d) <- c("a b", "exit()", "lambda")\n'
        f"ggplot(d, aes(`a b`, `exit()`, label = lambda)) + geom_text() +"
        f' facet_wrap(~lambda) + ggtitle("{title}")',
    )
    assert {title, "a b", "exit()", "$x^$"} <= texts(items).keys()


def test_flipped_coordinates_exchange_the_axes(session):
    shown = texts(drawn(session, "ggplot(mpg, aes(drv)) + geom_bar() + coord_flip()"))
    assert (shown["drv"].angle, shown["count"].angle) == (90, 0)
    assert shown["4"].y < shown["f"].y < shown["r"].y


def test_a_pie_has_a_round_slice_for_each_category(session):
    items = drawn(session, 'ggplot(mpg, aes("", fill = drv)) + geom_bar() + coord_polar("y")')
    assert {"#F8766D", "#00BA38", "#619CFF"} <= fills(items)
    slices = next(item for item in items if isinstance(item, Paths) and "#F8766D" in fills([item]))
    assert len(slices.counts) == 3
    assert slices.x.max() - slices.x.min() == pytest.approx(slices.y.max() - slices.y.min(), 0.01)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (POINTS + " + facet_grid(am ~ cyl, labeller = label_both)", ["am: 1", "cyl: 8"]),
        (POINTS + " + scale_y_log10(labels = ~ paste0(.x, 'm'))", ["10m", "30m"]),
        (POINTS + " + scale_y_continuous(sec.axis = sec_axis(~ . * 100, 'far'))", ["far", "3000"]),
        (POINTS + " + aes(colour = hp) + labs(caption = 'c', tag = 'A')", ["300", "c", "A"]),
        (POINTS + " + annotate('label', 3, 30, label = 'alpha', parse = TRUE)", ["α"]),
        ("ggplot(economics, aes(date, pop)) + geom_area() + theme_classic()", ["1970", "2010"]),
        ("ggplot(mpg, aes(drv, hwy, fill = drv)) + geom_violin() + geom_boxplot()", ["f", "40"]),
        (
            "ggplot(mpg, aes(drv)) + geom_bar() +"
            " geom_text(aes(label = after_stat(count)), stat = 'count')",
            ["103", "106"],
        ),
        ("ggplot() + geom_function(fun = dnorm) + xlim(-3, 3)", ["0.4", "-2"]),
        ("qplot(mpg, data = mtcars, bins = 5, main = 'Quick')", ["Quick", "mpg"]),
    ],
)
def test_plots_show_their_labels(session, code, expected):
    assert set(expected) <= texts(drawn(session, code)).keys()


def test_arranged_plots_share_a_page(session):
    shown = texts(
        drawn(
            session,
            f"grid.arrange({POINTS}, qplot(speed, dist, data = cars), ncol = 2, top = 'Both')",
        )
    )
    assert shown["wt"].x < shown["Both"].x < shown["speed"].x


def test_a_biplot_has_scores_arrows_and_a_legend_on_top(session):
    items = drawn(
        session,
        "ggbiplot(prcomp(iris[1:4], scale. = TRUE), obs.scale = 1, var.scale = 1, circle = TRUE,"
        " groups = iris$Species, ellipse = TRUE) + theme(legend.position = 'top')",
    )
    shown = texts(items)
    assert point_count(items) == 150 + 3
    assert {"PC1 (73.0% explained var.)", "Petal.Width"} <= shown.keys()
    assert (
        shown["setosa"].y
        == shown["virginica"].y
        == max(text.y for text in shown.values() if text.text != "groups")
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("ggplot(mtcars, aes(wt, mgp)) + geom_point()", "'mgp' not found.*`mpg`"),
        (POINTS + " + facet_wrap(~cly)", "'cly' not found.*`cyl`"),
        (POINTS + " + geom_hex()", "geom_hex.* not supported"),
        (POINTS + " + geom_density(bounds = c(0, 1))", "`bounds`.* not supported"),
        (POINTS + " + scale_x_continuous(brakes = 1)", "`brakes`.*`breaks`"),
        (POINTS + " + geom_text()", "missing aesthetics: label"),
    ],
)
def test_mistakes_are_named_and_draw_nothing(session, code, expected):
    result = session.run(code)
    assert re.search(expected, str(result.error), re.DOTALL)
    assert not result.plots


def test_a_failed_save_leaves_the_old_file(session, tmp_path):
    session.run(f"ggsave('plot.png', {POINTS}, width = 2, height = 2, dpi = 50)")
    saved = (tmp_path / "plot.png").read_bytes()
    assert saved.startswith(b"\x89PNG")
    assert session.run(f"ggsave('plot.png', {POINTS} + aes(colour = nothing))").error
    assert (tmp_path / "plot.png").read_bytes() == saved


def test_the_hosts_matplotlib_is_neither_used_nor_changed(session):
    import matplotlib
    from matplotlib import pyplot

    plain = texts(drawn(session, POINTS))
    with matplotlib.rc_context({"text.usetex": True, "xtick.major.pad": 40, "figure.dpi": 300}):
        before = matplotlib.rcParams.copy(), pyplot.get_fignums()
        assert texts(drawn(session, POINTS)) == plain
        assert (matplotlib.rcParams.copy(), pyplot.get_fignums()) == before


def test_only_drawing_imports_plotnine():
    code = f"library(ggplot2); library(gridExtra); layer_data({POINTS} + theme_bw())"
    script = (
        f"import sys, minir; assert not minir.Session().run({code!r}).error;"
        "assert 'plotnine' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
