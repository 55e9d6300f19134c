"""Fit a network's win curve to its own games, so that +100 is a 50% chance of winning in the middlegame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from donjon.formats.saving import write_atomically
from donjon.search.network import read_network
from donjon.search.win_curve import KNOTS, MIDDLEGAME, WinCurve, material
from donjon_tools.training.data.games import BLACK_WON, WHITE_WON, DataError
from donjon_tools.training.scored_games import read_scored_games

WIDEST_SCORE = 400  # centipawns; beyond it nearly every game is won, and says little of the curve
FEWEST_POSITIONS = 1000
HELD_OUT_SHARE = 5  # one game in so many
PRIOR_POSITIONS = 200  # a knot's fit also sees so many of all material, in case it has few of its own

SCORES = range(-WIDEST_SCORE, WIDEST_SCORE + 1)

Counts = NDArray[np.float64]  # wins and positions, by material and score; each position counts for both sides


class Calibration(NamedTuple):
    """The middlegame's fit, in the centipawns of the games. `deciles` has predicted and real shares of wins."""

    midpoint: float
    spread: float
    positions: int
    deciles: list[tuple[float, float]]


def calibrate(network_path: str, games_path: str, out: str) -> Calibration:
    """Write to `out` the network with a curve fitted to games that it played, as it now is, against itself."""
    network = read_network(network_path)
    fitted, held_out = count_results(games_path)
    positions = int(fitted[1].sum() + held_out[1].sum()) // 2
    if positions < FEWEST_POSITIONS:
        raise DataError(f"{games_path} has {positions} scored, undecided positions; a fit needs {FEWEST_POSITIONS}")
    old = network.curve
    scores = [old.score(centipawns) for centipawns in SCORES]
    compressed = [old.compress(score) for score in scores]
    overall = fit_logistic(compressed, *fitted.sum(axis=1))
    if not _is_plausible(overall, old):
        raise DataError(f"the results in {games_path} do not follow its scores, so no curve fits them")
    fits = [
        fit if network.version > 1 and _is_plausible(fit, old) else overall for fit in fit_knots(compressed, fitted)
    ]
    curve = old._replace(
        midpoints=tuple(round(old.expand(midpoint)) for midpoint, _ in fits),
        spreads=tuple(round(spread) for _, spread in fits),
    )
    write_atomically(out, network._replace(curve=curve).pack())
    midpoint, spread = (old.centipawns(values[MIDDLEGAME]) for values in curve)
    return Calibration(midpoint, spread, positions, deciles(curve, scores, held_out))


def count_results(path: str) -> tuple[Counts, Counts]:
    """Those of the games to fit, and of those held out."""
    counts = np.zeros((2, 2, KNOTS[-1] + 1, len(SCORES)))
    for number, (board, moves, result) in enumerate(read_scored_games(path), 1):
        wins, totals = counts[int(number % HELD_OUT_SHARE == 0)]
        for move, score in moves:
            if score is not None and abs(score) <= WIDEST_SCORE:
                amount = min(material(board), KNOTS[-1])
                for white, its_score in (board.turn, score), (not board.turn, -score):
                    totals[amount, WIDEST_SCORE + its_score] += 1
                    wins[amount, WIDEST_SCORE + its_score] += result == (WHITE_WON if white else BLACK_WON)
            board.push(move)
    return counts[0], counts[1]


def fit_knots(scores: Sequence[float], counts: Counts) -> list[tuple[float, float]]:
    """At each knot, a fit to the positions between its neighbours, the nearer counting for more."""
    prior = 2 * PRIOR_POSITIONS / max(counts[1].sum(), 1)
    weights = (np.interp(range(counts.shape[1]), KNOTS, peak) + prior for peak in np.eye(len(KNOTS)))
    return [fit_logistic(scores, *(weight @ counts)) for weight in weights]


def fit_logistic(scores: Sequence[float], wins: ArrayLike, totals: ArrayLike) -> tuple[float, float]:
    """The likeliest midpoint and spread, by Newton's method."""
    inputs = np.stack([np.array(scores) / 100, np.ones(len(scores))], axis=1)
    line, wins, totals = np.zeros(2), np.asarray(wins, float), np.asarray(totals, float)
    for _ in range(30):
        chances = 0.5 + 0.5 * np.tanh(inputs @ line / 2)
        curvature = inputs.T @ (inputs * (chances * (1 - chances) * totals)[:, None]) + 1e-6 * np.eye(2)
        line += np.linalg.solve(curvature, inputs.T @ (wins - chances * totals))
    slope = float(line[0]) or 1e-9
    return -100 * float(line[1]) / slope, 100 / slope


def deciles(curve: WinCurve, scores: Sequence[int], counts: Counts) -> list[tuple[float, float]]:
    """For each tenth of the range of predicted chances that has positions: the mean prediction, and the share won."""
    sums = np.zeros((10, 3))
    for amount, place in np.argwhere(counts[1]).tolist():
        chance, (wins, total) = curve.wdl(scores[place], amount)[0] / 1000, counts[:, amount, place]
        sums[min(int(10 * chance), 9)] += chance * total, wins, total
    return [(predicted / total, wins / total) for predicted, wins, total in sums.tolist() if total]


def _is_plausible(fit: tuple[float, float], old: WinCurve) -> bool:
    least, most = max(old.score(1), 1), old.compress(old.score(10 * WIDEST_SCORE))
    return all(least <= value <= most for value in fit)
