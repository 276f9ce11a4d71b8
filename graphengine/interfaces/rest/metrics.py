"""Prometheus metrics. No label holds a space, a key or anything else that callers choose."""

import math

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from graphengine.errors import StoreError
from graphengine.interfaces.service.queues import Queues

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self, queues: Queues) -> None:
        self.registry = registry = CollectorRegistry()
        self._queues = queues
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "graphengine_requests",
            "Requests answered.",
            ["method", "route", "status"],
            registry=registry,
        )
        self._seconds = Histogram(
            "graphengine_request_seconds",
            "Time taken to answer.",
            ["method", "route"],
            registry=registry,
            buckets=_SECONDS,
        )
        queued = Gauge("graphengine_queued_episodes", "Episodes yet to be read.", registry=registry)
        queued.set_function(self._queued)

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)

    def _queued(self) -> float:
        try:
            return self._queues.total()
        except StoreError:
            # The other metrics matter most just when the store is down.
            return math.nan
