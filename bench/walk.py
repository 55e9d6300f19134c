"""Walking the move tree from Python, every leaf pushed and popped, against bulletchess and python-chess.

All three run on this interpreter, which must be new enough for `pip install bulletchess chess`.
"""

import argparse
import platform
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from measuring import print_table
from oracle import time_python_chess

from donjon import STARTING_FEN, Board

POSITIONS = {
    "Start": (STARTING_FEN, 5),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4),
    "Rook ending": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5),
}
RUNS = 3


def walk(board: Board, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += walk(board, depth - 1)
        board.pop()
    return leaves


def walk_bulletchess(board: Any, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for move in board.legal_moves():
        board.apply(move)
        leaves += walk_bulletchess(board, depth - 1)
        board.undo()
    return leaves


def speed(function: Callable[[Any, int], int], board: object, depth: int, leaves: int) -> float:
    """Leaves a CPU second."""
    started = time.process_time()
    if (counted := function(board, depth)) != leaves:
        sys.exit(f"{function.__name__} counted {counted} leaves, not {leaves}")
    return leaves / (time.process_time() - started)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        import bulletchess
    except ImportError:
        sys.exit("bulletchess is not installed: on Python 3.13, pip install bulletchess")
    rows = []
    for name, (fen, depth) in POSITIONS.items():
        leaves = walk(Board(fen), depth)
        ours = max(speed(walk, Board(fen), depth, leaves) for _ in range(RUNS))
        theirs = max(speed(walk_bulletchess, bulletchess.Board.from_fen(fen), depth, leaves) for _ in range(RUNS))
        slow = time_python_chess("walk", fen, depth - 1)
        speeds = (f"{value / 1e6:.2f}" for value in (ours, theirs, slow.counted / slow.seconds))
        rows.append((f"{name}, depth {depth}", *speeds, f"{ours / theirs:.2f}×"))
    print_table(
        ("Position", "Donjon", "bulletchess", "python-chess", "Donjon to bulletchess"),
        rows,
        f"Millions of leaves a CPU second, best of {RUNS}; Python {platform.python_version()}, bulletchess "
        f"{version('bulletchess')}, python-chess {slow.version} (one run, a ply less deep).",
    )


if __name__ == "__main__":
    main()
