"""What setup.py chooses to compile, on systems that this may not be."""

import os
import runpy
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

X86, ARM = ["baseline", "avx2", "avx512bw", "avx512"], ["baseline", "neon", "dotprod"]


@pytest.fixture
def setup():
    names = runpy.run_path(str(Path(__file__).parents[1] / "setup.py"))
    with mock.patch.dict(os.environ):
        for variable in ("ARCHFLAGS", "DONJON_TARGETS", "DONJON_LEVELS", "DONJON_EXTENSIONS"):
            os.environ.pop(variable, None)
        yield SimpleNamespace(**names)


@pytest.mark.parametrize(
    ("system", "machine", "targets"),
    [
        ("linux-x86_64", "x86_64", X86),
        ("linux-aarch64", "aarch64", ARM),
        ("linux-riscv64", "riscv64", ["baseline"]),
        ("win-amd64", "AMD64", X86),
        ("win-arm64", "ARM64", ARM),
        ("macosx-14.0-arm64", "arm64", ARM),
        ("macosx-10.13-universal2", "arm64", ARM),
        ("macosx-10.13-universal2", "x86_64", X86),
    ],
)
def test_a_machine_gets_its_own_targets(setup, system, machine, targets):
    with mock.patch("sysconfig.get_platform", lambda: system), mock.patch("platform.machine", lambda: machine):
        setup.build_for_this_mac()
        assert setup.targets() == targets
    assert os.environ.get("ARCHFLAGS") == (f"-arch {machine}" if "universal2" in system else None)


@pytest.mark.parametrize("variable", ["DONJON_TARGETS", "DONJON_LEVELS"])
def test_a_variable_chooses_the_targets(setup, variable):
    os.environ[variable] = "baseline,neon,dotprod"
    assert setup.targets() == ARM
    os.environ[variable] = "sse9"
    with pytest.raises(SystemExit, match=f"{variable} names 'sse9'; choose from baseline"):
        setup.targets()


def test_the_search_can_be_built_alone(setup):
    os.environ.update(DONJON_EXTENSIONS="native", DONJON_TARGETS="avx2")
    assert [extension.name for extension in setup.extensions()] == ["donjon.core.native_avx2"]


@pytest.mark.parametrize(("compiler", "flag"), [("msvc", "/fp:fast"), ("unix", "-fassociative-math")])
def test_only_the_trainer_may_reorder_float_sums(setup, compiler, flag):
    assert flag in setup.compiler_flags("donjon_tools.training.kernels_avx2", compiler)
    assert flag not in setup.compiler_flags("donjon.core.native_avx2", compiler)
