"""The move picker hands out each legal move exactly once, whatever the tables suggest."""

import random
from itertools import pairwise

import pytest

from donjon import Board
from tests.engine.core.board.test_oracle import random_games

# Qxd5 and Nxd5 lose material to the pawn, gxh5 wins a rook, and axb5 a pawn.
TACTICS = "4k3/8/4p3/1p1p3r/P5P1/4N3/8/3QK3 w - - 0 1"
CROWDED = {
    "218 moves": "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "more bad captures than are put off": "rnbqnbrk/PPPPPP1p/7p/8/8/8/8/K7 w - - 0 1",
}


def names(moves):
    return sorted(move.uci() for move in moves)


def is_noisy(board, move):
    return board.is_capture(move) or move.promotion is not None


@pytest.mark.parametrize("chess960", [False, True])
def test_each_legal_move_comes_exactly_once(workbench, chess960):
    rng = random.Random(1)
    earlier = []
    for board, oracle in random_games(2, chess960, games=9, plies=150):
        legal = board.legal_moves
        for _ in range(4):
            # A hint may be legal, left from another position, any 16 bits, or absent.
            hints = [*rng.sample(legal, min(len(legal), 2)), *earlier[:1], rng.getrandbits(16), 0]
            tt_move, killer = rng.choices(hints, k=2)
            picked = workbench.pick_moves(board, tt_move, killer, history_seed=rng.getrandbits(32))
            assert names(picked) == names(oracle.legal_moves), (oracle.fen(), tt_move, killer)
        earlier = [rng.choice(legal).from_square | rng.choice(legal).to_square << 6] if legal else []


@pytest.mark.parametrize("fen", CROWDED.values(), ids=CROWDED)
def test_a_crowded_position_loses_no_move(workbench, fen):
    board = Board(fen)
    for hint in board.legal_moves:
        assert names(workbench.pick_moves(board, hint, hint, history_seed=1)) == names(board.legal_moves)


def test_the_quiescence_search_gets_each_capture_and_promotion_once(workbench):
    rng = random.Random(2)
    for board, _ in random_games(3, False, games=6, plies=150):
        hint = rng.choice([0, *board.legal_moves])
        noisy = [move for move in board.legal_moves if is_noisy(board, move)]
        assert names(workbench.pick_moves(board, hint, hint, noisy_only=True)) == names(noisy), board.fen()


def test_the_order_is_tt_move_good_captures_killer_quiet_moves_bad_captures(workbench):
    board = Board(TACTICS)
    picked = [board.san(move) for move in workbench.pick_moves(board, board.parse_san("Kf2"), board.parse_san("a5"))]
    assert picked[:4] == ["Kf2", "gxh5", "axb5", "a5"]
    assert set(picked[-2:]) == {"Nxd5", "Qxd5"}


@pytest.mark.parametrize("side", "wb")
def test_quiet_moves_that_threaten_nothing_come_by_their_history(workbench, side):
    board = Board(f"r1b1k2r/n2q2b1/pppppppp/8/8/PPPPPPPP/N2Q2B1/R1B1K2R {side} - - 0 1")
    histories = [workbench.quiet_history(move) for move in workbench.pick_moves(board, history_seed=5)]
    assert max(histories) - min(histories) > 20_000
    assert max(later - earlier for earlier, later in pairwise(histories)) < 48  # the picker's sums are rounded


@pytest.mark.parametrize("after", range(8))
def test_skipping_the_quiet_moves_skips_no_capture(workbench, after):
    board = Board(TACTICS)
    picked = workbench.pick_moves(board, killer=board.parse_san("a5"), skip_quiet_after=after)
    assert sorted(board.san(move) for move in picked if board.is_capture(move)) == ["Nxd5", "Qxd5", "axb5", "gxh5"]
    assert len(picked) == max(after, 2) + 2
