"""Every refusal is a status and one line of plain text, as from UDPipe."""

from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from hbparse.errors import HbparseError, encodable
from hbparse.io.printable import printable

_LONGEST = 1_000  # characters, since a cause may quote the request


class BusyError(Exception):
    """The request is not at fault, and may be sent again."""


REFUSED = (HbparseError, HTTPException, BusyError)


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    line = printable(encodable(" ".join(cause[:_LONGEST].splitlines()))).encode() + b"\n"
    return PlainTextResponse(line, status, {"X-Content-Type-Options": "nosniff", **(headers or {})})


async def refusal_for(request: Request, error: Exception) -> Response:
    # These lead back to the request, in a cycle that would keep it in memory for a long time.
    error.__traceback__ = error.__context__ = None
    if isinstance(error, BusyError):
        return refusal(503, f"{error}; try again shortly", {"Retry-After": "1"})
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    return refusal(400, str(error))
