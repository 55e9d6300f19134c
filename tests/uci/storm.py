"""A seeded storm of UCI commands: searches, stops and option changes at any moment, on 1 to 8 threads.

Every `go` must get one legal `bestmove`, in order, and every `isready` a `readyok`; every line of play must be legal;
the engine must leave with status 0 and nothing on stderr.

  python -m tests.uci.storm --commands 20000 --seed 7 [--engine COMMAND] [--syzygy FOLDER]
"""

import argparse
import random
import shlex
import time
from collections import deque

import chess

from tests.command import DONJON
from tests.uci.pipe import Pipe, field

FENS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "7k/8/6K1/8/8/8/8/R7 w - - 96 80",
    "8/1P4k1/8/8/8/8/1K4p1/8 w - - 0 1",
    "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
]
COMMANDS_BETWEEN_CHECKS = 40


class Storm:
    def __init__(self, pipe, seed, syzygy):
        self.pipe = pipe
        self.random = random.Random(seed)
        self.syzygy = syzygy
        self.board = chess.Board()  # None after a bad position
        self.searched = deque()  # the board of each `go` not yet answered
        self.unanswered_pings = 0
        self.answered = 0

    def step(self):
        actions = [self.go, self.position, self.option, self.interject, self.ping, self.pause]
        self.random.choices(actions, weights=[5, 3, 4, 4, 1, 3])[0]()

    def position(self):
        if self.random.random() < 0.05:
            self.board = None
            self.pipe.send("position startpos moves e2e5")
            return
        chess960 = self.random.random() < 0.25
        board = chess.Board(self.random.choice(FENS), chess960=chess960)
        if chess960:
            board.set_chess960_pos(self.random.randrange(960))
        fen = board.fen()
        for _ in range(self.random.choice([0, 1, 10, 60])):
            if moves := list(board.legal_moves):
                board.push(self.random.choice(moves))
        self.board = board
        moves = " ".join(move.uci() for move in board.move_stack)
        self.pipe.send(f"setoption name UCI_Chess960 value {chess960}", f"position fen {fen} moves {moves}")

    def go(self):
        number = self.random.randint
        clocks = f"wtime {number(-5, 300)} btime {number(-5, 300)} winc {number(0, 9)} movestogo {number(0, 3)}"
        choices = [f"depth {number(1, 9)}", f"nodes {number(1, 9999)}", f"movetime {number(0, 20)}"]
        choices += [f"mate {number(1, 3)}", clocks, "infinite", "ponder"]
        limits = self.random.sample(choices, number(0, 2))
        if self.board is not None and self.random.random() < 0.1:
            limits += ["searchmoves", *(move.uci() for move in self.board.legal_moves if self.random.random() < 0.2)]
        self.searched.append(self.board)
        self.pipe.send(" ".join(["go", *limits]))

    def option(self):
        values = {
            "Threads": range(1, 9),
            "Hash": [0, 1, 2, 7, 16],
            "Clear Hash": [""],
            "MultiPV": [1, 1, 2, 5, 256],
            "Move Overhead": [0, 10, 5000],
            "UCI_ShowWDL": [True, False],
            "UCI_LimitStrength": [True, False, False],
            "UCI_Elo": [600, 1500, 2500],
            "Skill Level": [0, 10, 20, 20, 20],
            "EvalFile": ["<empty>", "absent.nnue"],
            "SyzygyPath": ["<empty>", self.syzygy or "absent"],
            "SyzygyProbeLimit": range(8),
            "Syzygy50MoveRule": [True, False],
        }
        name = self.random.choice(list(values))
        self.pipe.send(f"setoption name {name} value {self.random.choice(values[name])}")

    def interject(self):
        self.pipe.send(self.random.choice(["stop", "stop", "ponderhit", "ucinewgame", "d", "eval", "go perft 2"]))

    def ping(self):
        self.unanswered_pings += 1
        self.pipe.send("isready")

    def pause(self):
        time.sleep(self.random.choice([0.0002, 0.002, 0.02]))

    def settle(self):
        """Stop everything, and check all that the engine has said."""
        self.pipe.send("stop")
        self.ping()
        for _ in range(self.unanswered_pings):
            self.check(self.pipe.until("readyok"))
        self.unanswered_pings = 0
        assert not self.searched, f"{len(self.searched)} searches got no bestmove"

    def check(self, lines):
        for line in lines:
            if line.startswith("info depth") and " pv " in line:
                self.check_line(self.searched[0], field(line, "pv", None).split())
            elif line.startswith("bestmove"):
                board = self.searched.popleft()
                if board is None or not any(board.legal_moves):
                    assert line == "bestmove 0000", line
                else:
                    self.check_line(board, line.split()[1::2])
                self.answered += 1

    @staticmethod
    def check_line(board, moves):
        board = board.copy(stack=False)
        for move in moves:
            assert board.push_uci(move), f"a null move in {moves}"


def run_storm(seed, commands, engine=DONJON, syzygy=None):
    """Returns how many searches were answered."""
    with Pipe(engine) as pipe:
        storm = Storm(pipe, seed, syzygy)
        for count in range(1, commands + 1):
            storm.step()
            if count % COMMANDS_BETWEEN_CHECKS == 0:
                storm.settle()
        storm.settle()
        storm.go()
        pipe.send("quit")
        status, lines, stderr = pipe.finish()
        assert (status, stderr) == (0, ""), f"status {status}: {stderr}"
        storm.check(lines)
        assert not storm.searched, "quit left a search without its bestmove"
        return storm.answered


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--commands", type=int, default=20_000)
    parser.add_argument("--engine", type=shlex.split, default=DONJON)
    parser.add_argument("--syzygy", help="a folder of tables to switch on and off")
    args = parser.parse_args()
    print(f"{run_storm(args.seed, args.commands, args.engine, args.syzygy)} searches answered, no fault")
