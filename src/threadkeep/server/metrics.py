"""How long this process takes to answer, for Prometheus and for each project's status."""

from collections import defaultdict, deque

import numpy as np
from cachetools import LRUCache
from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest

from threadkeep.model.enrichment import LlmUse
from threadkeep.model.scope import Caller
from threadkeep.model.status import Queue, RouteLatency

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)
PROJECTS, LATEST = 1000, 200  # whose latest requests are kept, and how many for each route


class Metrics:
    """Use it only on the event loop. No label comes from a caller, so none names anyone and there are few."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Histogram(
            "threadkeep_request_seconds", "Time to answer", ["route", "status"], buckets=BUCKETS, registry=registry
        )
        self._jobs = Gauge("threadkeep_jobs", "Jobs in the database, by state", ["state"], registry=registry)
        self._age = Gauge("threadkeep_queue_age_seconds", "The longest wait of a ready job", registry=registry)
        self._cache = Gauge("threadkeep_index_cache_bytes", "Memory held by cached indexes", registry=registry)
        self._llm = Gauge("threadkeep_llm_today", "Use of the LLM in this UTC day", ["what"], registry=registry)
        self._latest: LRUCache[tuple[str, str], dict[str, deque[float]]] = LRUCache(PROJECTS)

    def observe(self, route: str, status: int, seconds: float, caller: Caller | None) -> None:
        self._requests.labels(route, status).observe(seconds)
        if caller:
            routes = self._latest.setdefault((caller.tenant, caller.project), defaultdict(lambda: deque(maxlen=LATEST)))
            routes[route].append(seconds * 1000)

    def latency(self, caller: Caller) -> list[RouteLatency]:
        found = []
        for route, times in sorted(self._latest.get((caller.tenant, caller.project), {}).items()):
            p50, p95 = np.percentile(times, [50, 95]).round(2)
            found.append(RouteLatency(route=route, requests=len(times), p50_ms=p50, p95_ms=p95))
        return found

    def exposition(self, queue: Queue, cache_bytes: int, llm: LlmUse) -> bytes:
        for state, count in queue.model_dump(exclude={"oldest_seconds"}).items():
            self._jobs.labels(state).set(count)
        for what, count in llm:
            self._llm.labels(what).set(count)
        self._age.set(queue.oldest_seconds)
        self._cache.set(cache_bytes)
        return generate_latest(self._registry)
