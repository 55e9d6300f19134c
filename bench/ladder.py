"""Play Donjon against other engines and print the results as a Markdown table.

Every engine has one thread and the same hash size. Each rung is a `donjon match`, whose games are kept in --folder.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from measuring import add_peer_argument, describe, parser_for, peer, peers_note, print_table


def parse_arguments() -> argparse.Namespace:
    parser = parser_for(__doc__)
    add_peer_argument(parser, ["stockfish"])
    parser.add_argument("--games", default="400", help="against each peer (default: %(default)s)")
    parser.add_argument("--tc", default="10+0.1", help="the time control (default: %(default)s)")
    parser.add_argument("--openings", help="an EPD or PGN file (default: random, roughly balanced ones)")
    parser.add_argument("--seed", default="1", help="of the openings (default: %(default)s)")
    parser.add_argument("--hash", default="16", help="megabytes for each engine (default: %(default)s)")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="a UCI option for Donjon")
    parser.add_argument("--adjudicate", action="store_true", help="end games that both engines see as won or drawn")
    parser.add_argument("--concurrency", help="games at once (default: what the cores hold)")
    parser.add_argument("--folder", type=Path, default=Path("build/ladder"), help="default: %(default)s")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="go on with the matches in the folder")
    existing.add_argument("--overwrite", action="store_true", help="replace them")
    return parser.parse_args()


def play(program: str, pgn: Path, args: argparse.Namespace) -> dict[str, Any]:
    """One rung's result, as `donjon match --json` gives it."""
    command = [sys.executable, "-m", "donjon_tools", "match"]
    command += [shlex.join(args.engine), *(f"option.{option}" for option in args.option), program]
    command += ["--option", "Threads=1", "--option", f"Hash={args.hash}", "--pgn", str(pgn), "--json"]
    for flag in ("games", "tc", "openings", "seed", "concurrency"):
        command += [f"--{flag}", getattr(args, flag)] if getattr(args, flag) else []
    command += [f"--{flag}" for flag in ("resume", "overwrite") if getattr(args, flag)]
    if args.adjudicate:
        command += ["--resign", "600", "4", "--draw", "10", "8", "40"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as match:
        output = match.communicate()[0]
    if match.returncode:
        sys.exit(match.returncode)
    result: dict[str, Any] = json.loads(output)
    return result


def row(result: dict[str, Any]) -> tuple[object, ...]:
    ours, theirs = result["engines"]
    if ours["elo"] is None:
        elo = "out of range"
    else:
        elo = f"{ours['elo']:+.0f}" + ("" if ours["elo_error"] is None else f" ± {ours['elo_error']:.0f}")
    faults = " / ".join(str(sum(engine["faults"].values())) for engine in (ours, theirs))
    return theirs["name"], ours["games"], f"+{ours['wins']} ={ours['draws']} -{ours['losses']}", elo, faults


def main() -> None:
    args = parse_arguments()
    programs = [peer(name)[0] for name in args.peers]
    args.folder.mkdir(parents=True, exist_ok=True)
    names = [Path(program).name for program in programs]
    if len(set(names)) < len(names):  # builds of one engine often share a name
        names = [f"{name}-{number}" for number, name in enumerate(names, 1)]
    rows = [
        row(play(program, args.folder / f"{name}.pgn", args)) for program, name in zip(programs, names, strict=True)
    ]
    header = "Opponent", "Games", "Won, drawn, lost", "Elo (95%)", "Faults (ours / theirs)"
    print_table(header, rows, f"{describe(args.engine)}, at {args.tc}.{peers_note(args.peers)}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
