"""Who may talk to the server: a page that was opened from the printed link, and nothing else."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Gate:
    """Middleware that refuses a request with a foreign Host or Origin, or without the token."""

    def __init__(self, app: ASGIApp, *, token: str, host: str) -> None:
        self._app = app
        self._token = token.encode()
        self._host = host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host", "")
        if not self._is_ours(host):
            return "The studio does not answer to this host name. Open the link that `amble studio` printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        if not secrets.compare_digest(request.query_params.get("token", "").encode(errors="replace"), self._token):
            return "This link has no token, or that of an earlier run. Open the link that `amble studio` printed."
        return None

    def _is_ours(self, host: str) -> bool:
        """Any port will do, since a tunnel may change it. A foreign name is how DNS rebinding shows itself."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if "@" in host or name in ("localhost", self._host):
                return "@" not in host
            return ipaddress.ip_address(name).is_loopback or not is_loopback(self._host)
        except ValueError:
            return False


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
