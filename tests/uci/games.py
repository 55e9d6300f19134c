"""Whole games of Donjon against itself under python-chess, on a real clock, counting every fault.

Of each four games one has pondering and one is Chess960. The exit status is 1 if there was a fault.

  python -m tests.uci.games --games 200 --concurrency 1 [--engine COMMAND] [--time 1 --increment 0.01]
"""

import argparse
import contextlib
import random
import shlex
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import chess
import chess.engine

from tests.command import DONJON

KINDS = ("standard", "pondering", "standard", "Chess960")
FAULTS = ("illegal move", "crash", "loss on time")
RANDOM_PLIES = 4


class Game(NamedTuple):
    kind: str
    board: chess.Board
    fault: str | None
    lowest_clock: float


class Control(NamedTuple):
    seconds: float
    increment: float
    depth: int | None

    def limit(self, clocks):
        return chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=self.increment,
            black_inc=self.increment,
            depth=self.depth,
        )


def opening(number, chess960):
    chance = random.Random(number)
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if chess960 else chess.Board()
    for _ in range(RANDOM_PLIES):
        if moves := list(board.legal_moves):
            board.push(chance.choice(moves))
    return board


def play_game(number, players, control):
    kind = KINDS[number % len(KINDS)]
    board = opening(number, kind == "Chess960")
    clocks = dict.fromkeys(chess.COLORS, control.seconds)
    lowest = control.seconds
    fault = None
    try:
        while not (fault or board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
            limit = control.limit(clocks)
            # python-chess keeps the board that it is given. Were that ours, a game ending on the expected reply
            # would pass for a ponder hit, and the next game would get this one's move.
            position = board.copy()
            started = time.perf_counter()
            move = players[board.turn].play(position, limit, game=number, ponder=kind == "pondering").move
            clocks[board.turn] -= time.perf_counter() - started
            lowest = min(lowest, clocks[board.turn])
            if clocks[board.turn] < 0:
                fault = "loss on time"
            elif move is None or move not in board.legal_moves:
                fault = "illegal move"
            else:
                clocks[board.turn] += control.increment
                board.push(move)
        for player in players:
            player.ping()  # ends any pondering
    except (chess.engine.EngineTerminatedError, TimeoutError):
        fault = "crash"
    except chess.engine.EngineError:
        fault = "illegal move"
    return Game(kind, board, fault, lowest)


def play_share(numbers, engine, control):
    """Play these games on one pair of processes, which is replaced only after a fault."""
    waiting = list(numbers)
    games = []
    while waiting:
        with contextlib.ExitStack() as stack:
            players = [stack.enter_context(chess.engine.SimpleEngine.popen_uci(engine, timeout=60)) for _ in range(2)]
            while waiting:
                games.append(play_game(waiting.pop(0), players, control))
                if games[-1].fault:
                    break
    return games


def play_games(count, concurrency=1, engine=DONJON, seconds=1.0, increment=0.01, depth=None):
    control = Control(seconds, increment, depth)
    numbers = range(count)
    shares = [numbers[count * n // concurrency : count * (n + 1) // concurrency] for n in range(concurrency)]
    with ThreadPoolExecutor(concurrency) as pool:
        played = pool.map(lambda share: play_share(share, engine, control), shares)
        return [game for games in played for game in games]


def table(games):
    rows = ["| Kind | Games | Moves | Illegal moves | Crashes | Losses on time | Lowest clock |", "|---" * 7 + "|"]
    for kind in [*dict.fromkeys(KINDS), "all"]:
        if chosen := [game for game in games if kind in (game.kind, "all")]:
            moves = sum(max(len(game.board.move_stack) - RANDOM_PLIES, 0) for game in chosen)
            faults = " | ".join(str(sum(game.fault == fault for game in chosen)) for fault in FAULTS)
            lowest = min(game.lowest_clock for game in chosen)
            rows.append(f"| {kind} | {len(chosen)} | {moves} | {faults} | {lowest * 1000:.0f} ms |")
    return "\n".join(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=1, help="a game with pondering keeps two cores busy")
    parser.add_argument("--engine", type=shlex.split, default=DONJON)
    parser.add_argument("--time", type=float, default=1.0, help="seconds for each side")
    parser.add_argument("--increment", type=float, default=0.01)
    args = parser.parse_args()
    games = play_games(args.games, args.concurrency, args.engine, args.time, args.increment)
    print(f"{len(games)} games at {args.time:g}+{args.increment:g} under python-chess {chess.__version__}.\n")
    print(table(games))
    for game in games:
        if game.fault:
            moves = " ".join(move.uci() for move in game.board.move_stack)
            print(f"\n{game.fault} ({game.kind}): position fen {game.board.root().fen()} moves {moves}")
    return int(any(game.fault for game in games))


if __name__ == "__main__":
    sys.exit(main())
