"""Serves a web bundle from memory, to this computer only."""

import contextlib
import mimetypes
import sys
import threading
import webbrowser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import urlencode, urlsplit

_USUAL_PORT = 8642  # A browser keeps saves by port, so the same one is used when it is free.
_TYPES = mimetypes.MimeTypes().types_map[True]  # These are Python's own, and not the system's.


class _Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # There it would take a port that is in use.


def serve(site: dict[str, bytes], query: dict[str, str]) -> None:
    """Open the site in the user's browser, and serve it until Ctrl-C."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            if name not in site:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(site[name])))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            with contextlib.suppress(ConnectionError):  # The page was closed as it loaded.
                self.wfile.write(site[name])

        def log_message(self, format: str, *args: object) -> None:
            pass

    try:
        server = _Server(("127.0.0.1", _USUAL_PORT), Handler)
    except OSError:
        server = _Server(("127.0.0.1", 0), Handler)
    with server:
        address = f"http://localhost:{server.server_port}/{'?' * bool(query)}{urlencode(query)}"
        print(f"The game is at {address} until you press Ctrl-C.", flush=True)
        # Opening a browser may last as long as the browser does.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
