"""Engine processes for the protocol's tests."""

import pytest

from donjon.options import OPTIONS
from tests.uci.pipe import Pipe, errors


@pytest.fixture(scope="module")
def shared_process():
    with Pipe() as pipe:
        yield pipe
        pipe.send("quit")
        assert pipe.finish()[::2] == (0, "")


@pytest.fixture
def uci(shared_process):
    """An idle engine with its default options. One process serves a whole file, as it serves a whole tournament."""
    defaults = [f"setoption name {o.name} value {o.default}" for o in OPTIONS if o.kind != "button"]
    shared_process.ask("stop")
    assert not errors(shared_process.ask("position startpos", *defaults, "ucinewgame"))
    return shared_process


@pytest.fixture
def fresh():
    """A process of the test's own."""
    with Pipe() as pipe:
        yield pipe
