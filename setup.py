"""Builds the extensions: the rules once, and the search and the trainer once for each CPU target.

DONJON_TARGETS=avx2,…       builds only those targets. DONJON_LEVELS is its older name.
DONJON_EXTENSIONS=rules,…   builds only those extensions, of rules, syzygy, native and kernels; or `none`.
DONJON_TUNE=1               makes the search's parameters UCI options.
DONJON_DEBUG=1              asserts the search's invariants, and adds bounds checks, AddressSanitizer and UBSan.
"""

import os
import platform
import sysconfig
import tomllib
from collections.abc import Sequence
from pathlib import Path

import polib
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("engine/donjon/core")
HEADERS = CORE / "platform"
TRAINING = Path("tools/donjon_tools/training")
LOCALES = Path("engine/donjon/locale")
TUNE = os.environ.get("DONJON_TUNE") == "1"
DEBUG = os.environ.get("DONJON_DEBUG") == "1"
VARIANT = "-tune" * TUNE + "-debug" * DEBUG
GENERATED = Path(f"build/generated{VARIANT}")

# Keep these in step with the detection in cpu.h.
AVX2 = ["-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mlzcnt", "-mpopcnt"]
AVX512BW = [*AVX2, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"]
GCC_FLAGS = {
    "baseline": [],
    "avx2": AVX2,
    "avx512bw": AVX512BW,
    "avx512": [*AVX512BW, "-mavx512vnni"],
    "neon": [],
    "dotprod": ["-march=armv8.2-a+dotprod"],
}
MSVC_FLAGS = {"avx2": ["/arch:AVX2"], "avx512bw": ["/arch:AVX512"], "avx512": ["/arch:AVX512"]}
# What the compiler needs to vectorise the trainer's sums. -ffast-math would also change the whole process's floats.
GCC_VECTOR_FLOATS = [
    "-fassociative-math",
    "-ffinite-math-only",
    "-fno-math-errno",
    "-fno-signed-zeros",
    "-fno-trapping-math",
]
MSVC_VECTOR_FLOATS = ["/fp:fast"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": DEBUG,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "embedsignature": True,
    "binding": False,
}


def chosen(variable: str, choices: Sequence[str]) -> list[str]:
    """The names that an environment variable lists, if it is set."""
    names = os.environ.get(variable, "").replace(",", " ").split()
    for name in names:
        if name not in choices:
            raise SystemExit(f"{variable} names {name!r}; choose from {', '.join(choices)}")
    return names


def build_for_this_mac() -> None:
    """python.org's Python compiles for Intel and ARM at once, but a target's flags suit only one of them."""
    if sysconfig.get_platform().endswith("universal2"):
        os.environ.setdefault("ARCHFLAGS", f"-arch {platform.machine()}")


def targets() -> list[str]:
    if names := chosen("DONJON_TARGETS", list(GCC_FLAGS)) or chosen("DONJON_LEVELS", list(GCC_FLAGS)):
        return names
    machine = os.environ.get("ARCHFLAGS") or sysconfig.get_platform()
    if machine.endswith(("x86_64", "amd64")) and "arm64" not in machine:
        return ["baseline", "avx2", "avx512bw", "avx512"]
    if machine.endswith(("aarch64", "arm64")) and "x86_64" not in machine:
        return ["baseline", "neon", "dotprod"]
    return ["baseline"]


def extension(source: Path, target: str = "baseline") -> Extension:
    module = ".".join(source.with_suffix("").parts[1:])
    macros = [(f"DONJON_{target.upper()}", "1")]
    headers = [str(header) for header in sorted(HEADERS.glob("*.h"))]
    return Extension(module, [str(source)], include_dirs=[str(HEADERS)], define_macros=macros, depends=headers)


def extensions() -> list[Extension]:
    by_name = {
        "native": [extension(CORE / f"native_{target}.pyx", target) for target in targets()],
        "kernels": [extension(TRAINING / f"kernels_{target}.pyx", target) for target in targets()],
        "rules": [extension(CORE / "rules.pyx")],
        "syzygy": [extension(CORE / "syzygy.pyx")],
        "none": [],
    }
    return [each for name in chosen("DONJON_EXTENSIONS", list(by_name)) or by_name for each in by_name[name]]


def compiler_flags(module: str, compiler: str) -> list[str]:
    target, is_trainer = module.rpartition("_")[2], ".kernels_" in module
    if compiler == "msvc":
        return ["/O2", *MSVC_FLAGS.get(target, []), *MSVC_VECTOR_FLOATS * is_trainer]
    mode = ["-O1", "-g", *SANITIZERS] if DEBUG else ["-O3", "-g0"]
    return [*mode, *GCC_FLAGS.get(target, []), *GCC_VECTOR_FLOATS * is_trainer]


def write_if_changed(path: Path, content: bytes) -> None:
    """A file that is left alone does not make the next build compile again."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def write_parameters() -> None:
    """Turn parameters.toml into Cython: constants, or in a tuning build variables with a setter."""
    groups = tomllib.loads((CORE / "search/parameters.toml").read_text(encoding="utf-8"))
    option_names = groups.pop("option_names", {})
    table = {name: numbers for group in groups.values() for name, numbers in group.items()}
    options = {name: (option_names.get(name, name), *numbers) for name, numbers in table.items() if TUNE}
    lines = [f"cdef enum: ASSERTING = {DEBUG:d}", "cdef:" if TUNE else "cdef enum:"]
    lines += [f"    {'int ' * TUNE}{name.upper()} = {value}" for name, (value, _, _) in table.items()]
    lines += [f"PARAMETERS = {list(options.values())}", "def set_parameter(name, int value):"]
    for name, (option, *_) in options.items():
        lines += [f"    global {name.upper()}", f"    if name == {option!r}: {name.upper()} = value; return"]
    write_if_changed(GENERATED / "parameters.pxi", "\n".join([*lines, "    raise KeyError(name)\n"]).encode())


def write_translations() -> None:
    """Compile each .po for gettext. English gets an empty catalogue, so that a user can prefer it to another."""
    catalogues = {"en": polib.POFile()} | {path.stem: polib.pofile(str(path)) for path in LOCALES.glob("*.po")}
    for code, catalogue in catalogues.items():
        write_if_changed(LOCALES / code / "LC_MESSAGES/donjon.mo", catalogue.to_binary())


class BuildWithFlags(build_ext):
    """Gives each target the flags of the compiler in use, and each variant its own folder."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.build_temp += VARIANT
        self.parallel = self.parallel or os.cpu_count()

    def build_extension(self, ext: Extension) -> None:
        ext.extra_compile_args = compiler_flags(ext.name, self.compiler.compiler_type)
        ext.extra_link_args = SANITIZERS if DEBUG and self.compiler.compiler_type != "msvc" else []
        super().build_extension(ext)


if __name__ == "__main__":
    build_for_this_mac()
    write_parameters()
    write_translations()
    setup(
        ext_modules=cythonize(
            extensions(),
            include_path=["engine", str(CORE), str(GENERATED)],
            build_dir=f"build/cython{VARIANT}",
            compiler_directives=DIRECTIVES,
        ),
        cmdclass={"build_ext": BuildWithFlags},
    )
