"""The geometry of plots on the display list, and the files that devices write."""

import io
import json
import re
import subprocess
import sys
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from minir import Session
from minir.graphics import Clip, Page, Paths, Stamps, Text

# The plot region of a 7-inch page with R's default margins, in points.
LEFT, BOTTOM, RIGHT, TOP = 59.04, 73.44, 473.76, 444.96
RED = 0xFF0000FF


def pages(code):
    with Session() as session:
        result = session.run(code)
    assert result.error is None
    return [plot._page for plot in result.plots]


def items(code, kind):
    return [item for item in pages(code)[-1].items if isinstance(item, kind)]


def texts(code):
    return [item.text for item in items(code, Text)]


def red_paths(code):
    return [paths for paths in items(code, Paths) if RED in (*paths.stroke, *paths.fill)]


def test_points_span_the_plot_region_but_for_four_percent():
    (stamps,) = items("plot(c(1, 3, NA, 5), c(10, 20, 5, 30))", Stamps)
    margin = (RIGHT - LEFT) * 0.04 / 1.08
    assert stamps.x == pytest.approx([LEFT + margin, (LEFT + RIGHT) / 2, RIGHT - margin])
    assert items("plot(1)", Clip)[0] == pytest.approx((LEFT, BOTTOM, RIGHT, TOP))


def test_log_axis_spaces_powers_evenly():
    (stamps,) = items("plot(10^(0:3), log = 'y')", Stamps)
    assert np.diff(stamps.y, 2) == pytest.approx([0, 0], abs=1e-9)


def test_asp_makes_units_equal():
    (stamps,) = items("plot(c(0, 10), c(0, 2), asp = 1)", Stamps)
    assert np.diff(stamps.x) / np.diff(stamps.y) == pytest.approx([5])


def test_symbols_and_colours_are_recycled():
    (stamps,) = items("plot(1:6, pch = c(19, 15), col = c('red', 'blue', 'red'))", Stamps)
    looks = [(stamps.figures[at][0].curved, stamps.figures[at][0].fill[0]) for at in stamps.which]
    assert [curved for curved, _ in looks] == [True, False] * 3
    assert [fill == RED for _, fill in looks] == [True, False, True] * 2


def test_missing_values_break_a_line():
    (line,) = red_paths("plot(c(1, 2, NA, 3, Inf, 4, 5, 6), type = 'l', col = 'red')")
    assert line.counts.tolist() == [2, 3]


def test_abline_crosses_the_whole_plot():
    (line,) = red_paths("plot(0:1, 0:1); abline(0, 1, col = 'red', lty = 2)")
    assert (*line.x, *line.y) == pytest.approx((LEFT, RIGHT, BOTTOM, TOP))
    assert line.pen.dashes == (2.25, 3.75)


def test_histogram_bars_are_as_tall_as_their_counts():
    (bars,) = red_paths("hist(c(1, 2, 2, 3, 3, 3), breaks = 0:3, col = 'red')")
    heights = np.ptp(bars.y.reshape(-1, 4), axis=1)
    assert heights / heights[0] == pytest.approx([1, 2, 3])


def test_stacked_bars_touch():
    (bars,) = red_paths("barplot(cbind(c(1, 3)), col = 'red')")
    lower, upper = bars.y.reshape(2, 4)
    assert (lower.max(), upper.max()) == pytest.approx((upper.min(), TOP))


def test_crowded_axis_labels_are_dropped():
    shown = texts("plot.new(); axis(1, at = 0:50 / 50, labels = 100:150)")
    assert shown == [str(label) for label in range(100, 151, 4)]


def test_titles_come_from_the_code():
    (ylab,) = [text for text in items("plot(log(dist) ~ speed, cars)", Text) if "(" in text.text]
    assert (ylab.text, ylab.angle) == ("log(dist)", 90)
    assert (ylab.x, ylab.y) == pytest.approx((12.96, (BOTTOM + TOP) / 2))


def test_figures_fill_a_page_before_the_next_starts():
    drawn = pages("par(mfrow = c(2, 2)); for (i in 1:5) plot(i)")
    places = [
        [(s.x[0] > 252, s.y[0] > 252) for s in p.items if isinstance(s, Stamps)] for p in drawn
    ]
    assert places == [[(False, True), (True, True), (False, False), (True, False)], [(False, True)]]


def test_plotmath_lowers_and_shrinks_a_subscript():
    beta, one = items("plot.new(); text(0.5, 0.5, expression(beta[1]))", Text)
    assert (beta.text, one.text) == ("β", "1")
    assert one.y < beta.y and one.x > beta.x and one.font.size < beta.font.size


def test_model_diagnostics_label_the_extreme_cases():
    drawn = pages("plot(lm(mpg ~ wt, mtcars))")
    labels = [[item.text for item in page.items if isinstance(item, Text)] for page in drawn]
    assert len(drawn) == 4
    assert {"Fiat 128", "Toyota Corolla", "Chrysler Imperial"} <= set(labels[0])
    assert "Cook's distance" in labels[3]


