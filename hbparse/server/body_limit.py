"""Refusing a large body before it has been read."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class BodyLimit:
    def __init__(self, app: ASGIApp, most: int) -> None:
        self._app, self._most = app, most

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        announced = (
            Headers(scope=scope).get("content-length", "0") if scope["type"] == "http" else "0"
        )
        received = 0

        async def counted() -> Message:
            nonlocal received
            self._admit(int(announced))
            message = await receive()
            self._admit(received := received + len(message.get("body", b"")))
            return message

        await self._app(scope, counted, send)

    def _admit(self, size: int) -> None:
        if size > self._most:
            raise HTTPException(413, f"the body is over the limit of {self._most:,} bytes")
