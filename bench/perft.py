"""Perft speed against Debian's Stockfish: one thread, no hash, both timed through `go perft`."""

from measuring import PEERS_NOTE, Process, describe, parser_for, peer, print_table

POSITIONS = (
    ("Start position", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("Kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("Rook ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
)


def count(engine: Process, fen: str, depth: int) -> tuple[int, float]:
    """The leaves, and the seconds that they took."""
    engine.prepare(f"position fen {fen}")
    lines, seconds = engine.exchange(f"go perft {depth}", "Nodes searched")
    return int(lines[-1].split()[-1]), seconds


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    rows = []
    with Process(args.engine) as donjon, Process(peer(args.stockfish)) as stockfish:
        for name, fen, depth in POSITIONS:
            runs = [(count(donjon, fen, depth), count(stockfish, fen, depth)) for _ in range(args.runs)]
            (leaves, ours), (their_leaves, theirs) = map(min, zip(*runs, strict=True))
            if leaves != their_leaves:
                raise SystemExit(f"{name}: Donjon counts {leaves} leaves and Stockfish {their_leaves}")
            speeds = (f"{leaves / seconds / 1e6:,.0f}" for seconds in (ours, theirs))
            rows.append((name, depth, f"{leaves:,}", *speeds, f"{theirs / ours:.2f}×"))
    header = ("Position", "Depth", "Leaves", "Donjon, M/s", f"{stockfish.name}, M/s", "Ratio")
    print_table(header, rows, f"{describe(args.engine)}; best of {args.runs}. {PEERS_NOTE}")


if __name__ == "__main__":
    main()
