"""Scale a network's scores so that +100 is a 50% chance of winning, from games that it played against itself.

A format 2 network gets a curve for each amount of material, and +100 is the middlegame's. One game in five is left out
of the fit, to check it.

example:
  donjon match donjon nodes=20000 donjon nodes=21000 --option EvalFile=mine.nnue --games 6250 --pgn self.pgn
  donjon calibrate mine.nnue self.pgn --out calibrated.nnue
"""

import argparse

from donjon_tools.training.extras import require_training_libraries


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NETWORK", help="the network that played the games")
    parser.add_argument("games", metavar="GAMES", help="a match's .pgn, or a file that `donjon datagen` wrote")
    parser.add_argument("--out", required=True, metavar="FILE", help="the network to write")


def run(args: argparse.Namespace) -> int:
    require_training_libraries()
    from donjon_tools.training.calibration import calibrate

    fit = calibrate(args.network, args.games, args.out)
    print(f"in {fit.positions:,} positions, a win was even odds at {fit.midpoint:+.0f} (spread {fit.spread:.0f})")
    print(f"{args.out} calls that +100")
    if fit.deciles:
        print("chances of winning, in the games left out of the fit:\npredicted  happened")
        print(*(f"{predicted:9.1%} {happened:9.1%}" for predicted, happened in fit.deciles), sep="\n")
    return 0
