"""Writes docs/functions.md, the list of what the built-in packages export."""

import textwrap
from pathlib import Path

from minir.runtime.packages import package_index

PAGE = Path(__file__).resolve().parent.parent / "docs" / "functions.md"
HEAD = """\
# Functions and data sets

What each built-in package has, S3 methods included. `python tools/list_functions.py` writes this
page, and `?name` at the prompt describes an entry.
"""


def paragraph(title: str, names: list[str]) -> str:
    listing = " ".join(f"`{name}`" for name in sorted(names, key=lambda name: (name.lower(), name)))
    wrapped = textwrap.fill(listing, 100, break_on_hyphens=False, break_long_words=False)
    return f"\n**{title} ({len(names)})**\n{wrapped}\n" if names else ""


def page() -> str:
    text = HEAD
    for package, sources in sorted(package_index().items(), key=lambda item: item[0].lower()):
        names = [name for name in sources if not name.startswith(".")]
        if names:
            text += f"\n## {package}\n"
            text += paragraph(
                "Functions and constants", [n for n in names if sources[n].may_be_function]
            )
            text += paragraph("Data sets", [n for n in names if not sources[n].may_be_function])
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
