"""Starting and stopping the studio."""

import secrets
import socket
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import uvicorn

from amble.errors import AmbleError, warn
from amble.files import PathLike
from amble.studio.access import Gate, is_loopback
from amble.studio.app import build_app
from amble.studio.messages import MAX_REQUEST_BYTES
from amble.studio.page_files import page_folder
from amble.studio.switchboard import Switchboard
from amble.studio.workspace import Workspace


class Studio:
    """The studio's server, running in a thread from now until `close`. Open `url` in a browser.

    `paths` are clips, folders, recipes, models and height fields; with no motion, it shows the built-in actor. It reads
    only those, and writes only to a recipe among them and into `folder`. Port 0 takes any free one.
    """

    def __init__(
        self,
        paths: PathLike | Iterable[PathLike] = (),
        *,
        folder: PathLike = "amble-studio",
        host: str = "127.0.0.1",
        port: int = 0,
    ) -> None:
        given = [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else paths
        self._switchboard = Switchboard(Workspace([Path(path) for path in given], Path(folder)))
        token = secrets.token_urlsafe(24)
        app = Gate(build_app(self._switchboard, page_folder(), token), token=token, host=host)
        listener = _listen(host, port)
        shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        self.url = f"http://{shown}:{listener.getsockname()[1]}/?token={token}"
        settings = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",
            # A message up to this size gets an error in reply. A longer one closes its socket unread.
            ws_max_size=16 * MAX_REQUEST_BYTES,
            ws_per_message_deflate=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(settings)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="amble studio", daemon=True)
        self._thread.start()

    def __repr__(self) -> str:
        return f"<Studio at {self.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()

    def wait(self) -> None:
        """Block until `close` is called or Ctrl+C is pressed."""
        while self._thread.is_alive():
            self._thread.join(0.2)

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AmbleError(f"The studio cannot listen on {host}, port {port}: {cause}. Choose another.") from None
    # Accepted sockets inherit this. Without it, a key press can wait 40 ms for the reply to the last one.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if not is_loopback(host):
        warn(f"The studio listens on {host} without encryption. Anyone who sees its link can use it.")
    return listener
