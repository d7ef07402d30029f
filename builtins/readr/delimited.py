"""`read_csv` and its relatives."""

from __future__ import annotations

import math
from typing import Literal

from minir.formatting.strings import backtick, escape, widest
from minir.runtime import Context, Promise, builtin, call, int_option, message, option, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    LazyDots,
    List,
    RError,
    Value,
    as_bool,
    as_str,
    as_strings,
    coerce,
    field,
    fields,
    get_attr,
    inherits,
    is_character,
    make_list,
    names_of,
    row_count,
    set_attr,
    set_class,
    unsupported,
    warn,
)

from ..base.columns import column_names
from ..base.connections import read_text, write_text
from ..base.fields import Dialect
from ..base.paste import texts_of
from ..dplyr.columns import renamed
from ..rlang.quosures import capture, label_of
from ..tibble.building import universal
from ..tibble.methods import str_tibble
from ..tibble.vectors import TIBBLE, columns_of, make_tibble, recycled, repaired
from ..tidyselect.selection import select_columns
from .body import Body
from .parsing import (
    as_collector,
    collector_of,
    kind_of,
    problem_table,
    reading_locale,
)

DELIMITERS = {"csv": ",", "csv2": ";", "tsv": "\t", "table": ""}
_SHOWN_KINDS = {
    "character": "chr",
    "double": "dbl",
    "number": "num",
    "logical": "lgl",
    "datetime": "dttm",
    "date": "date",
    "time": "time",
}


def _is_literal(file: Value) -> bool:
    return is_character(file) and (inherits(file, "AsIs") or "\n" in as_str(file))


def _text_of(file: Value, encoding: str = "") -> str:
    if _is_literal(file):
        return "\n".join(as_strings(file)).replace("\r\n", "\n")
    if is_character(file) and "://" not in as_str(file) and not as_bool(call("file.exists", file)):
        raise RError(
            f"'{as_str(file)}' does not exist in current working directory "
            f"('{as_str(call('getwd'))}').",
            None,
        )
    return read_text(file, encoding).removeprefix("\ufeff")


def _collectors(given: Value, names: list[str]) -> list[Value]:
    if is_character(given) and not names_of(given):
        given = List(list(as_str(given)))
    default = field(given, "default") if inherits(given, "col_spec") else collector_of("guess")
    given = coerce(field(given, "cols") if inherits(given, "col_spec") else given, List)
    stated = dict(zip(names_of(given) or names, given.data, strict=False))
    default = stated.pop(".default", default)
    if unknown := [name for name in stated if name not in names]:
        warn(
            f"The following named parsers don't match the column names: {', '.join(unknown)}", None
        )
    return [as_collector(stated.get(name, default)) for name in names]


def _report(frame: Value, kinds: dict[str, str], delimiter: str) -> None:
    width = int_option("width")
    lines = [
        f"Rows: {row_count(frame)} Columns: {len(frame)}",
        "── Column specification ".ljust(width, "─"),
        f"Delimiter: {escape(delimiter, chr(34))}",
    ]
    groups = {
        label: names
        for kind, label in _SHOWN_KINDS.items()
        if (names := [name for name in kinds if kinds[name] == kind])
    }
    counts = {label: f"({len(names)})" for label, names in groups.items()}
    for label, names in groups.items():
        count = counts[label].rjust(widest(list(counts.values())))
        line = f"{label.ljust(widest(list(groups)))} {count}: {', '.join(names)}"
        lines.append(line if len(line) <= width else line[: width - 3] + "...")
    message(
        "\n".join(
            [
                *lines,
                "",
                "ℹ Use `spec()` to retrieve the full column specification for this data.",
                "ℹ Specify the column types or set `show_col_types = FALSE` to quiet this message.",
            ]
        )
    )


