"""An HTTP server on this machine, whose replies a test sets."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Loopback:
    def __init__(self, handler):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Server(Loopback):
    """`routes[path]` is bytes, a function of the parameters, or a list of those to give in turn.

    A reply may also be `(status, bytes)`, or `(status, bytes, length)` to promise more than is sent.
    """

    def __init__(self):
        self.routes, self.requests, self.ranges = {}, [], []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                posted = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                status, body, *length = outer._reply(address.path, dict(parse_qsl(address.query or posted)))
                if status == 200 and (asked := self.headers.get("Range")):
                    outer.ranges.append(start := int(asked.removeprefix("bytes=").rstrip("-")))
                    status, body, length = 206, body[start:], [each - start for each in length]
                self.send_response(status)
                self.send_header("Content-Length", str(length[0] if length else len(body)))
                self.send_header("Content-Type", "application/json" if body.startswith(b"{") else "text/xml")
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

            do_POST = do_HEAD = do_GET

            def log_message(self, *_):
                pass

        super().__init__(Handler)

    def _reply(self, path, parameters):
        self.requests.append((path, parameters))
        reply = self.routes.get(path, (404, b""))
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        if callable(reply):
            reply = reply(parameters)
        return reply if isinstance(reply, tuple) else (200, reply)
