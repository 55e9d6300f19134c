"""The roots that training lines start from."""

import struct

import chess
import numpy as np
import pytest

from donjon.search.native import native
from donjon.search.network import SHIPPED_NETWORK, read_network
from donjon_tools.training.distil import pool
from donjon_tools.training.kernels import kernels


@pytest.fixture(scope="module")
def roots():
    core = native.Core(native.Network(read_network(SHIPPED_NETWORK)))
    packed = pool.play_games(core, 1, 3000, np.random.default_rng(1))
    return np.frombuffer(packed, np.uint8).reshape(-1, kernels.ROOT_BYTES)


def board_of(root):
    occupied, nibbles, _, side = struct.unpack("<Q16sIB3x", root)
    board = chess.Board(None)
    board.turn = not side
    for index, square in enumerate(chess.SquareSet(occupied)):
        piece_type, colour = divmod(int.from_bytes(nibbles, "little") >> 4 * index & 15, 2)
        board.set_piece_at(square, chess.Piece(piece_type + 1, not colour))
    return board


def root_of(board):
    pieces = [piece for _, piece in sorted(board.piece_map().items())]
    nibbles = sum(2 * (piece.piece_type - 1) + (not piece.color) << 4 * index for index, piece in enumerate(pieces))
    return struct.pack("<Q16sIB3x", int(board.occupied), nibbles.to_bytes(16, "little"), 0, not board.turn)


def test_the_pool_keeps_the_newest_roots_and_draws_them_evenly(roots, monkeypatch):
    monkeypatch.setattr(pool, "CAPACITY", 1000)
    monkeypatch.setattr(pool, "SPLICED_SHARE", 0)
    ring = pool.Pool()
    for part in np.array_split(roots, 30):
        ring.add(part.tobytes())
    rng = np.random.default_rng(1)
    drawn = pool.into_batches(ring.draw(25600, rng), 100, rng)
    assert drawn.shape == (100, 256, kernels.ROOT_BYTES)
    assert set(map(bytes, drawn.reshape(-1, kernels.ROOT_BYTES))) == set(map(bytes, roots[-1000:]))


def test_many_roots_drawn_are_new_and_all_of_those_are_legal(roots):
    ring = pool.Pool()
    ring.add(roots.tobytes())
    drawn = ring.draw(2048, np.random.default_rng(1))
    new = set(map(bytes, drawn)) - set(map(bytes, roots))
    assert len(new) > len(drawn) / 3
    assert [board.fen() for board in map(board_of, new) if not board.is_valid()] == []


def test_random_endings_are_legal():
    endings = np.frombuffer(kernels.random_endings(10_000, 1), np.uint8).reshape(-1, kernels.ROOT_BYTES)
    assert [board.fen() for board in map(board_of, endings) if not board.is_valid()] == []


def test_checks_from_the_two_wings_are_not_joined():
    fens = ["8/8/8/8/Q2k4/8/1K6/5R2 b - - 0 1", "8/8/8/8/3k1R2/8/QK6/8 b - - 0 1"]
    packed = bytearray(b"".join(root_of(chess.Board(fen)) for fen in fens) * 32)
    children = np.frombuffer(packed, np.uint8).reshape(-1, kernels.ROOT_BYTES)
    kernels.splice_roots(children, 1)
    assert {board_of(child).fen() for child in children} - set(fens) == {"8/8/8/8/3k4/8/QK6/5R2 b - - 0 1"}


def test_a_spliced_root_has_one_wing_of_each_parent(roots):
    parents = pool.by_material(roots)[1500:1530]
    children = parents.copy()
    kernels.splice_roots(children, 1)
    assert (children != parents).any()

    def on(files, root):
        return board_of(root).piece_map(mask=sum(chess.BB_FILES[files]))

    wings = [(slice(cut), slice(cut, 8)) for cut in (3, 4, 5)]
    for child in children:
        assert any(
            all(on(files, child) in [on(files, parent) for parent in parents] for files in halves) for halves in wings
        )
