"""Knitting a file, and the `minir knit` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from minir.embedding.engine import error_text
from minir.embedding.threads import run_deeply
from minir.runtime.gateway import Gateway
from minir.values import RError

from . import knit
from .weaving import Weaver


def write_document(
    source: Path, target: Path, keep_going: bool, on_note: Callable[[str], object]
) -> None:
    suffix = target.suffix.lower()
    if suffix not in (".html", ".htm", ".md"):
        raise ValueError(f"cannot write '{target}': the output must end in .html or .md")
    if target.resolve() == source.resolve():
        raise ValueError(f"the output would replace the document '{source}'")
    if source.suffix.lower() == ".r":
        raise ValueError(f"'{source}' is a script, not a document; run it with: minir {source}")
    if not target.parent.is_dir():
        raise ValueError(f"there is no folder '{target.parent}'")
    weaver = Weaver(
        source, f"{target.stem}_files" if suffix == ".md" else None, keep_going, on_note
    )
    text = run_deeply(weaver.weave)
    if suffix != ".md":
        from .page import html_page

        text = html_page(text, weaver.settings, source, on_note)
    elif weaver.front_matter:
        text = f"---\n{weaver.front_matter}---\n{text}"
    files = Gateway(str(target.parent))
    for name, content in (weaver.figures | {target.name: text.encode(errors="replace")}).items():
        (target.parent / name).parent.mkdir(exist_ok=True)
        with files.replacing(name) as file:
            file.write(content)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("minir knit", description="Knit an .Rmd or .qmd document.")
    parser.add_argument("document", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="the .html or .md file to write")
    parser.add_argument("--to", choices=("html", "md"), default="html", help="the format")
    parser.add_argument(
        "--keep-going", action="store_true", help="show errors in the document instead of stopping"
    )
    given = parser.parse_args(arguments)

    def note(text: str) -> None:
        print(f"minir: {text}", file=sys.stderr)

    try:
        target = given.output or given.document.with_suffix(f".{given.to}")
        knit(given.document, target, keep_going=given.keep_going, on_note=note)
    except RError as error:
        print(
            error_text(error) + f"\n  at {error.location}" * bool(error.location), file=sys.stderr
        )
        return 1
    except (OSError, ValueError) as fault:
        note(str(fault))
        return 2
    print(f"Wrote {target}")
    return 0
