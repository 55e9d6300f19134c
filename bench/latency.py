"""How soon the engine answers, and how much memory it takes beyond its hash table."""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from measuring import Process, describe, parser_for, print_table

LONG_GAME = ["g1f3", "g8f6", "f3g1", "f6g8"] * 100


def launch_times(command: Sequence[str], runs: int) -> list[float]:
    times = []
    for _ in range(runs):
        with Process(command) as engine:
            times.append(engine.startup_seconds)
    return times


def stop_times(command: Sequence[str], runs: int, threads: int) -> list[float]:
    times = []
    with Process(command, {"Threads": threads}) as engine:
        for run in range(runs):
            engine.prepare("ucinewgame", "go infinite")
            time.sleep(0.02 + 0.03 * (run % 7))
            times.append(engine.exchange("stop", "bestmove")[1])
    return times


def move_times(command: Sequence[str], runs: int) -> list[float]:
    """The least that a move costs, late in a long game."""
    times = []
    with Process(command) as engine:
        for _ in range(runs):
            engine.prepare(f"position startpos moves {' '.join(LONG_GAME[:-2])}")
            times.append(engine.exchange(f"position startpos moves {' '.join(LONG_GAME)}\ngo nodes 1", "bestmove")[1])
    return times


def megabytes_beyond_hash(command: Sequence[str], hash_megabytes: int, threads: int) -> float:
    """The peak of resident memory, less the table, which `Clear Hash` has touched whole. Linux only."""
    with Process(command, {"Hash": hash_megabytes, "Threads": threads}) as engine:
        engine.exchange("go movetime 1000", "bestmove")
        engine.prepare("setoption name Clear Hash")
        status = Path(f"/proc/{engine.process.pid}/status").read_text().split()
        return int(status[status.index("VmHWM:") + 1]) / 1024 - hash_megabytes


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--runs", type=int, default=30)
    args = parser.parse_args()
    timings = {
        "Launch to `uciok`": launch_times(args.engine, args.runs),
        "`stop` to `bestmove`, 1 thread": stop_times(args.engine, args.runs, 1),
        "`stop` to `bestmove`, 2 threads": stop_times(args.engine, args.runs, 2),
        f"`position` of {len(LONG_GAME)} plies and `go nodes 1` to `bestmove`": move_times(args.engine, args.runs),
    }
    rows = [(name, *(f"{f(times) * 1000:.2f} ms" for f in (statistics.median, max))) for name, times in timings.items()]
    print_table(("Wait", "Median", "Longest"), rows, f"{describe(args.engine)}; {args.runs} runs.")
    if Path("/proc/self/status").exists():
        settings = ((16, 1), (256, 1), (256, 4))
        memory = [(*setting, f"{megabytes_beyond_hash(args.engine, *setting):.0f} MB") for setting in settings]
        print()
        print_table(("Hash, MB", "Threads", "Beyond the hash"), memory, "Peak resident memory, after a search.")


if __name__ == "__main__":
    main()
