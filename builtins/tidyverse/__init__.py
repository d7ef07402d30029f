"""Attaches the core packages of the tidyverse."""

VERSION = "2.0.0"
ATTACHES = (
    "ggplot2",
    "tibble",
    "tidyr",
    "readr",
    "purrr",
    "dplyr",
    "stringr",
    "forcats",
    "lubridate",
)


def on_attach() -> None:
    from ..base.package_sources import declared
    from ..base.search_path import startup_message

    entries = [f"✔ {name:<9} {declared(name, 'VERSION'):<9}" for name in sorted(ATTACHES)]
    rows = [
        f"{left} {right.rstrip()}" for left, right in zip(entries, [*entries[5:], ""], strict=False)
    ]
    startup_message(
        "\n".join(
            [f"── Attaching core tidyverse packages {'─' * 24} tidyverse {VERSION} ──", *rows]
        )
    )
    startup_message(
        f"── Conflicts {'─' * 42} tidyverse_conflicts() ──\n"
        "✖ dplyr::filter() masks stats::filter()\n"
        "✖ dplyr::lag()    masks stats::lag()"
    )
