"""Places in the queue. A request holds one from the end of its upload until its answer is whole."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext

from hbparse.tools.server.answers import Answer
from hbparse.tools.server.batcher import Batcher
from hbparse.tools.server.jobs import JobMaker
from hbparse.tools.server.limits import Limits
from hbparse.tools.server.progress import Progress
from hbparse.tools.server.refusals import BusyError

# A decoded request can take 30 times its size, so only so many over each size are decoded at once.
_AT_ONCE = {256_000: 3, 32_000: 12}


class Admission:
    def __init__(self, batcher: Batcher, limits: Limits) -> None:
        self._batcher, self._limits = batcher, limits
        self._under_way, self._unsent = 0, set[Answer]()
        self._rooms = {size: asyncio.Semaphore(count) for size, count in _AT_ONCE.items()}

    async def answer(self, size: int, read: Callable[[], Awaitable[JobMaker]]) -> Answer:
        """`read` brings a request of `size` bytes into memory. Cancelling this stops its work."""
        if self._under_way >= self._limits.max_queue:
            raise BusyError("the queue is full")
        self._under_way += 1
        answer = Answer(self._limits, self._unsent)
        try:
            async with self._room(size):
                request = Progress(await read(), size, answer, self._limits)
                self._batcher.submit(request)
                await asyncio.wrap_future(request.future)
        except BaseException:
            answer.close()
            raise
        finally:
            self._under_way -= 1
        return answer

    def _room(self, size: int) -> AbstractAsyncContextManager[None]:
        return next((room for least, room in self._rooms.items() if size > least), nullcontext())
