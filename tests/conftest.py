"""Fixtures that every test folder shares."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.command import run_donjon

settings.register_profile(
    "quick",
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=10_000, derandomize=False)
settings.load_profile("quick")  # `pytest --hypothesis-profile thorough` searches further

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of public test data."""
    folder = os.environ.get("DONJON_TEST_DATA")
    if not folder:
        pytest.skip("needs the public test data: set DONJON_TEST_DATA to its folder")
    if not Path(folder).is_dir():
        pytest.skip(f"needs the public test data: DONJON_TEST_DATA names {folder}, which is not a folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def cli():
    """Runs the `donjon` command: `cli("perft", 3).stdout`."""
    return run_donjon
