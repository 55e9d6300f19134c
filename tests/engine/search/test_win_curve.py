"""Scores and material as chances."""

import pytest

from donjon import Board, Engine
from donjon.search.network import read_network
from donjon.search.win_curve import KNOTS, MIDDLEGAME, LongTailedCurve, WinCurve, material
from tests.engine.networks import random_layered_network, random_network

CURVE = WinCurve(tuple(range(270, 190, -10)), tuple(range(20, 100, 10)))

both_shapes = pytest.mark.parametrize("curve", [CURVE, LongTailedCurve(*CURVE)], ids=["logistic", "long-tailed"])


@both_shapes
def test_a_hundred_centipawns_is_an_even_chance_of_winning_in_the_middlegame(curve):
    assert curve.wdl(curve.score(100), KNOTS[MIDDLEGAME])[0] == 500
    assert curve.wdl(curve.score(-100), KNOTS[MIDDLEGAME])[2] == 500


@both_shapes
def test_the_chances_add_up_and_are_the_same_for_both_sides(curve):
    for amount in (0, 2, 13, 58, 78, 200):
        for score in range(-3000, 3000, 37):
            chances = curve.wdl(score, amount)
            assert sum(chances) == 1000
            assert min(chances) >= 0
            assert chances == curve.wdl(-score, amount)[::-1]


def test_the_curve_is_linear_between_its_knots_and_flat_beyond_them():
    assert CURVE.wdl(150, 5) == WinCurve.flat(265, 25).wdl(150, 5)
    assert CURVE.wdl(150, 0) == WinCurve.flat(270, 20).wdl(150, 40)
    assert CURVE.wdl(150, 200) == WinCurve.flat(200, 90).wdl(150, 40)


def test_format_2_trusts_a_large_lead_less_than_format_1_does(tmp_path):
    wins = []
    for network in random_network(), random_layered_network():
        (tmp_path / "a.nnue").write_bytes(network._replace(curve=WinCurve.flat(200, 80)).pack())
        wins.append(read_network(tmp_path / "a.nnue").curve.wdl(500, 58)[0])
    assert wins == [977, 928]


def test_a_report_has_the_chances_for_the_material_on_the_board(tmp_path):
    network = random_layered_network()._replace(curve=WinCurve((30_000,) * 8, (1, 1, 1, 1, 1, 1, 10**6, 10**6)))
    (tmp_path / "a.nnue").write_bytes(network.pack())
    ending = Board("4k3/pp6/8/8/8/8/PP6/R3K3 w")
    assert (material(Board()), material(ending)) == (78, 9)
    with Engine({"EvalFile": tmp_path / "a.nnue"}) as engine:
        assert engine.analyse(ending, depth=1).score.wdl == (0, 1000, 0)
        assert engine.analyse(Board(), depth=1).score.wdl[1] < 20
