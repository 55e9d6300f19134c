"""Finished games with their engines' scores, from training data or from the PGN of a match."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from donjon import Board, Move, read_pgn
from donjon.formats.pgn_words import standard_result
from donjon_tools.match.endings import HALF_POINTS
from donjon_tools.training.data import games
from donjon_tools.training.data.games import NO_SCORE, SIDE_MOVE

_PLAYED_OUT = ("normal", "adjudication")
_SCORE = re.compile(r"([-+]?[0-9]{1,9}\.[0-9]{2})/[0-9]")


class ScoredGame(NamedTuple):
    """Each move comes with its mover's score in centipawns, or None. `result` is White's half points."""

    start: Board
    moves: Sequence[tuple[Move, int | None]]
    result: int


def read_scored_games(path: str) -> Iterator[ScoredGame]:
    """The file's name tells which kind it is."""
    return _from_pgn(path) if ".pgn" in PurePath(path.lower()).suffixes else _from_training_data(path)


def _from_training_data(path: str) -> Iterator[ScoredGame]:
    for game in games.read_games(path):
        plies = zip(game.moves, (None if score == NO_SCORE else score for score in game.scores), strict=True)
        moves = [(games.unpack_move(move), score) for move, score in plies if not move & SIDE_MOVE]
        yield ScoredGame(Board(game.fen, chess960=True), moves, game.result)


def _from_pgn(path: str) -> Iterator[ScoredGame]:
    """A game that a fault or the clock decided says nothing of its scores."""
    for game in read_pgn(path):
        result = HALF_POINTS.get(standard_result(game.headers["Result"]))
        ending = game.headers.get("Termination", "normal").strip().lower()
        if result is not None and ending in _PLAYED_OUT and all(game.mainline_moves()):
            yield ScoredGame(game.board(), [(node.move, _score(node.comments)) for node in game.nodes], result)


def _score(comments: list[str]) -> int | None:
    found = _SCORE.match(" ".join(comments).strip())
    return round(100 * float(found[1])) if found else None
