"""Middleware that bounds a request's body, and ends its work when the client goes.

The body is read before a route sees it, so a slow upload takes no place in the queue.
"""

import asyncio
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hbparse.tools.server.limits import IN_MEMORY_BYTES
from hbparse.tools.server.refusals import refusal

BODY_SIZE = "hbparse.body_size"  # a key of the scope
_CLOSE = {"Connection": "close"}


class BoundedExchange:
    def __init__(self, app: ASGIApp, max_body: int) -> None:
        self._app, self._max_body = app, max_body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        has_answered = False

        async def watched_send(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        try:
            with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
                if await self._read(scope, receive, watched_send, body):
                    await self._answer(scope, receive, watched_send, body)
        except asyncio.CancelledError:  # by uvicorn, when the time for shutting down is over
            if not has_answered:
                await refusal(503, "the server is shutting down", _CLOSE)(scope, receive, send)

    async def _read(self, scope: Scope, receive: Receive, send: Send, body: IO[bytes]) -> bool:
        """Whether the whole body came, and is within the limit."""
        announced, has_more = int(Headers(scope=scope).get("content-length", "0")), True
        while max(announced, body.tell()) <= self._max_body:
            if not has_more:
                return True
            if (message := await receive())["type"] == "http.disconnect":
                return False
            body.write(message.get("body", b""))
            has_more = message.get("more_body", False)
        cause = f"the body is over the limit of {self._max_body:,} bytes"
        await _refuse_early(refusal(413, cause, _CLOSE), receive, send, has_more)
        return False

    async def _answer(self, scope: Scope, receive: Receive, send: Send, body: IO[bytes]) -> None:
        scope[BODY_SIZE] = size = body.tell()
        body.seek(0)
        has_more = True

        async def replayed() -> Message:
            nonlocal has_more
            if not has_more:
                await asyncio.Future()  # the client's going cancels the route, and needs no message
            if body.tell():
                await asyncio.sleep(0)  # reading multipart is slow, so others get a turn
            piece = body.read(IN_MEMORY_BYTES)
            has_more = body.tell() < size
            return {"type": "http.request", "body": piece, "more_body": has_more}

        answering = asyncio.ensure_future(self._app(scope, replayed, send))
        watching = asyncio.ensure_future(_disconnection(receive))
        watching.add_done_callback(lambda _: answering.cancel())
        try:
            await asyncio.wait([answering])
        finally:
            watching.cancel()
        with suppress(asyncio.CancelledError):
            answering.result()


async def _refuse_early(response: Response, receive: Receive, send: Send, has_more: bool) -> None:
    """The rest of the body is read and dropped. Closing first would reset the connection, and
    most clients send everything before they look for a status."""
    status, headers = response.status_code, response.raw_headers
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    while has_more:
        has_more = (await receive()).get("more_body", False)
    await send({"type": "http.response.body"})


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        continue
