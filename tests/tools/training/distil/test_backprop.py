"""The compiled passes, against the network written out plainly in floats."""

import importlib
import random

import numpy as np
import pytest

from donjon import Board
from donjon.core.cpu import built_targets
from donjon.search.native import native
from donjon.search.network import NetworkFile
from donjon_tools.training.data.games import SIDE_MOVE, pack_move
from donjon_tools.training.distil import model
from donjon_tools.training.distil.settings import ZONE_MAPS
from donjon_tools.training.scale import TEACHER_CURVE, TEACHER_SCALE

WIDTH, ZONES = 256, 8
SPECIAL_MOVES = "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 cxb8=Q O-O Ke2 Rxb8 Kf3 Kh8 Kg3 a6"


@pytest.fixture(scope="module")
def network():
    rng = np.random.default_rng(1)
    weights = model.random_model(ZONES, WIDTH, rng)
    for part in weights:
        part += rng.normal(0, 0.05, part.shape)
    weights.bias[:] += 0.2
    return NetworkFile(2, ZONE_MAPS[ZONES], WIDTH, TEACHER_CURVE, model.quantise(weights))


def view(board, white):
    king = board.king(white) ^ (0 if white else 56)
    mirror = 7 if king & 4 else 0
    return ZONE_MAPS[ZONES][king // 8 * 4 + (king ^ mirror) % 8], mirror


def inputs_of(board, white):
    zone, mirror = view(board, white)
    return [
        zone * 768 + (2 * (piece.piece_type - 1) + (piece.color != white)) * 64 + (square ^ mirror ^ 56 * (not white))
        for square in range(64)
        if (piece := board.piece_at(square))
    ]


def describe(board):
    return inputs_of(board, board.turn), inputs_of(board, not board.turn), (board.occupied.bit_count() - 1) // 4


def output(weights, described, rounding=None):
    """`rounding` is a list. An empty one gets what rounding takes off the products; a full one takes that off."""
    *sides, bucket = described
    sums = [(weights.inputs[rows].sum(axis=0, dtype=float) + weights.bias).clip(0, 127 / 128) for rows in sides]
    products = np.concatenate([side[: WIDTH // 2] * side[WIDTH // 2 :] for side in sums])
    if rounding is not None:
        rounding[:] = rounding or [products % (1 / 128)]
        products -= rounding[0]
    head = model.head_parts(weights.heads)[bucket]
    sparse = products @ head["sparse"] + head["sparse_bias"]
    dense = np.concatenate([sparse, sparse**2]).clip(0, 1) @ head["dense"] + head["dense_bias"]
    return dense.clip(0, 1) @ head["output"] + head["output_bias"] + 2 * sparse[-1]


def test_the_engine_scores_as_the_floats_do(network):
    rng, board, core, weights = (
        random.Random(3),
        Board(),
        native.Core(native.Network(network)),
        model.dequantise(network),
    )
    scores = []
    while (moves := board.legal_moves) and board.ply() < 300:
        board.push(rng.choice(moves))
        described = describe(board)
        scores.append(
            (core.evaluate(board, -1), 400 * output(weights, described, []), 400 * output(weights, described))
        )
    engine, rounded, exact = np.array(scores).T
    assert engine.std() > 100
    assert np.abs(engine - rounded).max() < 2
    assert np.abs(engine - exact).mean() < engine.std() / 10


def test_quantising_undoes_dequantising(network):
    assert model.quantise(model.dequantise(network)) == network.weights


def packed(entries):
    return np.array(entries, "<u2").tobytes()


def learner_of(kernels, network, discount=0):
    rows, rounded = ZONES * 768 + 1, np.frombuffer(network.weights, np.uint8)
    inputs, heads = np.zeros((rows, WIDTH + kernels.ROW_PADDING), np.float32), model.blank_heads(WIDTH)
    hits = np.zeros(rows, np.uint32)
    return kernels.Learner(network, rounded, inputs, hits, heads, TEACHER_SCALE, 0, discount), inputs, heads


@pytest.mark.parametrize("target", built_targets())
def test_gradients_agree_with_finite_differences(network, target):
    kernels = importlib.import_module(f"donjon_tools.training.kernels_{target}")
    rng, board, weights = np.random.default_rng(2), Board(), model.dequantise(network)
    entries, samples, counter = [], [], learner_of(kernels, network)[0]
    for san in SPECIAL_MOVES.split():
        for move, mark in [*((move, SIDE_MOVE) for move in board.legal_moves[::3]), (board.parse_san(san), 0)]:
            score, labelled = int(rng.integers(-300, 300)), board.copy()
            entry = pack_move(move) | mark, score % 65536
            if mark:
                labelled.push(move)
            if counter.learn_records([(board, packed([entry]), 1)], 0)[0]:
                samples.append((describe(labelled), -score if mark else score, []))
            entries.append(entry)
        board.push_san(san)
    assert len(samples) > 20

    def loss():
        misses = (np.tanh(output(weights, at, fix) / 2) - np.tanh(cp / TEACHER_SCALE / 2) for at, cp, fix in samples)
        return sum(miss**2 for miss in misses) / 4

    learner, inputs, heads = learner_of(kernels, network)
    totals = learner.learn_records([(Board(), packed(entries), 1)], 0)
    assert totals[:2] == pytest.approx((len(samples), loss()), rel=0.01)

    used = {row for (ours, theirs, _), _, _ in samples for row in ours + theirs}
    assert set(np.flatnonzero(np.abs(inputs[:-1]).max(axis=1) > 1e-6)) <= used
    places = [(weights.inputs, inputs, (row, np.abs(inputs[row]).argmax())) for row in sorted(used)[::4]]
    places += [(weights.bias, inputs[-1], at) for at in np.abs(inputs[-1]).argsort()[-5:]]
    for name in model.head_parts(heads).dtype.names[:-1]:
        values, slopes = model.head_parts(weights.heads)[name], model.head_parts(heads)[name]
        places += [(values, slopes, np.unravel_index(at, slopes.shape)) for at in np.abs(slopes).argsort(None)[-2:]]
    for values, slopes, place in places:
        value, step, losses = values[place], 2**-15, []
        for moved in (value, value - step):  # from below: a sum at the top of its range still has a slope
            values[place] = moved
            losses.append(loss())
        values[place] = value
        assert (losses[0] - losses[1]) / step == pytest.approx(slopes[place], rel=0.05, abs=3e-3), place


@pytest.mark.parametrize("target", built_targets())
@pytest.mark.parametrize("discount", [0, 0.8])
def test_a_miss_is_discounted_by_those_before_it_in_its_own_line(network, target, discount):
    kernels = importlib.import_module(f"donjon_tools.training.kernels_{target}")
    board, weights, entries, slopes, line_miss = Board(), model.dequantise(network), [], [], None
    for san, score in {"e4": 300, "e5": -250, "Nf3": 40, "Nc6": -320, "Bb5": 280}.items():
        sign = 1 if board.turn else -1
        predicted = 0.5 + np.tanh(output(weights, describe(board), []) / 2) / 2
        miss = sign * (predicted - 0.5 - np.tanh(score / TEACHER_SCALE / 2) / 2)
        slopes.append(2 * sign * (miss - discount * (line_miss or 0)) * predicted * (1 - predicted))
        line_miss = miss if line_miss is None else (line_miss + miss) / 2
        entries.append((pack_move(board.push_san(san)), score % 65536))
    learner, _, heads = learner_of(kernels, network, discount)
    assert learner.learn_records([(Board(), packed(entries), 1)] * 2, 0)[0] == 2 * len(entries)
    assert model.head_parts(heads)["output_bias"].sum() == pytest.approx(2 * sum(slopes), abs=2e-3)
