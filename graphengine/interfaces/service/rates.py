"""A token bucket for each key."""

import math
import time
from collections.abc import Callable

from graphengine.interfaces.service.refusals import RefusalError


class RateLimiter:
    """A caller may spend a minute's requests at once. A limit of 0 is no limit."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit, self._clock = per_minute, clock
        self._buckets: dict[str | None, tuple[float, float]] = {}

    def spend(self, key_id: str | None) -> None:
        if not self._limit:
            return
        now, per_second = self._clock(), self._limit / 60
        tokens, then = self._buckets.get(key_id, (self._limit, now))
        tokens = min(self._limit, tokens + (now - then) * per_second)
        if tokens < 1:
            seconds = math.ceil((1 - tokens) / per_second)
            message = (
                f"This is over the limit of {self._limit:,} requests a minute. "
                f"Try again in {seconds} s, or raise the server's --rate-limit."
            )
            raise RefusalError(429, "rate_limited", message, seconds)
        self._buckets[key_id] = tokens - 1, now
