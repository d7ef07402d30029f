"""The live page of plots, served on loopback under an unguessable address."""

from __future__ import annotations

import json
import os
import re
import secrets
import socketserver
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from typing import Any

from minir.graphics import Page

_HOST = "127.0.0.1"
_POLICY = (
    "default-src 'none'; img-src 'self' data:; connect-src 'self'; style-src 'unsafe-inline'; "
    "frame-ancestors 'none'; script-src "
)


class PlotServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, pages: Callable[[], dict[int, Page]]) -> None:
        super().__init__((_HOST, 0), _Request)
        self.pages = pages
        self.host = f"{_HOST}:{self.server_address[1]}"
        self.secret = secrets.token_urlsafe(18)
        self.url = f"http://{self.host}/{self.secret}/"
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that hangs up is nothing to print at the prompt."""

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def content(self, name: str) -> tuple[str, bytes] | None:
        pages = self.pages()
        if not name:
            with open(os.path.join(os.path.dirname(__file__), "plot_page.html"), "rb") as file:
                return "text/html; charset=utf-8", file.read()
        if name == "plots.json":
            sizes = [[number, len(page.items)] for number, page in pages.items() if page.items]
            return "application/json", json.dumps(sizes).encode()
        found = re.fullmatch(r"plot-([0-9]{1,9})\.svg", name)
        if found and (page := pages.get(int(found[1]))):
            # R may be drawing on the page meanwhile.
            still = Page(page.width, page.height, page.background)
            still.items = page.items.copy()
            return "image/svg+xml", still.to_svg().encode()
        return None


class _Request(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        server = self.server
        assert isinstance(server, PlotServer)
        secret, slash, name = self.path.partition("?")[0][1:].partition("/")
        is_known = secrets.compare_digest(secret.encode(), server.secret.encode())
        # The check on the host keeps out a site whose own name resolves to loopback.
        is_local = self.headers.get("Host", "").partition(":")[0] in (_HOST, "localhost")
        content = server.content(name) if is_known and is_local and slash else None
        if content is None:
            self.send_error(404)
            return
        kind, body = content
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header(
            "Content-Security-Policy", _POLICY + ("'none'" if name else "'unsafe-inline'")
        )
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged: standard error is the user's console."""
