"""Whole games under python-chess, counting illegal moves, crashes and losses on time.

It passes its arguments to the driver, which lives with the tests: see `--help`. By default, 200 games at 1+0.01.
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    driver = [sys.executable, "-m", "tests.uci.games", *sys.argv[1:]]
    sys.exit(subprocess.call(driver, cwd=Path(__file__).resolve().parent.parent))
