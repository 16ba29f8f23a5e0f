"""An answer is written as its sentences are parsed, and sent once it is whole.

So a bad sentence anywhere still gets status 400, and a slow reader holds up no parsing.
"""

import asyncio
from collections.abc import Mapping
from tempfile import SpooledTemporaryFile

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from hbparse.tools.server.limits import IN_MEMORY_BYTES, Limits
from hbparse.tools.server.refusals import BusyError

_FULL_ANSWERS_AT_ONCE = 4  # bounds the temporary files


class Answer:
    def __init__(self, limits: Limits, unsent: set["Answer"]) -> None:
        """It is among `unsent` until it is closed."""
        self._limits, self._unsent = limits, unsent
        self.file, self.size = SpooledTemporaryFile(IN_MEMORY_BYTES), 0  # noqa: SIM115
        unsent.add(self)

    def write(self, piece: bytes) -> None:
        self.size += len(piece)
        self._limits.admit_answer(self.size)
        if self.size > IN_MEMORY_BYTES:
            total = sum(answer.size for answer in self._unsent.copy())
            if total > _FULL_ANSWERS_AT_ONCE * self._limits.max_answer:
                raise BusyError("too many large answers are waiting to be read")
        self.file.write(piece)

    def close(self) -> None:
        self._unsent.discard(self)
        self.file.close()


class AnswerResponse(Response):
    def __init__(self, answer: Answer, headers: Mapping[str, str]) -> None:
        super().__init__(headers={**headers, "Content-Length": str(answer.size)})
        self._answer = answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file, size = self._answer.file, self._answer.size
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            file.seek(0)
            while (piece := file.read(4 * IN_MEMORY_BYTES)) and file.tell() < size:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                await asyncio.sleep(0)  # `send` gives others no turn if the client keeps up
            await send({"type": "http.response.body", "body": piece})
        finally:
            self._answer.close()
