"""The status as Prometheus metrics."""

from collections.abc import Iterator, Mapping
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from scorelog.services.api.operations.status import status_of
from scorelog.services.api.serving.service import Service
from scorelog.services.queues.failures import counts_by_code


class Metrics(Collector):
    def __init__(self, service: Service, with_reasons: bool) -> None:
        self._service = service
        self._with_reasons = with_reasons

    def collect(self) -> Iterator[Metric]:
        status = status_of(self._service.backend)
        yield CounterMetricFamily("scorelog_appends", "Appends stored.", status.appends)
        for name, meaning, value in (
            ("games", "Games listed.", status.games),
            ("unfolded_games", "Games whose view lags.", status.unfolded_games),
            ("projection_lag_seconds", "Age of the oldest unfolded event.", status.lag_seconds),
            ("stuck_games", "Games with an event that cannot be folded.", status.stuck_games),
            ("workers_suspended", "1 while `rq suspend` holds the workers.", status.suspended),
            ("live_viewers", "Live connections to this process.", self._service.viewers),
        ):
            yield GaugeMetricFamily(f"scorelog_{name}", meaning, value)
        if memory := status.memory:
            yield GaugeMetricFamily("scorelog_redis_memory_bytes", "In use.", memory.used)
            yield GaugeMetricFamily("scorelog_redis_memory_limit_bytes", "At most.", memory.limit)
        yield from self._service.request_times.collect()
        yield from _gauges(
            "queue",
            status.queues,
            queue_depth=("waiting", "Jobs waiting."),
            workers=("workers", "Workers alive."),
            failed_jobs=("failed", "Failed jobs that have not expired."),
        )
        yield from _gauges(
            "projection",
            {report.name: report for report in status.projections},
            projection_behind=("behind", "Appends that a projection has still to take in."),
            projection_behind_seconds=("lag_seconds", "Age of the oldest of them."),
            projection_stuck=("stuck", "1 if a projection cannot get past a game."),
            projection_stuck_games=("stuck_games", "Stuck games that a projection leaves out."),
        )
        yield from _gauges(
            "follower",
            {follower.name: follower for follower in status.followers},
            follower_behind=("behind", "Events that a follower has still to deal with."),
            follower_behind_seconds=("lag_seconds", "Age of the oldest of them."),
        )
        yield from _gauges(
            "webhook",
            {webhook.name: webhook for webhook in status.webhooks},
            webhook_failures=("failures", "How often in a row its next message has failed."),
            webhook_behind_seconds=("lag_seconds", "Age of the oldest event that it has to pass."),
        )
        if self._with_reasons:
            labels = ["queue", "code"]
            failures = CounterMetricFamily("scorelog_job_failures", "Jobs failed.", labels=labels)
            for queue_and_code, count in counts_by_code(self._service.backend.redis).items():
                failures.add_metric(queue_and_code, count)
            yield failures


def _gauges(label: str, reports: Mapping[str, Any], **fields: tuple[str, str]) -> Iterator[Metric]:
    """Yield a gauge for each field of the reports. One that is no number is 1 if it is set."""
    for name, (field, meaning) in fields.items():
        family = GaugeMetricFamily(f"scorelog_{name}", meaning, labels=[label])
        for of, report in reports.items():
            value = getattr(report, field)
            family.add_metric([of], value if isinstance(value, int | float) else bool(value))
        yield family
