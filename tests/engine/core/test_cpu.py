"""Every build of the search gives the same numbers."""

import platform
from pathlib import Path

import pytest

from donjon.core.cpu import TARGETS, built_targets, target
from donjon.core.rules import cpu_targets


def bench_nodes(cli, name):
    nodes, word, *_ = cli("bench", 10, env={"DONJON_CPU": name}).stdout.splitlines()[-1].split()
    assert word == "nodes"
    return int(nodes)


@pytest.mark.parametrize("name", [name for name in cpu_targets() if name != "baseline"])
def test_a_target_has_the_bench_count_of_the_scalar_one(cli, name):
    if not {name, "baseline"} <= set(built_targets()):
        pytest.skip("this build left out a target: run `make build`")
    assert name in cli("--version", env={"DONJON_CPU": name}).stdout
    assert bench_nodes(cli, name) == bench_nodes(cli, "baseline") > 10_000


@pytest.mark.skipif((platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="reads Linux's x86 flags")
def test_the_targets_are_those_that_linux_says_the_processor_has():
    flags = set(Path("/proc/cpuinfo").read_text(encoding="utf-8").split())
    avx2 = {"avx2", "fma", "bmi1", "bmi2", "abm", "popcnt"}
    avx512bw = avx2 | {"avx512f", "avx512dq", "avx512bw", "avx512vl"}
    needs = {"baseline": set(), "avx2": avx2, "avx512bw": avx512bw, "avx512": avx512bw | {"avx512_vnni"}}
    assert cpu_targets() == [name for name in needs if needs[name] <= flags]


def test_the_best_target_is_the_default(cli):
    assert f"({built_targets()[-1]})" in cli("--version", env={"DONJON_CPU": ""}).stdout
    assert target() in built_targets()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("sse9", "not a CPU target"),
        (next(name for name in TARGETS if name not in cpu_targets()), "this processor lacks"),
    ],
)
def test_a_target_that_cannot_run_is_a_clear_error(cli, name, cause):
    done = cli("go", "depth", 1, env={"DONJON_CPU": name})
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
