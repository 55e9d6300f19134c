"""Timing python-chess, which only the tests may import, and finding the public data."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SCRIPT = Path(__file__).parents[1] / "tests" / "python_chess_timings.py"


class Timing(NamedTuple):
    """What python-chess counted, in how many CPU seconds."""

    counted: int
    seconds: float
    version: str


def time_python_chess(*arguments: object) -> Timing:
    """Run it on this interpreter."""
    command = [sys.executable, str(SCRIPT), *map(str, arguments)]
    counted, seconds, version = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    return Timing(int(counted), float(seconds), version)


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--data`, which defaults to the tests' folder."""
    folder = os.environ.get("DONJON_TEST_DATA")
    parser.add_argument(
        "--data", type=Path, default=folder, required=not folder, help="the public data (default: DONJON_TEST_DATA)"
    )
