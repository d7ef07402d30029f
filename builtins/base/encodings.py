"""Between bytes and text."""

from __future__ import annotations

import codecs

from minir.values import RError

_ALIASES = {"": "utf-8", "native.enc": "utf-8", "unknown": "utf-8", "utf-8-bom": "utf-8"} | {
    "ucs-2le": "utf-16-le",
    "ucs-2be": "utf-16-be",
    "ucs-2": "utf-16",
}


def codec_of(encoding: str) -> str:
    """Python's name for an encoding as R's users spell it."""
    try:
        name = codecs.lookup(_ALIASES.get(encoding.lower(), encoding)).name
        "".encode(name)
    except (LookupError, ValueError):
        raise RError(f"unsupported conversion from '{encoding}' to ''") from None
    return name


def decode(data: bytes, encoding: str = "", argument: str = "encoding") -> str:
    """Bytes as text; the error names the R `argument` that sets the encoding."""
    codec = codec_of(encoding)
    try:
        return data.decode(codec).removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = len((data[: fault.start] + b".").splitlines())
        example = "UTF-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "latin1"
        raise RError(
            f"line {line} is not valid {codec.upper()}: give the file's encoding, "
            f'for example {argument} = "{example}"'
        ) from None


def encode(text: str, encoding: str = "") -> bytes:
    try:
        return text.encode(codec_of(encoding)) if encoding else text.encode()
    except UnicodeEncodeError as fault:
        character = ascii(text[fault.start])
        raise RError(f"the character {character} cannot be written in {fault.encoding}") from None
