"""Nodes a second on several threads against one, over the bench positions. It needs that many idle cores."""

from measuring import Process, describe, parser_for, print_table

from donjon.benchmark import BENCH_POSITIONS


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[2], help="the counts to set against one")
    parser.add_argument("--milliseconds", type=int, default=500, help="for each position")
    args = parser.parse_args()
    speeds = {}
    for threads in (1, *args.threads):
        with Process(args.engine, {"Threads": threads, "Hash": 64}) as engine:
            speeds[threads] = engine.search_speed(BENCH_POSITIONS, args.milliseconds)
    rows = [(threads, f"{speed:,.0f}", f"{speed / speeds[1]:.2f}×") for threads, speed in speeds.items()]
    method = f"{len(BENCH_POSITIONS)} positions, {args.milliseconds} ms each, 64 MB of hash"
    print_table(("Threads", "Nodes a second", "Ratio"), rows, f"{describe(args.engine)}; {method}.")


if __name__ == "__main__":
    main()
