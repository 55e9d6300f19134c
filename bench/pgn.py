"""Reading PGN with every move checked, against python-chess, and the memory that ten times the file takes."""

import argparse
import platform
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from measuring import print_table
from oracle import add_data_argument, time_python_chess

from donjon import read_pgn

FILES = {"lichess-games.pgn": "yes", "world-matches.pgn": "no"}
RUNS = 3


def read(path: Path, *, tree: bool = False) -> tuple[int, float]:
    """The main lines' moves, and the CPU seconds. `tree` also builds the nodes with their comments."""
    started = time.process_time()
    moves = sum(len(game.nodes if tree else game.mainline_moves()) for game in read_pgn(path))
    return moves, time.process_time() - started


def peak_kilobytes(path: Path) -> int:
    """The scanner allocates through Python, so tracemalloc sees it too."""
    tracemalloc.start()
    read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak // 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    folder = parser.parse_args().data / "pgn"
    rows = []
    for name, comments in FILES.items():
        path = folder / name
        moves, seconds = min(read(path) for _ in range(RUNS))
        _, tree_seconds = min(read(path, tree=True) for _ in range(RUNS))
        theirs = min(time_python_chess("pgn", path) for _ in range(RUNS))
        if moves != theirs.counted:
            sys.exit(f"{name}: Donjon read {moves} moves, and python-chess {theirs.counted}")
        with tempfile.TemporaryDirectory() as scratch:
            tenfold = Path(scratch, name)
            tenfold.write_bytes((path.read_bytes() + b"\n") * 10)
            memory = f"{peak_kilobytes(path)} / {peak_kilobytes(tenfold)} kB"
        speeds = f"{moves / seconds:,.0f}", f"{moves / theirs.seconds:,.0f}"
        ratios = f"{theirs.seconds / seconds:.0f}×", f"{theirs.seconds / tree_seconds:.0f}×"
        rows.append((name, comments, *speeds, *ratios, memory))
    print_table(
        (
            "File",
            "Comments",
            "Moves a second",
            "python-chess",
            "Ratio",
            "With `nodes`",
            "Peak memory, 1× / 10× the file",
        ),
        rows,
        f"CPU time, best of {RUNS}; Python {platform.python_version()}, python-chess {theirs.version}.",
    )


if __name__ == "__main__":
    main()