def test_date_axis_shows_months():
    assert {"Apr", "Jul"} <= set(texts("plot(as.Date('2020-01-01') + 0:300, 0:300)"))


def test_lattice_stacks_bars_end_to_end():
    code = "lattice::barchart(matrix(c(1, 3), 1), col = 'red')"
    (bars,) = red_paths(code)
    (start, middle), (same, end) = bars.x.reshape(2, 4)[:, :2]
    assert middle == pytest.approx(same)
    assert end - middle == pytest.approx(3 * (middle - start))


def test_lattice_shingles_share_their_overlap():
    code = "x <- 1:9; lattice::xyplot(x ~ x | lattice::shingle(x, cbind(c(1, 4), c(6, 9))))"
    assert [len(stamps.x) for stamps in items(code, Stamps)] == [6, 6]


def test_lattice_gives_each_level_a_panel():
    code = "lattice::xyplot(mpg ~ wt | factor(cyl), mtcars, layout = c(3, 1))"
    panels = items(code, Stamps)
    assert [len(stamps.x) for stamps in panels] == [11, 7, 14]
    assert panels[0].x.max() < panels[1].x.min() and panels[1].x.max() < panels[2].x.min()


@pytest.mark.parametrize(
    "code",
    [
        "pairs(iris[1:3], panel = panel.smooth)",
        "pie(1:3, density = 10)",
        "matplot(VADeaths, type = 'b')",
        "mosaicplot(Titanic, shade = TRUE)",
        "image(volcano); contour(volcano, add = TRUE)",
        "filled.contour(volcano)",
        "persp(volcano[1:9, 1:9], shade = 0.5, ticktype = 'detailed')",
        "coplot(mpg ~ wt | factor(cyl) * hp, mtcars, number = 2)",
        "stars(mtcars[1:4, ], key.loc = c(0, 0))",
        "sunflowerplot(iris[3:4]); symbols(3, 1, circles = 1, add = TRUE)",
        "with(ToothGrowth, interaction.plot(dose, supp, len))",
        "lattice::bwplot(feed ~ weight, chickwts)",
        "lattice::densityplot(~ weight, chickwts, groups = feed)",
        "lattice::dotplot(VADeaths)",
        "lattice::splom(iris[1:3], groups = iris$Species)",
        "lattice::levelplot(VADeaths, contour = TRUE)",
        "lattice::qqmath(~ weight | feed, chickwts)",
        "car::scatterplotMatrix(~ mpg + wt | am, mtcars)",
        "plot(MASS::lda(Species ~ ., iris))",
    ],
)
def test_a_page_survives_json(code):
    (page,) = pages(code)
    copy = Page.from_data(json.loads(json.dumps(page.to_data(), allow_nan=False)))
    assert len(ElementTree.fromstring(page.to_svg())) > 2
    assert (copy.to_svg(), copy.to_pdf()) == (page.to_svg(), page.to_pdf())
    assert not any("Error" in item.text for item in page.items if isinstance(item, Text))


def test_svg_text_stays_text():
    title = "</text><b>é & α 100%"
    root = ElementTree.fromstring(pages(f"plot(1, main = '{title}')")[0].to_svg())
    assert title in [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]


def test_pdf_is_well_formed_and_encodes_every_letter():
    file = pages("plot.new(); title('é(α)ж')")[0].to_pdf()
    for number, offset in enumerate(re.findall(rb"(\d{10}) 00000 n", file), 1):
        assert file[int(offset) :].startswith(b"%d 0 obj" % number)
    streams = re.findall(rb">>stream\n(.*?)\nendstream", file, re.S)
    content = b"".join(map(zlib.decompress, streams))
    assert b"[<e928>]" in content and b"[<61>]" in content and b"<01><0436>" in content


def test_png_has_its_size_colours_and_holes(tmp_path):
    with Session(folder=tmp_path) as session:
        session.run(
            "png('a.png', 200, 100); par(mar = rep(0, 4)); plot.new();"
            "polypath(c(0, 1, 1, 0, NA, .4, .6, .6, .4), c(0, 0, 1, 1, NA, .4, .4, .6, .6),"
            "  col = 'red', rule = 'evenodd'); dev.off()"
        )
    image = Image.open(io.BytesIO((tmp_path / "a.png").read_bytes()))
    assert image.size == (200, 100)
    assert (image.getpixel((30, 50)), image.getpixel((100, 50))) == ((255, 0, 0), (255, 255, 255))


def run_script(code, folder):
    check = (
        "import sys; from minir.cli import main\n"
        "try: main()\n"
        "finally: print([m for m in ('matplotlib', 'PIL') if m in sys.modules])"
    )
    command = [sys.executable, "-c", check, "-e", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_failed_script_finishes_its_pdf_without_a_drawing_library(tmp_path):
    result = run_script("plot(1); hist(1:9); stop('no')", tmp_path)
    assert result.stdout == "[]\n"
    assert b"/Count 2" in (tmp_path / "Rplots.pdf").read_bytes()
