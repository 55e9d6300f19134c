"""Which build of the search this processor gets."""

import functools
import importlib
import importlib.util
import os
from types import ModuleType

from donjon.core.rules import cpu_targets
from donjon.errors import ResourceError

TARGETS = ("baseline", "avx2", "avx512bw", "avx512", "neon", "dotprod")


def built_targets() -> list[str]:
    """The targets that are installed and that this processor can run, slowest first."""
    return [name for name in cpu_targets() if importlib.util.find_spec(f"donjon.core.native_{name}")]


@functools.cache
def target() -> str:
    """The best target, or the one that DONJON_CPU names."""
    built = built_targets()
    if not built:
        raise ResourceError("this install has no build of the search for this processor: install Donjon again")
    asked = os.environ.get("DONJON_CPU", "").strip().lower() or built[-1]
    if asked in built:
        return asked
    if asked not in TARGETS:
        cause = "which is not a CPU target"
    elif asked not in cpu_targets():
        cause = "which this processor lacks"
    else:
        cause = "which this install was built without"
    raise ResourceError(f"DONJON_CPU asks for {asked!r}, {cause}; choose from {', '.join(built)}")


def native() -> ModuleType:
    """The search's extension module at that target."""
    return importlib.import_module(f"donjon.core.native_{target()}")
