"""The real prompt, driven through a pseudo-terminal, and its plot page in a real browser."""

import base64
import io
import os
import re
import shutil
import sys
import time
import urllib.error
import urllib.request

import numpy as np
import pexpect
import pyte
import pytest
from PIL import Image
from playwright import sync_api as playwright

from minir.repl.images import sixel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


UP, RIGHT, END, CTRL_C, CTRL_D, CTRL_R = "\x1b[A", "\x1b[C", "\x1b[F", "\x03", "\x04", "\x12"
BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)


class Terminal:
    """minir in a terminal emulator."""

    def __init__(self, folder, abilities="62", **variables):
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        variables = {"TERM": "xterm", "HOME": str(folder), "TMPDIR": str(folder)} | variables
        self.child = pexpect.spawn(
            sys.executable,
            ["-c", "from minir.cli import main; main()"],
            cwd=folder,
            env=kept | variables,
            dimensions=(40, 100),
            encoding="utf-8",
        )
        self.child.delaybeforesend = self.child.delayafterclose = None
        self.child.ptyproc.delayafterclose = 0
        self.screen = pyte.Screen(100, 40)
        self.screen.write_process_input = self.child.send
        self.screen.report_device_attributes = lambda *_: self.child.send(f"\x1b[?{abilities}c")
        self.stream = pyte.Stream(self.screen)
        self.raw = ""
        self.see(r"^>$")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def see(self, pattern, raw=False):
        deadline = time.monotonic() + 15
        while not (found := re.search(pattern, self.raw if raw else self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{self.text}"
            try:
                chunk = self.child.read_nonblocking(1 << 20, 0.2)
            except pexpect.TIMEOUT:
                continue
            self.raw += chunk
            self.stream.feed(chunk)
        return found

    def type(self, keys, pattern=None):
        self.child.send(keys)
        return pattern and self.see(pattern)

    def run(self, code, pattern):
        """Enter code on a clean screen, and wait for the next prompt."""
        self.type("\x0c", r"\A>$")
        self.type(code + "\r", pattern)
        self.see(r"^>\Z")
        return self.text

    def exit_status(self):
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def start(tmp_path):
    terminals = []

    def start(**settings):
        terminals.append(Terminal(tmp_path, **settings))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.child.close(force=True)


@pytest.fixture(scope="module")
def terminal(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("home"))
    yield terminal
    terminal.child.close(force=True)


def test_unfinished_code_gets_the_plus_prompt(terminal):
    terminal.type("\x0ctwice <- function(x) {\r", r"The \{ at line 1, column 22 is still open")
    terminal.type("2 *\r", r"^\+   2 \*$")
    terminal.type("x\r}\r", r"^\+ \}\n>\Z")
    terminal.run("twice(4)", r"^\[1\] 8$")


def test_an_earlier_line_of_a_command_can_be_edited(terminal):
    terminal.type("\x0csum(1,\r", r"^\+$")
    terminal.type("2)" + UP + END + " 10,\r", r"^\[1\] 13\n>\Z")


def test_keys_and_completion(terminal):
    terminal.run("pupils\x1b-women", r"^> pupils <- women$")
    terminal.type("mean(pup\t", r"mean\(pupils")
    terminal.type("$he\t", r"pupils\$height")
    terminal.see(r"^mean\(x, trim = 0, na.rm = FALSE")
    terminal.type(")\r", r"^\[1\] 65\n>\Z")


def test_colours_and_matching_brackets(terminal):
    terminal.type('\x0cc("a")', r'\A> c\("a"\)')
    terminal.see(r"\x1b\[0;[\d;]*4m\(", raw=True)
    line = terminal.screen.buffer[0]
    assert (line[2].fg, line[5].fg) == ("blue", "green")
    assert line[3].underscore
    terminal.type(CTRL_C, r"^>\Z")


def test_a_pasted_script_runs_on_after_an_error(terminal):
    script = "a <- 1\n\nfor (i in 1:2) {\n\ta <- a * 10\n}\nmaen(a); a <- 0\na + 1\n"
    text = terminal.run(f"\x1b[200~{script}\x1b[201~", r"^\[1\] 101$")
    assert "> for (i in 1:2) {\n+ " in text
    assert "Did you mean `mean`?" in text


@pytest.mark.parametrize(
    "work",
    [
        "i <- 0; repeat i <- i + 1",
        "Sys.sleep(60)",
        "repeat try(lm(mpg ~ wt, mtcars))",
        "m <- matrix(1, 3000, 3000); cat('started\\n'); m %*% m %*% m %*% m",
    ],
)
def test_ctrl_c_stops_work_and_keeps_the_workspace(terminal, work):
    announced = work if "started" in work else f"cat('started\\n'); {work}"
    terminal.type(f"\x0ckept <- 7; {announced}\r", r"^started$")
    time.sleep(0.2)
    terminal.type(CTRL_C, r"\^C\n>\Z")
    terminal.run("kept", r"^\[1\] 7$")


def test_an_interrupt_is_a_condition(terminal):
    code = "tryCatch({ cat('started\\n'); Sys.sleep(60) }, interrupt = function(i) 'caught')"
    terminal.type(f"\x0c{code}\r", r"^started$")
    terminal.type(CTRL_C, r'\[1\] "caught"\n>\Z')


def test_runaway_recursion_keeps_the_workspace(terminal):
    code = "kept <- 8; f <- function(n) sapply(n, function(i) do.call(f, list(i))); f(1)"
    terminal.run(code, "evaluation nested too deeply")
    terminal.run("kept", r"^\[1\] 8$")


def test_looking_back(terminal):
    terminal.run("inner <- function() stop('no'); outer <- function() inner(); outer()", "Error in")
    terminal.run("traceback()", r'^3: stop\("no"\)\n2: inner\(\)\n1: outer\(\)$')
    terminal.run("as.integer('a')", "NAs introduced by coercion")
    terminal.run("warnings()", "NAs introduced by coercion")
    terminal.run("6 * 7\r.Last.value + 1", r"^\[1\] 43$")
    terminal.run("history(2)", r"^\.Last.value \+ 1\nhistory\(2\)$")


def test_questions_and_progress(terminal):
    terminal.type("\x0ccat('Your '); name <- readline('name? ')\r", r"^Your name\?$")
    terminal.type("Ada\r", r"^Your name\? Ada\n>\Z")
    terminal.type("paste(name, menu(c('tea', 'coffee')))\r", r"^2: coffee\n\nSelection:$")
    terminal.type("2\r", r'"Ada 2"\n>\Z')
    terminal.run("bar <- txtProgressBar(style = 3); setTxtProgressBar(bar, 1)", r"=\| 100%$")


def test_the_width_follows_the_terminal(terminal):
    terminal.run("getOption('width')", r"^\[1\] 100$")
    terminal.child.setwinsize(40, 60)
    terminal.run("getOption('width')", r"^\[1\] 60$")
    terminal.child.setwinsize(40, 100)


def test_view_scrolls(terminal):
    terminal.type("View(data.frame(n = 1:1e5, word = 'a\\033[2J'))\r", r"rows 1-38 of 100000")
    terminal.type("G", r"^100000 +100000 +a\\033\[2J$")
    terminal.type(RIGHT, r"^100000 +a")
    terminal.type("q")
    terminal.see(r"\x1b\[\?1049l[\s\S]*>", raw=True)
    terminal.run("1", r"^\[1\] 1$")


def test_fix_uses_the_editor(terminal):
    code = "options(editor = 'perl -pi -e s/1/5/'); one <- function() 1; fix(one); one()"
    terminal.run(code, r"^\[1\] 5$")


def test_without_a_screen_plots_are_saved(terminal):
    path = re.search(
        r"Plot saved: (.*\.png)", terminal.run("plot(1:3)", "saved").replace("\n", "")
    )[1]
    before = Image.open(path).tobytes()
    terminal.run("lines(1:3)", "Plot updated")
    assert Image.open(path).tobytes() != before


def test_history_lasts_and_is_searchable(start):
    first = start()
    first.run("c(11,\r22)", r"^\[1\] 11 22$")
    first.type("q(status = 3)\r")
    assert first.exit_status() == 3
    second = start(NO_COLOR="1")
    second.type(UP, r"q\(status = 3\)")
    second.type(CTRL_C, r"^>\Z")
    second.type(CTRL_R + "11", r"22\)")
    second.type("\r\r", r"^\[1\] 11 22$")
    second.run("maen('a')", "Did you mean")
    assert not re.search(r"\x1b\[([\d;]*;)?[39]\d[;m]", second.raw)
    second.type(CTRL_D)
    assert second.exit_status() == 0


def test_a_dumb_terminal_gets_no_escape_codes(start):
    dumb = start(TERM="dumb")
    dumb.type("1 +\n", r"^\+$")
    dumb.type("2; maen(1); 4\n", r"^\[1\] 3\nError.*\nDid you mean `mean`\?\n>\Z")
    dumb.type(CTRL_D)
    assert dumb.exit_status() == 0
    assert "\x1b" not in dumb.raw


@pytest.mark.parametrize(
    ("settings", "pattern"),
    [
        ({"TERM": "xterm-kitty"}, r"\x1b_G[^;]*;([^\x1b]*)\x1b\\"),
        ({"TERM_PROGRAM": "iTerm.app"}, r"\x1b\]1337;File=inline=1[^:]*:([^\a]*)\a"),
    ],
)
def test_plots_appear_inline(start, settings, pattern):
    inline = start(**settings)
    inline.stream.feed = lambda chunk: None
    inline.type("hist(women$height); abline(v = 65)\r")
    inline.see(r"(\x1b\\|\a)\r\n", raw=True)
    png = base64.b64decode("".join(re.findall(pattern, inline.raw)))
    assert len(Image.open(io.BytesIO(png)).getcolors(1 << 20)) > 2


def test_a_terminal_is_asked_about_sixel_and_loses_no_keys(start):
    inline = start(abilities="62;4")
    inline.type("Sys.sleep(0.2); plot(1:3)\r", r"plot\(1:3\)$")
    inline.type("6 * 7\r")
    inline.see(r"\x1bP0;1q[^\x1b]+\x1b\\[\s\S]*\[1\] 42", raw=True)


def test_sixel_holds_the_picture():
    pixels = np.random.default_rng(1).choice([0, 255], (9, 4, 3)).astype(np.uint8).repeat(5, axis=1)
    Image.fromarray(pixels).save(png := io.BytesIO(), "png")
    decoded, palette, top, left = np.full(pixels.shape, -1), {}, 0, 0
    commands = r"#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|([$-])"
    for colour, *rgb, count, bits, move in re.findall(commands, sixel(png.getvalue())[7:-2]):
        if colour:
            pen = palette.setdefault(colour, [round(int(part or 0) * 2.55) for part in rgb])
        elif move:
            top, left = top + 6 * (move == "-"), 0
        else:
            rows = [top + row for row in range(6) if ord(bits) - 63 >> row & 1]
            decoded[rows, left : left + int(count or 1)] = pen
            left += int(count or 1)
    assert (decoded == pixels).all()


def serve_plots(start):
    terminal = start(MINIR_PLOTS="browser")
    text = terminal.run("plot(1:3, main = '<script>alert(1)</script>')", "Plots appear at")
    return terminal, re.search(r"http://127\.0\.0\.1:\d+/[\w-]{24}/", text)[0]


def test_the_plot_page_needs_its_address(start):
    _, url = serve_plots(start)
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    assert b"&lt;script&gt;" in fetch(url + "plot-1.svg").read()
    root = url.rsplit("/", 2)[0]
    renamed = urllib.request.Request(url, headers={"Host": "other.invalid"})
    for request in (root, root + "/plots.json", url[:-2] + "/", url + "../x", renamed):
        with pytest.raises(urllib.error.HTTPError, match="404"):
            fetch(request)


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome")
def test_the_plot_page_follows_the_prompt(start):

    terminal, url = serve_plots(start)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=BROWSER, args=["--no-proxy-server"])
        page = browser.new_page()
        page.goto(url)

        def red_pixels(status):
            playwright.expect(page.get_by_role("status")).to_have_text(status)
            picture = np.asarray(Image.open(io.BytesIO(page.locator("#plot").screenshot())))
            return (picture[..., :3] == (255, 0, 0)).all(axis=-1).sum()

        assert red_pixels("Plot 1 of 1") == 0
        with page.expect_response(re.compile(r"plot-1\.svg")):
            terminal.run("lines(1:3, col = 'red', lwd = 5)", "lines")
        playwright.expect(page.locator("#plot")).to_have_js_property("complete", True)
        assert red_pixels("Plot 1 of 1") > 500
        terminal.run("hist(women$height)", "hist")
        playwright.expect(page.locator("#history img")).to_have_count(2)
        page.get_by_role("button", name="Previous").click()
        playwright.expect(page.locator("#plot")).to_have_attribute("alt", "Plot 1")
        terminal.type(CTRL_D)
        playwright.expect(page.get_by_role("status")).to_have_text("minir has closed")
        browser.close()
