"""Fitting the win curve, on results drawn from a known one."""

import math

import numpy as np
import pytest

from donjon.search.network import SHIPPED_NETWORK, read_network
from donjon.search.win_curve import KNOTS, WinCurve
from donjon_tools.training import calibration
from donjon_tools.training.calibration import SCORES, count_results, deciles, fit_knots, fit_logistic
from tests.engine.networks import random_layered_network, random_network

TRUE = WinCurve(tuple(140 - knot for knot in KNOTS), tuple(20 + knot // 2 for knot in KNOTS))


def counts_of(curve, amounts):
    counts = np.zeros((2, KNOTS[-1] + 1, len(SCORES)))
    for amount in amounts:
        counts[:, amount] = [curve.wdl(score, amount)[0] for score in SCORES], [1000] * len(SCORES)
    return counts


def test_a_logistic_curve_is_recovered_from_results():
    wins = [round(10_000 / (1 + math.exp((140 - score) / 55))) for score in SCORES]
    assert fit_logistic(SCORES, wins, [10_000] * len(wins)) == pytest.approx((140, 55), abs=0.5)


def test_each_amount_of_material_gets_its_own_curve():
    assert pytest.approx(np.array(TRUE), abs=1) == np.array(fit_knots(SCORES, counts_of(TRUE, KNOTS))).T


def test_material_that_no_game_has_gets_the_overall_curve():
    assert fit_knots(SCORES, counts_of(TRUE, [58]))[0] == pytest.approx((82, 49), abs=1)


def test_deciles_tell_a_true_curve_from_a_wrong_one():
    counts = counts_of(TRUE, range(2, 79, 4))
    true, wrong = (np.abs(np.diff(deciles(curve, SCORES, counts))) for curve in (TRUE, WinCurve.flat(60, 30)))
    assert len(true) == 10
    assert true.max() < 1e-6
    assert wrong.max() > 0.1


@pytest.mark.parametrize("network", [random_network(), random_layered_network()], ids=["format 1", "format 2"])
def test_the_written_network_foretells_the_games_in_either_format(network, tmp_path, monkeypatch):
    path, out = tmp_path / "old.nnue", tmp_path / "new.nnue"
    path.write_bytes(network.pack())
    old = read_network(path).curve
    true, counts = old.flat(300, 70), np.zeros((2, KNOTS[-1] + 1, len(SCORES)))
    counts[:, 58] = [true.wdl(old.score(score), 58)[0] for score in SCORES], [1000] * len(SCORES)
    monkeypatch.setattr(calibration, "count_results", lambda _: (counts, counts))
    fit = calibration.calibrate(path, "games.pgn", out)
    assert read_network(out).curve == true
    assert fit.midpoint == old.centipawns(300)
    assert np.abs(np.diff(fit.deciles)).max() < 1e-6


MATCH = """
[Result "1-0"]

1. e4 {book} d5 {-0.29/9 0.1s} 2. exd5 {+0.57/10 0.1s, n=5} Qxd5 {0.00/1 0.1s} 3. Nc3 {+M5/9 0.1s} Qa5 {-9.00/9} 1-0

[Result "0-1"]
[Termination "time forfeit"]

1. e4 {+0.30/9 0.1s} 0-1

[Result "*"]

1. e4 {+0.30/9 0.1s} *
"""


def test_a_match_counts_each_score_for_both_sides_in_games_that_were_played_out(tmp_path):
    (tmp_path / "match.PGN").write_text(MATCH)
    (wins, totals), held_out = count_results(str(tmp_path / "match.PGN"))
    assert [(amount, SCORES[place]) for amount, place in np.argwhere(wins)] == [(77, 0), (78, 29), (78, 57)]
    assert (wins.sum(), totals.sum(), held_out.sum()) == (3, 6, 0)


def test_games_without_scores_are_refused(cli, tmp_path):
    (tmp_path / "people.pgn").write_text('[Result "1-0"]\n\n1. e4 {A good move.} e5 1-0\n')
    done = cli("calibrate", SHIPPED_NETWORK, tmp_path / "people.pgn", "--out", tmp_path / "out.nnue")
    assert done.returncode
    assert "has 0 scored, undecided positions" in done.stderr
    assert not (tmp_path / "out.nnue").exists()
