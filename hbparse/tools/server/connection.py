"""The limits that uvicorn lacks: on slow clients, and on how many connections wait for one."""

import asyncio
from http import HTTPStatus
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from hbparse.tools.server.limits import HEAD_BYTES, SLOWEST_UPLOAD, Limits
from hbparse.tools.server.refusals import refusal

_CHECK_SECONDS = 0.5
_LINGER_SECONDS = 5  # for which a refused client may go on sending


class Connection(H11Protocol):
    def __init__(self, limits: Limits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits = limits
        self._expected_at, self._received = self.loop.time(), 0  # of the current request
        self._abort_at: float | None = None
        self._is_refused = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # so that any unsent byte starts the clock
        self._timer = self.loop.call_later(_CHECK_SECONDS, self._check)
        if len(self.connections) > self._limits.max_connections:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if not self._is_refused:
            self._received += len(data)
            super().data_received(data)

    def on_response_complete(self) -> None:
        self._expected_at, self._received = self.loop.time(), 0
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._abort_at = self.loop.time() + self._limits.client_timeout

    def resume_writing(self) -> None:
        super().resume_writing()
        if not self._is_refused:
            self._abort_at = None

    def send_400_response(self, msg: str) -> None:
        if self.conn.our_state is h11.IDLE and self._received > HEAD_BYTES:
            cause = f"the address and headers are over the limit of {HEAD_BYTES:,} bytes"
            self._refuse(414, f"{cause}; send the data in the body of a POST")
        else:
            self._refuse(400, "the request is not valid HTTP")

    @property
    def _awaits_request(self) -> bool:
        return self.conn.their_state in (h11.IDLE, h11.SEND_BODY)

    def _check(self) -> None:
        self._timer = self.loop.call_later(_CHECK_SECONDS, self._check)
        limits, now = self._limits, self.loop.time()
        allowed = limits.client_timeout + min(self._received, limits.max_body) / SLOWEST_UPLOAD
        if self._abort_at is not None:
            if now > self._abort_at:
                self.transport.abort()
        elif self._awaits_request and now > self._expected_at + allowed:
            self._refuse(408, f"the request did not arrive within {allowed:.0f} seconds")

    def _make_room(self) -> None:
        """Drop the connection that has kept the server waiting longest; at worst, this one.
        A request that has yet to arrive is a smaller loss than an answer that is being read."""
        idle = [
            other
            for other in self.connections
            if isinstance(other, Connection)
            and (other._awaits_request or other._abort_at is not None)
        ]
        oldest = min(idle, key=lambda c: (c is self, not c._awaits_request, c._expected_at))
        self.connections.discard(oldest)
        oldest.transport.abort()

    def _refuse(self, status: int, cause: str) -> None:
        """What still comes is read and dropped, since closing now would reset the connection."""
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            response = refusal(status, cause, {"Connection": "close"})
            lines = [f"HTTP/1.1 {status} {HTTPStatus(status).phrase}".encode()]
            lines += [*map(b": ".join, response.raw_headers), b"", bytes(response.body)]
            self.transport.write(b"\r\n".join(lines))
        if self.cycle:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        self._is_refused, self._abort_at = True, self.loop.time() + _LINGER_SECONDS
        self.flow.resume_reading()
        try:
            self.transport.write_eof()
        except OSError:  # the client has reset the connection
            self.transport.abort()

    def shutdown(self) -> None:
        if self._is_refused:
            self.transport.abort()
        else:
            super().shutdown()
