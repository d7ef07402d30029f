"""Knitting R Markdown and Quarto."""

import re
from pathlib import Path

import pytest

from minir import RError, knit
from minir.teaching.knitting.writing import main

TESTS = Path(__file__).parent


def knitted(folder, text, name="lab.Rmd", to="html", **settings):
    (folder / name).write_bytes(text.encode())
    return knit(folder / name, folder / f"lab.{to}", **settings).read_text(encoding="utf-8")


def test_markdown_is_knitrs(tmp_path):
    """chunks.md was recorded with knitr::knit. Blank lines and the plots' folder may differ."""
    recorded = (TESTS / "data" / "chunks.md").read_text().replace("figure/", "lab_files/")
    ours = knitted(tmp_path, (TESTS / "data" / "chunks.Rmd").read_text(), to="md")
    assert list(filter(None, ours.splitlines())) == list(filter(None, recorded.splitlines()))
    assert (tmp_path / "lab_files" / "line-1.png").read_bytes().startswith(b"\x89PNG")


def test_the_example_is_one_whole_page(tmp_path):
    notes = []
    source = TESTS.parent / "examples" / "knitting" / "lab.Rmd"
    page = knit(source, tmp_path / "lab.html", on_note=notes.append).read_text(encoding="utf-8")
    assert notes == [] and "<script" not in page
    assert all(re.match("#|data:", link) for link in re.findall('(?:src|href)="(.*?)"', page))
    for part in ("<strong>3.9 ft", "<mfrac>", "<caption>The first four", "2.1 Conclusion</a>"):
        assert part in page


def test_quarto_saved_on_windows(tmp_path):
    text = """\ufeff---
title: "On `r params$day`"
params: {day: Monday}
execute: {echo: false}
---
::: {.callout-note}
It costs $5 or $6, and `{r} 2 * 3` is H~2~O.
:::

```{r}
#| fig-cap: "A line"
#| fig-width: 4
plot(1:2); png("own.png"); plot(1); invisible(dev.off())
```
![](own.png){width=50%}

```{python}
print(1)
```
"""
    notes = []
    page = knitted(tmp_path, text.replace("\n", "\r\n"), "lab.qmd", on_note=notes.append)
    for part in ("<title>On Monday", "$5 or $6, and 6 is H<sub>2</sub>O", 'class="callout-note"',
                 "<p>A line</p>", 'src="data:image/png'):  # fmt: skip
        assert part in page
    assert "dev.off" not in page and len(notes) == 1 and "python chunk was not run" in notes[0]


def test_lettered_exercises_hold_their_chunks(tmp_path):
    text = "a. One\n(b) Two, see\np. 4\n$$x\n- 1$$\n\n"
    text += "    ```{r, comment=NA}\n    cat('c. x')\n    ```\n"
    page = knitted(tmp_path, text)
    assert re.findall("list-style-type:'(.*?) '", page) == ["a.", "(b)"]
    assert "<pre><code>c. x" in page and "see\np. 4" in page


def test_output_stays_text(tmp_path):
    chunk = "cat('```\\n<i>'); knitr::kable(data.frame(a = '<i>'), 'simple'); plot(1, main = '<i>')"
    header = "{r, comment=NA, fig.cap='\"><i>'}"
    assert "<i>" not in knitted(tmp_path, f"```{header}\n{chunk}\n```\n$\\text{{<i>}}$")


@pytest.mark.parametrize(
    ("text", "complaint", "line"),
    [
        ("a\n```{r}\n1\nlog('a')\n```", "non-numeric", 4),
        ("```{r}\n1\n2 +* 2\n```", "unexpected '*'", 3),
        ("a\nb `r nothing`", "'nothing' not found", 2),
        ("\n```{r, echo=}}\n1\n```", "chunk options", 2),
        ("```{r fig.width=-1}\n1\n```", "inches", 1),
        ("```{r child='lab.Rmd'}\n```", "nested more than", 1),
    ],
)
def test_a_failure_names_its_line_and_keeps_the_old_page(tmp_path, text, complaint, line):
    (tmp_path / "lab.html").write_text("old")
    with pytest.raises(RError, match=re.escape(complaint)) as raised:
        knitted(tmp_path, text)
    assert raised.value.location.endswith(f"lab.Rmd:{line}")
    assert (tmp_path / "lab.html").read_text() == "old"


def test_the_command(tmp_path, capsys):
    source = tmp_path / "lab.Rmd"
    source.write_text("```{r}\nstop('no')\n2\n```\n")
    assert main([str(source)]) == 1 and "Error: no\n  at " in capsys.readouterr().err
    assert main([str(source), "--keep-going", "--to", "md"]) == 0
    assert "## [1] 2" in (tmp_path / "lab.md").read_text()
    assert main([str(tmp_path / "lab.md"), "--to", "md"]) == 2
