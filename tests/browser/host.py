"""A web host for the built site, with the faults of a real one."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

from prml5.site.preview import SiteHandler, site_server

USED_PORTS = set()


def _on_an_unused_port(folder, handler):
    """A browser knows a site by its port, and would bring back what it had stored for an earlier one."""
    while (server := site_server(folder, handler=handler)).server_port in USED_PORTS:
        server.server_close()
    USED_PORTS.add(server.server_port)
    return server


@contextmanager
def hosting(folder):
    """Serves `folder`/notes/prml5 as a host would, with its `headers`.

    `faults` maps a file's name to "cut", "404", "redirect" (to index.html) or an Event to wait for.
    """
    host = SimpleNamespace(folder=folder / "notes" / "prml5", requests=[], faults={}, headers={})

    class Handler(SiteHandler):
        def do_GET(self):
            host.requests.append(self.path)
            path, mark, query = self.path.partition("?")
            if path == "/favicon.ico":  # a browser asks for one beside a text file, and logs a 404
                self.send_response(204)
                return self.end_headers()
            self.fault = host.faults.get(path.rpartition("/")[2])
            if isinstance(self.fault, threading.Event):
                self.fault.wait(300)
            if self.fault == "404":
                return self.send_error(404)
            if self.fault == "redirect":
                self.send_response(302)
                self.send_header("Location", f"{path}index.html{mark}{query}")
                return self.end_headers()
            super().do_GET()

        def end_headers(self):
            for name, value in host.headers.items():
                self.send_header(name, value)
            super().end_headers()

        def copyfile(self, source, destination):
            content = source.read()
            destination.write(content[: len(content) // 2] if self.fault == "cut" else content)

    server = _on_an_unused_port(folder, Handler)
    server.handle_error = lambda *_: None  # pages close in the middle of downloads
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    host.url = f"http://127.0.0.1:{server.server_port}/notes/prml5/"
    host.stop = lambda: (server.shutdown(), server.server_close())
    yield host
    host.stop()
