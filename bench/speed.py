"""Search speed against Debian's Stockfish and Ethereal: one thread, the bench positions, the same time for each."""

from measuring import PEERS_NOTE, Process, describe, parser_for, peer, print_table

from donjon.benchmark import BENCH_POSITIONS


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--ethereal", default="ethereal-chess")
    parser.add_argument("--milliseconds", type=int, default=500, help="for each position")
    args = parser.parse_args()
    speeds = []
    for command in (args.engine, peer(args.stockfish), peer(args.ethereal)):
        with Process(command, {"Threads": 1, "Hash": 16}) as engine:
            speeds.append((engine.name, engine.search_speed(BENCH_POSITIONS, args.milliseconds)))
    rows = [(name, f"{speed:,.0f}", f"{speeds[0][1] / speed:.2f}×") for name, speed in speeds]
    method = f"{len(BENCH_POSITIONS)} positions, {args.milliseconds} ms each, 16 MB of hash"
    print_table(
        ("Engine", "Nodes a second", "Donjon's ratio"), rows, f"{describe(args.engine)}; {method}. {PEERS_NOTE}"
    )


if __name__ == "__main__":
    main()
