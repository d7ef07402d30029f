"""Fetching a URL."""

from __future__ import annotations

import http.client
import io
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

from minir.values import RError, current, warn

_BAR_WIDTH = 50


class _CheckedRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(
        self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str
    ) -> urllib.request.Request | None:
        current().gateway.allow_network(newurl)
        return super().redirect_request(req, fp, code, msg, headers, newurl)


def _receive(response: Any, deadline: float, limit: int, progress: bool) -> bytes:
    show = current().console.write_error if progress else len
    expected = int(response.headers.get("Content-Length") or 0)
    received, drawn = io.BytesIO(), 0
    while expected <= limit and received.tell() <= limit and (block := response.read1(1 << 16)):
        received.write(block)
        if time.monotonic() > deadline:
            raise TimeoutError
        due = _BAR_WIDTH * received.tell() // expected if expected else 0
        if due > drawn:
            show("=" * (due - drawn))
            drawn = due
    if max(expected, received.tell()) > limit:
        raise ValueError(f"it is larger than minir's limit of {limit >> 30} GB")
    if received.tell() < expected:
        raise ValueError("the transfer stopped before the end")
    size = received.tell()
    amount = f"{size} bytes" if size < 10240 else f"{size // 1024} KB"
    show("=" * (_BAR_WIDTH - drawn) + f"\ndownloaded {amount}\n\n")
    return received.getvalue()


def download(
    url: str, timeout: float, limit: int, progress: bool, headers: dict[str, str] | None
) -> bytes:
    current().gateway.allow_network(url)
    if progress:
        current().console.write_error(f"trying URL '{url}'\n")
    deadline = time.monotonic() + timeout
    try:
        address = urllib.parse.quote(url, safe="%/:=&?~#+!$,;'@()*[]")
        request = urllib.request.Request(address, headers={"User-Agent": "minir"} | (headers or {}))
        opener = urllib.request.build_opener(_CheckedRedirects)
        with opener.open(request, timeout=timeout) as response:
            return _receive(response, deadline, limit, progress)
    except urllib.error.HTTPError as fault:
        reason = f"HTTP status was '{fault.code} {fault.reason}'"
        warn(f"cannot open URL '{url}': {reason}")
    except (OSError, ValueError, http.client.HTTPException) as fault:
        cause = getattr(fault, "reason", fault)
        is_late = isinstance(cause, TimeoutError)
        reason = f"Timeout of {timeout:g} seconds was reached" if is_late else str(cause)
        warn(f"URL '{url}': {reason}")
    raise RError(f"cannot open the connection to '{url}'", hint=f"The download failed: {reason}.")
