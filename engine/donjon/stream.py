"""A running search, as the thread that asked for it sees it."""

import contextlib
import os
import queue
import threading
import weakref
from collections import deque
from typing import Self

from donjon.results import Report
from donjon.search.latch import WAKE_SECONDS, Latch
from donjon.search.reporting import Listener
from donjon.search.searcher import Searcher
from donjon.search.threads import WorkerThread


class Inbox(Listener):
    """Collects one search's reports. It refers to neither its `Analysis` nor its engine, so both can be dropped."""

    def __init__(self, searcher: Searcher) -> None:
        self.unread: deque[Report] = deque()
        self.latest: Report | None = None
        self.stop_requested = self.solved = False
        self.finished = Latch()
        self._news: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._lock = threading.RLock()
        self._searcher: Searcher | None = searcher  # until the search ends
        self._watch: tuple[_Stopper, WorkerThread] | None = None
        self._process = os.getpid()

    def on_report(self, report: Report) -> None:
        self.unread.append(report)
        self.latest = report
        self._news.put(None)

    def on_solved(self, moves: int, has_mate: bool) -> None:
        self.solved = True

    def on_finish(self, report: Report) -> None:
        with self._lock:
            self._searcher = self._watch = None
        self.finished.set()
        self._news.put(None)

    def stop(self) -> None:
        """Stop this search, and never the one after it: while the lock is held, it cannot finish."""
        if os.getpid() != self._process:
            return
        with self._lock:
            self.stop_requested = True
            if self._searcher is not None:
                self._searcher.stop()

    def stop_when_dropped(self, analysis: "Analysis", janitor: WorkerThread) -> None:
        """Have `janitor` stop the search. A `__del__` could swallow a Ctrl-C, or run under a lock that it needs."""
        stopper = _Stopper(analysis, janitor.give)
        stopper.inbox = self
        with self._lock:
            if self._searcher is not None:
                self._watch = stopper, janitor

    def wait(self) -> Report:
        """The last report. Ctrl-C stops the search on its way out."""
        try:
            self._require_same_process()
            self.finished.wait()
        except BaseException:
            self.stop()
            raise
        assert self.latest is not None
        return self.latest

    def wait_for_news(self) -> None:
        """Wait a little for a report or the end. Ctrl-C stops the search on its way out."""
        try:
            self._require_same_process()
            with contextlib.suppress(queue.Empty):
                self._news.get(timeout=WAKE_SECONDS)
        except BaseException:
            self.stop()
            raise

    def _require_same_process(self) -> None:
        if not self.finished.is_set and os.getpid() != self._process:
            raise RuntimeError("an analysis does not survive a fork")


class _Stopper(weakref.ref["Analysis"]):
    """When its analysis is dropped, it is handed to a thread as a job."""

    inbox: Inbox

    def __call__(self) -> None:
        self.inbox.stop()


class Analysis:
    """An iterator over the reports of a search that runs in the background.

    The search stops at its limit, at `stop`, at the end of a `with` block, or when this object is dropped.
    """

    def __init__(self, inbox: Inbox, engine: object, janitor: WorkerThread) -> None:
        self._inbox = inbox
        self._engine = engine  # kept alive for as long as its search is wanted
        inbox.stop_when_dropped(self, janitor)

    @property
    def latest(self) -> Report | None:
        """The newest report, or None before the first."""
        return self._inbox.latest

    @property
    def solved(self) -> bool:
        """Whether a search with a `mate` limit is complete: no mate within it is missing from its last report."""
        return self._inbox.solved

    def stop(self) -> None:
        """End the search. Any thread may call it."""
        self._inbox.stop()

    def wait(self) -> Report:
        """Wait for the search to end, and return its last report."""
        return self._inbox.wait()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Report:
        while True:
            finished = self._inbox.finished.is_set
            try:
                return self._inbox.unread.popleft()
            except IndexError:
                if finished:
                    raise StopIteration from None
            self._inbox.wait_for_news()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self.wait()
