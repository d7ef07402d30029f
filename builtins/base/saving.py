"""Saving and loading objects: `.rds` and `.RData` files."""

from __future__ import annotations

import re

from minir.runtime import Context, builtin, call, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    UNBOUND,
    Character,
    Environment,
    LazyDots,
    Pairlist,
    Raw,
    RError,
    Value,
    as_bool,
    as_str,
    as_strings,
    current,
    fields,
    is_character,
    unsupported,
    warn,
)

from .compression import compress, decompress
from .connections import opened, path_of, write_bytes
from .locations import contents_of, saving
from .serialization.reader import Reader
from .serialization.streams import BinaryOutput, TextOutput
from .serialization.writer import Writer

_WORKSPACE = re.compile(rb"RD[XAB][23]\r?\n")
_STREAM = re.compile(rb"[XAB]\r?\n")


def _serialized(value: Value, ascii: Value, version: int | None, xdr: bool = True) -> bytes:
    is_text = not call("isFALSE", ascii)
    output = TextOutput() if is_text else BinaryOutput(">" if xdr else "<")
    return Writer(output, version or 3).write(value)


def _store(file: Value, data: bytes, packing: Value) -> None:
    path = path_of(file)
    if path is None:
        return write_bytes(file, data)
    if not path:
        raise RError("'file' must be non-empty string")
    kind = as_str(packing) if is_character(packing) else "gzip" if as_bool(packing) else None
    if kind not in (None, "gzip", "bzip2", "xz"):
        raise unsupported(f'compress = "{kind}"')
    with saving(path, compressed=bool(kind)) as target:
        target.write(compress(data, kind))


def _no_hook(refhook: Value) -> None:
    if refhook is not None:
        raise unsupported("'refhook'")


def _read(file: Value, is_workspace: bool) -> Value:
    path = path_of(file)
    if path is not None:
        return _parse(contents_of(path, compressed=True), is_workspace)[0]
    with opened(file, "rb") as connection:
        data = decompress(connection.take())
        value, used = _parse(data, is_workspace)
        connection.push_back(data[used:])
        return value


def _parse(data: bytes, is_workspace: bool) -> tuple[Value, int]:
    heading = _WORKSPACE.match(data)
    if is_workspace and not heading:
        hint = "This file holds one object: use readRDS()." if _STREAM.match(data) else None
        problem = "bad restore file magic number (file may be corrupted) -- no data loaded"
        raise RError(problem if data else "empty (zero-byte) input file", hint=hint)
    if heading and not is_workspace:
        raise RError("unknown input format", hint="This file holds a workspace: use load().")
    reader = Reader(data, heading.end() if heading else 0)
    return reader.read(), reader.input.at


@builtin("saveRDS", visible=False)
def save_rds(
    object: Value,
    file: Value = "",
    ascii: Value = False,
    version: int | None = None,
    compress: Value = True,
    refhook: Value = None,
) -> None:
    """Save one object to a file, which GNU R can read too.

    compress: TRUE, FALSE, "gzip", "bzip2" or "xz".

    Example:
        f <- tempfile(); saveRDS(cars, f); head(readRDS(f))
    """
    _no_hook(refhook)
    _store(file, _serialized(object, ascii, version), compress)


@builtin("readRDS")
def read_rds(file: Value, refhook: Value = None) -> Value:
    """Read the object that `saveRDS` saved.

    file: a file name, URL or connection.

    Example:
        f <- tempfile(); saveRDS(cars, f); head(readRDS(f))
    """
    _no_hook(refhook)
    return _read(file, is_workspace=False)


@builtin("serialize")
def serialize(
    object: Value,
    connection: Value,
    ascii: Value = False,
    xdr: bool = True,
    version: int | None = None,
    refhook: Value = None,
) -> Value:
    """An object as bytes, written to a connection or, if that is NULL, returned."""
    _no_hook(refhook)
    data = _serialized(object, ascii, version, xdr)
    return Raw(bytearray(data)) if connection is None else write_bytes(connection, data)


@builtin("unserialize")
def unserialize(connection: Value, refhook: Value = None) -> Value:
    """The object that `serialize` turned into bytes."""
    _no_hook(refhook)
    if isinstance(connection, Raw):
        return Reader(connection.data.tobytes()).read()
    if is_character(connection):
        raise RError("character vectors are no longer accepted by unserialize()")
    return _read(connection, is_workspace=False)


@builtin("save", visible=False)
def save(
    ctx: Context,
    dots: LazyDots = NO_DOTS,
    list_: Character | None = None,
    file: Value = MISSING,
    ascii: Value = False,
    version: int | None = None,
    envir: Environment | None = None,
    compress: Value = MISSING,
    compression__level: Value = MISSING,
    eval_promises: bool = True,
    precheck: bool = True,
) -> None:
    """Save variables, with their names, to an .RData file.

    ...: the variables.
    list: more of their names, as strings.
    file: the file to write.

    Example:
        x <- 1:3; f <- tempfile(); save(x, file = f); load(f)
    """
    if file is MISSING:
        raise RError("'file' must be specified")
    names = as_strings(list_) + as_strings(call("as.character", list(dots.exprs)))
    if not names and list_ is None:
        warn("nothing specified to be save()d")
    values = [(envir or ctx.env).find(name) for name in names]
    absent = [f"‘{name}’" for name, value in zip(names, values, strict=True) if value is UNBOUND]
    if absent:
        raise RError(f"object{'s' * (len(absent) > 1)} {', '.join(absent)} not found")
    data = _serialized(Pairlist(values, {"names": Character(names)}), ascii, version)
    heading = b"RD%s%d\n" % (data[:1], version or 3)
    _store(file, heading + data, data[:1] != b"A" if compress is MISSING else compress)


@builtin("save.image", visible=False)
def save_image(
    file: Value = ".RData",
    version: Value = None,
    ascii: Value = False,
    compress: Value = MISSING,
    safe: bool = True,
) -> None:
    """Save the whole workspace."""
    env = current().global_env
    names = Character(sorted(env.vars))
    call("save", list=names, file=file, version=version, ascii=ascii, compress=compress, envir=env)


@builtin("load", visible=False)
def load(
    ctx: Context, file: Value, envir: Environment | None = None, verbose: bool = False
) -> Value:
    """Bring back the variables that `save` saved, and give their names.

    file: a file name, URL or connection.
    envir: where to put them.

    Example:
        x <- 1:3; f <- tempfile(); save(x, file = f); print(load(f))
    """
    contents = _read(file, is_workspace=True)
    if contents is not None and not isinstance(contents, Pairlist):
        raise RError("loaded data is not in pair list form")
    variables = fields(contents)
    if verbose:
        write_lines("Loading objects:", *(f"  {name}" for name in variables))
    for name, value in variables.items():
        (envir or ctx.env).set(name, value)
    return Character(list(variables))
