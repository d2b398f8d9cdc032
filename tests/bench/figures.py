"""Taking and reporting measurements."""

import statistics
import time
from dataclasses import dataclass


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    beside: str = ""
    """The raw figures behind a ratio, or the peer's."""

    @property
    def missed(self):
        return (self.at_most is not None and self.value > self.at_most) or (
            self.at_least is not None and self.value < self.at_least
        )

    def __str__(self):
        target = f"≤ {self.at_most:g}" if self.at_most is not None else ""
        target += f"≥ {self.at_least:g}" if self.at_least is not None else ""
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        verdict = ", **missed**" if self.missed else ""
        return f"| {self.what} | {value} {self.unit} | {target}{verdict} | {self.beside} |"


def milliseconds(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - started) * 1000


def median(times):
    return statistics.median(times)


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]
