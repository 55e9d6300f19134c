"""Scores as people read them: from White's side, in pawns, and as winning chances."""

import math

from donjon.results import Score

CHANCES_SCALE = 270  # centipawns; gentle, since people often fail to win a pawn up: 100 gives 59%, 300 gives 75%


def for_white(score: Score, turn: bool) -> Score:
    """The score of the side to move, seen from White's side. After checkmate, only `wdl` says who won."""
    if turn:
        return score
    cp, mate, (win, draw, loss) = score
    return Score(None if cp is None else -cp, None if mate is None else -mate, (loss, draw, win))


def score_text(score: Score) -> str:
    """As in "+0.35", "0.00" or "#-3"."""
    if score.cp is None:
        return f"#{score.mate}"
    return f"{score.cp / 100:+.2f}" if score.cp else "0.00"


def winning_chances(score: Score) -> float:
    """The percentage of the points that a person may expect, on the side that the score is seen from."""
    if score.cp is not None:
        return 50 + 50 * math.tanh(score.cp / (2 * CHANCES_SCALE))
    return 100.0 if (score.mate or score.wdl[0] - score.wdl[2]) > 0 else 0.0


def score_json(score: Score) -> dict[str, object]:
    """The score as every command's `--json` gives it."""
    return {"cp": score.cp, "mate": score.mate, "wdl": list(score.wdl)}