@builtin("read_delim", snake_case=True)
def read_delim(
    file: Value,
    delim: str | None = None,
    col_names: Value = True,
    col_types: Value = None,
    col_select: Promise | None = None,
    locale: Value = None,
    na: Value = MISSING,
    quote: str = '"',
    comment: str = "",
    trim_ws: bool = False,
    skip: int = 0,
    n_max: float = math.inf,
    guess_max: Value = None,
    progress: Value = None,
    show_col_types: bool | None = None,
    escape_double: bool = True,
    lazy: bool = False,
    skip_empty_rows: bool = True,
    name_repair: Literal["unique", "universal", "unique_quiet"] = "unique",
    id: str | None = None,
) -> Value:
    """Read a delimited text file into a tibble, guessing each column's type from all its rows."""
    if not skip_empty_rows:
        raise unsupported("skip_empty_rows = FALSE")
    is_path = is_character(file) and not _is_literal(file)
    paths = as_strings(file) if is_path else []
    if id is not None and len(paths) != 1:
        raise unsupported("`id` with anything but one file")
    texts = [
        _text_of(source, as_str(field(locale, "encoding", ""))).split("\n", max(skip, 0))[-1]
        for source in paths or [file]
    ]
    if col_names is True and len(texts) > 1:
        if len({text.partition("\n")[0] for text in texts}) > 1:
            raise RError("Files must have consistent column names.")
        texts[1:] = [text.partition("\n")[2] for text in texts[1:]]
    text = "\n".join(texts)
    delim = max(",\t;| ", key=text.partition("\n")[0].count) if delim is None else delim
    dialect, decimal = Dialect(delim, quote, comment), as_str(field(locale, "decimal_mark", "."))
    first, end = next((span for span in dialect.spans(text) if span[0].strip()), ("", 0))
    heading = dialect.fields(first, trim_ws) if first else []
    names = (
        heading if col_names is True else as_strings(col_names) if is_character(col_names) else []
    )
    names = names + [f"X{at + 1}" for at in range(len(names), len(heading))]
    names = (
        universal(names) if name_repair == "universal" else repaired(names, name_repair != "unique")
    )
    absent = {"", "NA"} if na is MISSING else set(as_strings(na))
    body = Body(
        text[end:] if col_names is True else text,
        dialect,
        len(names),
        n_max,
        absent,
        decimal,
        trim_ws,
    )
    columns, kinds, used = {}, {}, {}
    for at, (name, collector) in enumerate(zip(names, _collectors(col_types, names), strict=True)):
        if kind_of(collector) != "skip":
            columns[name], used[name] = body.column(at, collector)
        if kind_of(collector) == "guess":
            kinds[name] = kind_of(used[name])
    frame = make_tibble(columns)
    if id is not None:
        frame = make_tibble({id: recycled(paths[0], row_count(frame), id)} | columns)
    if col_select is not None:
        frame = renamed(frame, select_columns([capture(col_select)], columns))
    else:
        spec = make_list({"cols": used, "default": collector_of("guess")}, "col_spec")
        frame = set_attr(set_class(frame, "spec_tbl_df", *TIBBLE), "spec", spec)
    if show_col_types or (
        show_col_types is None and col_types is None and option("readr.show_col_types") is not False
    ):
        _report(frame, {name: kinds[name] for name in column_names(frame) if name in kinds}, delim)
    if body.problems:
        warn("One or more parsing issues, call `problems()` on your data frame for details.", None)
    found = [(problem[0] + (col_names is True), *problem[1:]) for problem in sorted(body.problems)]
    source = Character([paths[0] if len(paths) == 1 else ""] * len(found))
    return set_attr(
        frame, "problems", make_tibble(columns_of(problem_table(found)) | {"file": source})
    )


@builtin("read_csv", "read_csv2", "read_tsv", "read_table", snake_case=True)
def read_known(
    ctx: Context, file: Value, dots: LazyDots = NO_DOTS, trim_ws: bool = True, locale: Value = None
) -> Value:
    """Read a file of comma, semicolon, tab or space separated values into a tibble.

    file: a path, a URL, or the text itself in `I()`.
    ...: as for `read_delim`, such as `col_names`, `col_types`, `na` and `skip`.

    Example:
        readr::read_csv(I("name,mark\\nAna,71\\nBen,64"), show_col_types = FALSE)
    """
    if ctx.generic == "read_csv2":
        locale = reading_locale(",", ".", as_str(field(locale, "encoding", "")))
    return call(
        "readr::read_delim",
        file,
        DELIMITERS[ctx.generic[5:]],
        dots,
        Dots([trim_ws, locale], ["trim_ws", "locale"]),
    )


@builtin("spec")
def column_specification(x: Value) -> Value:
    """The column types with which a tibble was read."""
    return get_attr(x, "spec")


def _collector_code(collector: Value) -> str:
    settings = ", ".join(f"{key} = {label_of(value)}" for key, value in fields(collector).items())
    return f"col_{kind_of(collector)}({settings})"


def specification_lines(spec: Value) -> list[str]:
    collectors = fields(field(spec, "cols"))
    entries = [f"  {backtick(name)} = {_collector_code(item)}" for name, item in collectors.items()]
    return ["cols(", *(entry + "," for entry in entries[:-1]), *entries[-1:], ")"]


@builtin("print.col_spec", visible=False)
def print_specification(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print column types as the code that states them."""
    write_lines(*specification_lines(x))
    return x


@builtin("str.spec_tbl_df", visible=False)
def str_read_tibble(object: Value, dots: Dots = NO_DOTS) -> None:
    """Show a tibble that was read from a file, and its column types."""
    str_tibble(object, dots)
    if dots.get("give.attr") is not False:
        lines = specification_lines(get_attr(object, "spec"))
        write_lines(
            ' - attr(*, "spec")=',
            *(f"  .. {line}" for line in lines),
            ' - attr(*, "problems")=<externalptr> ',
        )


@builtin("read_file")
def read_file(file: Value) -> str:
    """All of a file as one string."""
    return _text_of(file)


@builtin("read_lines", snake_case=True)
def read_lines(file: Value, skip: int = 0, n_max: float = math.inf) -> Value:
    """The lines of a file."""
    lines = _text_of(file).splitlines()[skip:]
    return Character(lines[: int(min(n_max, len(lines)))] if n_max >= 0 else lines)


@builtin("write_lines", visible=False)
def write_text_lines(x: Value, file: Value, sep: str = "\n", append: bool = False) -> Value:
    """Write strings to a file, one a line."""
    write_text(
        file, "".join(("NA" if text is None else text) + sep for text in texts_of(x)), append
    )
    return x


@builtin("read_rds")
def read_rds(file: Value) -> Value:
    """Read an object that `write_rds` or `saveRDS` stored."""
    return call("readRDS", file)


@builtin("write_rds", visible=False)
def write_rds(x: Value, file: Value) -> Value:
    """Store one object in a file."""
    call("saveRDS", x, file)
    return x
