"""Checks that must pass on this machine's workers and on a cluster's alike."""

import re
import shutil
import sys
from collections import Counter

import chess
import pytest

from donjon.search.cores import available_cores
from donjon_tools.match.clock import TimeControl
from donjon_tools.match.runner import Match
from donjon_tools.match.settings import Control, Player
from donjon_tools.match.statistics import Sprt
from donjon_tools.match.watching import GameEnded, GameStarted, MovePlayed, StandingsChanged
from tests.mock_engine import logged, mock
from tests.tools.match.running import read_games

can_pin = pytest.mark.skipif(sys.platform != "linux" or available_cores() < 2, reason="needs Linux and two cores")

BOOK = '1. a4 a5 2. b4 *\n\n1. c4 c5 2. d4 *\n\n1. e4 e5 2. f4 *\n\n[FEN "8/8/8/3k4/8/8/8/KR6 b - - 0 1"]\n\n*\n'
LOG_LINE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6} \[(check|game \d)\] (a|b) ([<>!]) (.*)")


def check_every_setting(cli, folder, data, *where):
    """Two games, a torn EPD file, and four more games resumed from another folder without the flags."""
    for name in ("home", "tables"):
        (folder / name).mkdir()
    shutil.copy(data / "syzygy" / "KRvK.rtbw", folder / "tables")
    (folder / "book.pgn").write_text(BOOK)
    engines = mock("--guess", "right", "--log", "heard"), "name=a", "dir=home", "ponder=true"
    engines += mock("--whereabouts"), "name=b"
    flags = "--openings", "book.pgn", "--first-opening", 2, "--plies", 2, "--syzygy", "tables", "--pgn-nodes"
    flags += "--log", "log", "--epd", "m.epd", "--pgn", "m.pgn"
    done = cli("match", *engines, *flags, "--depth", 1, "--max-moves", 2, "--games", 2, *where, cwd=folder)
    assert done.returncode == 0, done.stderr
    (folder / "m.epd").write_bytes((folder / "m.epd").read_bytes()[:-30])
    done = cli("match", "--pgn", folder / "m.pgn", "--resume", "--games", 6, *where, cwd=folder / "tables")
    assert done.returncode == 0, done.stderr

    games = read_games(folder / "m.pgn")
    books = [re.findall(r"(\w+) \{ book \}", str(game)) for game in games]
    assert books == [["c4", "c5"]] * 2 + [["e4", "e5"]] * 2 + [[]] * 2
    assert [game.headers["TerminationDetails"] for game in games[4:]] == ["White wins by the Syzygy tables"] * 2
    assert all(str(game).count("n=9") == 4 for game in games[:4])
    positions = [chess.Board.from_epd(line) for line in (folder / "m.epd").read_text().splitlines()]
    assert sorted((notes["id"], board.fen(), notes["c9"]) for board, notes in positions) == [
        (f"game {game.headers['Round']}", game.end().board().fen(), game.headers["Result"]) for game in games
    ]
    log = [LOG_LINE.fullmatch(line).groups() for line in (folder / "log").read_text().splitlines()]
    heard = Counter(line for _, line in logged(folder / "home" / "heard") if line != "pondering")
    assert Counter(text for _, name, stream, text in log if (name, stream) == ("a", ">")) == heard
    assert {("game 3", "a", ">", "ponderhit"), ("game 4", "b", "<", "readyok")} < set(log)
    assert sum(text.startswith("bestmove") for _, name, _, text in log if name == "b") == 8
    assert sum(stream == "!" for _, _, stream, _ in log) == 6


def check_pinning(cli, folder, *where):
    """The second game is pinned by the stored setting."""
    engine = mock("--whereabouts")
    first = engine, engine, "--affinity", "--depth", 1, "--max-moves", 1, "--log", "log", "--games", 1
    for arguments in first, ("--resume", "--games", 2):
        assert cli("match", *arguments, "--pgn", "m.pgn", *where, cwd=folder).returncode == 0
    cores = re.findall(r" on \[(\d+)\]$", (folder / "log").read_text(), re.MULTILINE)
    assert (len(cores), cores[0::2]) == (4, cores[1::2])


def watch(pgn, cluster, listener, resume=False, **given):
    with Match(given, str(pgn), resume=resume, listener=listener) as match, match.workers(2, cluster) as workers:
        match.start(workers)
        return len(list(match.play(workers)))


def check_watching(folder, cluster):
    events = []
    players = Player(mock(), "a"), Player(mock("--score", "mate -9"), "b", control=Control(depth=1))
    given = {"players": players, "control": Control(TimeControl(60, 1)), "max_moves": 2, "sprt": Sprt(0, 5)}
    watch(folder / "m.pgn", cluster, events.append, games=4, **given)
    for number, game in enumerate(read_games(folder / "m.pgn"), 1):
        start, *moves, end = (event for event in events if getattr(event, "round", None) == number)
        a_is_white = game.headers["White"] == "a"
        assert (type(start), {type(move) for move in moves}, type(end)) == (GameStarted, {MovePlayed}, GameEnded)
        assert (start.white, start.fen) == (game.headers["White"], chess.STARTING_FEN)
        assert [*start.opening, *(move.move for move in moves)] == [move.uci() for move in game.mainline_moves()]
        assert (end.result, end.reason) == (game.headers["Result"], game.headers["TerminationDetails"])
        ours = [move for move in moves if move.by_white == a_is_white]
        assert {(move in ours, move.cp, move.mate, move.depth) for move in moves} == {
            (1, 12, None, 3),
            (0, None, -9, 3),
        }
        left = round(62 - sum(move.seconds for move in ours), 6)
        clocks = [clock and round(clock, 6) for clock in moves[-1].clocks]
        assert clocks == ([left, None] if a_is_white else [None, left])
    last = [event for event in events if isinstance(event, StandingsChanged)][-1]
    assert (last.summary["games"], last.total_games, [games for games, _ in last.ratios]) == (4, 4, [0, 1, 2, 3, 4])
    assert last.summary["sprt"]["bounds"][0] < last.ratios[-1][1] == last.summary["sprt"]["llr"] < 0
    return last
