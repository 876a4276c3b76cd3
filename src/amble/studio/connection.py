"""One page's WebSocket: its requests, and the topics that it is sent."""

import asyncio
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from amble.errors import AmbleError
from amble.studio.messages import Request, pack, parse_request
from amble.studio.problems import explain
from amble.studio.switchboard import Switchboard

# Batches of topics that may be on their way. Browsers buffer whatever they are sent, so the socket's own
# back-pressure would leave a slow page seconds behind.
_WINDOW = 3
_MAX_SLOW_CALLS = 32
_END_OF_BATCH = pack({"batch": True})


class Connection:
    def __init__(self, socket: WebSocket, switchboard: Switchboard) -> None:
        self._socket = socket
        self._switchboard = switchboard
        self._topics = switchboard.workspace.topics
        self._shown: str | None = None
        self._unconfirmed = 0
        self._seen = 0
        self._wake = asyncio.Event()
        self._sending = asyncio.Lock()
        self._slow_calls: set[asyncio.Task[None]] = set()

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            if self._unconfirmed < _WINDOW:
                loop.call_soon_threadsafe(self._wake.set)

        stream = asyncio.create_task(self._stream_topics())
        try:
            with self._topics.listening(wake):
                while (message := await self._socket.receive())["type"] == "websocket.receive":
                    await self._take(message.get("text"))
        finally:
            stream.cancel()
            self._show(None)

    async def _stream_topics(self) -> None:
        while True:
            self._wake.clear()
            if self._unconfirmed < _WINDOW:
                await self._send_topics()
            await self._wake.wait()

    async def _send_topics(self) -> None:
        async with self._sending:
            packets, self._seen = self._topics.since(self._seen)
            if packets:
                self._unconfirmed += 1
                for packet in (*packets, _END_OF_BATCH):
                    await self._send(packet)

    async def _take(self, text: str | None) -> None:
        request = None
        try:
            request = parse_request(text)
            if request.call == "studio.confirm":
                self._unconfirmed = max(0, self._unconfirmed - 1)
                self._wake.set()
            elif request.call == "studio.show":
                self._show(str(request.args.get("tab")))
                await self._reply(request, None)
            elif self._switchboard.is_slow(request.call):
                self._start(request)
            else:
                await self._answer(request)
        except AmbleError as error:
            await self._send(pack({"id": request.id if request else None, "error": str(error)}))

    def _start(self, request: Request) -> None:
        if len(self._slow_calls) >= _MAX_SLOW_CALLS:
            raise AmbleError("The studio is still busy with earlier requests. Try again when they are done.")
        task = asyncio.create_task(self._answer(request))
        self._slow_calls.add(task)
        task.add_done_callback(self._slow_calls.discard)

    async def _answer(self, request: Request) -> None:
        try:
            await self._reply(request, await self._switchboard.call(request.call, request.args))
        except Exception as error:
            await self._send(pack({"id": request.id, "error": explain(error)}))

    async def _reply(self, request: Request, result: Any) -> None:
        if request.id is not None:
            # What the call published arrives before its result.
            await self._send_topics()
            await self._send(pack({"id": request.id, "result": result}))

    async def _send(self, packet: bytes) -> None:
        # A page that has gone ends the loop in `serve`.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_bytes(packet)

    def _show(self, name: str | None) -> None:
        if name is not None:
            self._switchboard.watch(name)
        previous, self._shown = self._shown, name
        if previous is not None:
            self._switchboard.unwatch(previous)
