"""A chess clock."""

import math
import re
import time
from typing import NamedTuple

from donjon import BLACK, WHITE

MAX_MINUTES = 6000

_NUMBER = r"\d{1,6}(?:[.,]\d{1,6})?"
_CONTROL = re.compile(rf"\s*({_NUMBER})\s*(?:[+|]\s*({_NUMBER}))?\s*", re.ASCII)
_READING = re.compile(r"(?:(\d{1,4}):)?(\d\d?):(\d\d(?:\.\d{1,6})?)", re.ASCII)


class TimeControl(NamedTuple):
    """Seconds for the game, and seconds added after each move."""

    base: float
    increment: float = 0

    @classmethod
    def parse(cls, text: str, unit: int) -> "TimeControl | None":
        """From "BASE" or "BASE+INCREMENT", where the base counts `unit` seconds. None for anything else."""
        match = _CONTROL.fullmatch(text)
        if not match:
            return None
        base, increment = (float(number.replace(",", ".")) for number in match.groups("0"))
        return cls(base * unit, increment) if 0 < base * unit <= MAX_MINUTES * 60 else None

    def __str__(self) -> str:
        """As PGN's TimeControl tag writes it."""
        return f"{self.base:g}+{self.increment:g}" if self.increment else f"{self.base:g}"


class Clock:
    """The two sides' times. One side's runs from `start` to `stop`."""

    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.banked = {WHITE: control.base, BLACK: control.base}
        self._running: tuple[bool, float] | None = None

    def left(self, color: bool) -> float:
        """Seconds, never below zero."""
        spent = time.monotonic() - self._running[1] if self._running and self._running[0] == color else 0
        return max(self.banked[color] - spent, 0)

    def start(self, color: bool) -> None:
        """Run that side's time."""
        self.stop()
        self._running = (color, time.monotonic())

    def stop(self) -> None:
        """Run neither side's time."""
        if self._running:
            color = self._running[0]
            self.banked[color], self._running = self.left(color), None


def write_time(seconds: float, *, hours: bool = False) -> str:
    """As a clock shows it, such as "4:59" or "1:30:00"."""
    minutes, second = divmod(math.ceil(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if hours or minutes >= 60 else f"{minutes}:{second:02}"


def read_time(text: str) -> float | None:
    """The seconds that `write_time` wrote, or None."""
    match = _READING.fullmatch(text)
    return int(match[1] or 0) * 3600 + int(match[2]) * 60 + float(match[3]) if match else None
