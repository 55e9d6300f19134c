"""Waiting for other processes in tests."""

import time

import psutil


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the wait timed out"
        time.sleep(0.05)
    return value


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until_gone(pids):
    pids = set(pids)
    assert pids
    wait_until(lambda: not any(map(is_running, pids)), timeout=30)
