"""What the commands that run engines for a long time share: their arguments and their progress display."""

import argparse
import re
import sys
import time
from collections.abc import Callable
from types import TracebackType
from typing import Self

from donjon_tools.commands.arguments import integer

_SUFFIXES = {"k": 10**3, "m": 10**6, "g": 10**9}


def add_worker_arguments(parser: argparse.ArgumentParser, what: str = "games") -> None:
    """Add `--concurrency` and `--cluster`."""
    parser.add_argument(
        "--concurrency", type=integer(1, 100_000), metavar="N", help=f"{what} at once (default: what the cores hold)"
    )
    parser.add_argument("--cluster", metavar="tcp://HOST:PORT", help="work on the Dask cluster with this scheduler")


def assignment(text: str) -> tuple[str, str]:
    """An argument type for NAME=VALUE."""
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return " ".join(name.split()), value.strip()


def count(text: str) -> int:
    """An argument type for a positive number that may be written 2500000, 2,500,000 or 2.5M."""
    if short := re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]+)?)([kmg])", text.lower()):
        text = str(round(float(short[1]) * _SUFFIXES[short[2]]))
    return integer(1)(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text)


def duration(seconds: float) -> str:
    """A time as H:MM:SS."""
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


class Progress:
    """A live bar on stderr with text under it, or a plain line now and then where stderr is not a terminal."""

    LIVE_INTERVAL = 0.2
    PLAIN_INTERVAL = 10.0

    def __init__(self, total: int | None, unit: str) -> None:
        """`total` is None where it is not known."""
        self._total, self._unit = total, unit
        self._first: tuple[float, int] | None = None
        self._shown = 0.0
        self._live = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True)
            if not console.is_dumb_terminal:
                self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if self._live:
            self._live.stop()

    def update(self, done: int, details: Callable[[], str], total: int | None = None) -> None:
        """Show the state, unless it was shown a moment ago. `details` is called only then; `total` is a new one."""
        self._total = total or self._total
        now = time.monotonic()
        if self._first and now - self._shown < (self.LIVE_INTERVAL if self._live else self.PLAIN_INTERVAL):
            return
        self._shown = now
        self._first = began, before = self._first or (now, done)
        head = f"{done:,} {self._unit}" if self._total is None else f"{done:,}/{self._total:,} {self._unit}"
        if done > before:
            rate = (done - before) / (now - began)
            head += f", {rate:,.0f}/s" if rate >= 100 else f", {rate * 60:,.1f}/min"
            if self._total is not None:
                head += f", {duration(max(self._total - done, 0) / rate)} left"
        if self._live:
            from rich.console import Group
            from rich.progress_bar import ProgressBar
            from rich.text import Text

            bar = ProgressBar(self._total, min(done, self._total or done), width=60)
            self._live.update(Group(Text(head), bar, Text(f"\n{details()}")), refresh=True)
        else:
            text = details()
            print(f"{head}\n{text}" if "\n" in text else f"{head}; {text}", file=sys.stderr, flush=True)

    def note(self, text: str) -> None:
        """Print a line that stays."""
        if self._live:
            self._live.console.print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)
        else:
            print(text, file=sys.stderr, flush=True)
