"""The worker's side of a run: engines that stay alive from task to task, and leave when the run does."""

import contextlib
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar, cast

IDLE_SECONDS = 30.0  # a cluster's worker outlives a killed runner, so an engine that nobody asks for is closed
MAX_IDLE = 4  # for each thread that runs tasks: a round robin must not hold every engine in every worker


class Closable(Protocol):
    """What can be kept. One that also has `kill()` is ended by it when its run is abandoned mid-task."""

    def close(self) -> None: ...


Kept = TypeVar("Kept", bound=Closable)
Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(eq=False)
class _Resident:
    owner: str | None
    thread: int
    key: Hashable
    value: Closable
    idle_since: float | None = None


_lock = threading.Lock()
_residents: list[_Resident] = []
_current = threading.local()
_sweeper: threading.Thread | None = None


def run_for(owner: str, function: Callable[[Task], Result], task: Task) -> Result:
    """Run a task; what it keeps belongs to `owner`, one run among those that may share this worker."""
    _current.owner = owner
    return function(task)


@contextlib.contextmanager
def kept(key: Hashable, create: Callable[[], Kept]) -> Iterator[Kept]:
    """Borrow the object that an earlier task left under `key`, or a new one from `create`.

    It is closed and forgotten if the block raises, or once its `alive` attribute (if it has one) is false.
    """
    global _sweeper
    wanted = getattr(_current, "owner", None), key
    with _lock:
        resident = next((r for r in _residents if r.idle_since is not None and (r.owner, r.key) == wanted), None)
        if resident:
            resident.idle_since, resident.thread = None, threading.get_ident()
    if resident and not getattr(resident.value, "alive", True):
        _close(lambda other: other is resident)
        resident = None
    if resident is None:
        resident = _Resident(wanted[0], threading.get_ident(), key, create())
        with _lock:
            _residents.append(resident)
            if _sweeper is None:
                _sweeper = threading.Thread(target=_sweep, daemon=True)
                _sweeper.start()
    try:
        yield cast(Kept, resident.value)
    except BaseException:
        _close(lambda other: other is resident)
        raise
    with _lock:
        resident.idle_since = time.monotonic()
        idle = [r for r in _residents if r.idle_since is not None and r.thread == resident.thread]
        surplus = sorted(idle, key=lambda r: r.idle_since or 0)[:-MAX_IDLE]
    if surplus:
        _close(lambda other: other in surplus and other.idle_since is not None)


def evict(owner: str | None) -> None:
    """End what one run (or with None, every run) has kept here, in use or not."""
    with _lock:
        busy = [r.value for r in _residents if owner in (None, r.owner) and r.idle_since is None]
    for value in busy:
        if kill := getattr(value, "kill", None):
            kill()
    _close(lambda r: owner in (None, r.owner) and r.idle_since is not None)


def _close(chosen: Callable[[_Resident], bool]) -> None:
    with _lock:
        leaving = list(filter(chosen, _residents))
        _residents[:] = [resident for resident in _residents if resident not in leaving]
    for resident in leaving:
        resident.value.close()


def _sweep() -> None:
    while True:
        time.sleep(1)
        _close(lambda r: r.idle_since is not None and time.monotonic() - r.idle_since > IDLE_SECONDS)
