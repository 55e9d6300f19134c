"""The public `Engine`."""

import copy
import gc
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.variant
import pytest

import donjon
from donjon import Board, DonjonError, Engine, IllegalMoveError, InvalidFenError, Move, OptionError
from tests.engine.scripts import posix_only, run_script

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
MATED = "R6k/8/6K1/8/8/8/8/8 b - - 0 1"


@pytest.fixture
def engine():
    with Engine() as engine:
        yield engine


def test_every_public_name_exists():
    assert [name for name in donjon.__all__ if not hasattr(donjon, name)] == []
    assert not hasattr(donjon, "no_such_name")


def test_importing_the_package_does_not_load_the_search_or_python_chess():
    assert (
        run_script("import sys; print({'donjon.search.searcher', 'donjon.formats.pgn', 'chess'} & set(sys.modules))")
        == "set()"
    )


@pytest.mark.parametrize("position", [Board(MATE_IN_TWO), MATE_IN_TWO, chess.Board(MATE_IN_TWO)])
def test_a_position_is_a_board_a_fen_or_a_python_chess_board(engine, position):
    assert engine.analyse(position, mate=2).score.mate == 2


def test_a_python_chess_board_brings_its_history(engine):
    board = chess.Board("6k1/8/8/8/8/8/8/1RR1K3 w - - 0 1")
    for move in ["e1e2", "g8h8", "e2e1", "h8g8"] * 2:
        board.push_uci(move)
    board.pop()
    assert engine.analyse(board, depth=6).score.cp == 0
    assert engine.analyse(board.fen(), depth=6).score.cp != 0


def test_a_python_chess_board_may_be_chess960_or_hold_a_null_move(engine):
    board = chess.Board("k7/8/8/8/8/8/8/5RK1 b F - 0 1", chess960=True)
    board.push(chess.Move.null())
    assert engine.play(board, depth=2, moves=[chess.Move.from_uci("g1f1")]).uci() == "g1f1"


@pytest.mark.parametrize(
    ("position", "error"),
    [
        ("nonsense", InvalidFenError),
        (chess.Board(None), InvalidFenError),
        (chess.variant.AtomicBoard(), InvalidFenError),
        (None, TypeError),
    ],
)
def test_a_bad_position_is_refused(engine, position, error):
    with pytest.raises(error):
        engine.analyse(position, depth=1)


@pytest.mark.parametrize(
    ("limits", "error"),
    [
        ({"depth": 0}, ValueError),
        ({"nodes": -1}, ValueError),
        ({"lines": 0}, ValueError),
        ({"time": float("nan")}, ValueError),
        ({"time": "1"}, TypeError),
        ({"depth": 2.5}, TypeError),
        ({"moves": []}, ValueError),
        ({"moves": ["e2e5"]}, IllegalMoveError),
        ({"moves": [3]}, TypeError),
    ],
)
def test_a_bad_limit_is_refused_and_the_engine_goes_on(engine, limits, error):
    with pytest.raises(error):
        engine.analyse(Board(), **limits)
    assert engine.analyse(Board(), depth=2).lines[0].depth == 2


def test_huge_limits_are_safe(engine):
    report = engine.analyse(Board(), depth=10**30, time=float("inf"), mate=10**30, lines=10**30, nodes=2e4)
    assert {line.pv[0] for line in report.lines} == set(Board().legal_moves)


def test_the_callers_board_is_neither_changed_nor_shared(engine):
    board = Board()
    with engine.stream(board, depth=8) as analysis:
        board.push_uci("e2e4")
        assert analysis.wait().move in Board().legal_moves
    assert board.move_stack == [Move.from_uci("e2e4")]


def test_a_finished_game_has_no_move(engine):
    assert engine.play(MATED) is None
    assert engine.analyse(MATED).score.mate == 0
    assert [report.move for report in engine.stream(MATED)] == [None]


def test_play_keeps_to_a_clock(engine):
    assert engine.play(Board(), clock=0.05, increment=0.001, moves_to_go=5) in Board().legal_moves
    assert engine.play(Board(), clock=-1) in Board().legal_moves


def test_new_game_repeats_a_search_exactly(engine):
    first = engine.analyse(Board(), depth=8)
    engine.new_game()
    again = engine.analyse(Board(), depth=8)
    assert (again.nodes, again.lines) == (first.nodes, first.lines)


def test_a_report_survives_pickling(engine):
    report = engine.analyse(Board(), depth=3, lines=2)
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_stream_yields_each_depth_and_ends_with_its_result(engine):
    analysis = engine.stream(Board(), depth=5)
    reports = list(analysis)
    assert {report.lines[0].depth for report in reports} == {1, 2, 3, 4, 5}
    assert reports[-1] is analysis.wait() is analysis.latest  # a later copy could differ in its time


def test_a_stream_can_be_stopped_from_inside_its_loop(engine):
    analysis = engine.stream(Board())
    for report in analysis:
        if report.lines[0].depth >= 4:
            analysis.stop()
    assert analysis.wait().move in Board().legal_moves


def test_a_dropped_stream_stops_its_search(engine):
    next(engine.stream(Board()))
    gc.collect()
    assert engine._controller.searcher.wait(60)


def test_a_new_call_ends_a_running_stream_whose_stop_then_does_nothing(engine):
    old = engine.stream(Board())
    new = engine.stream(Board(), depth=10)
    old.stop()
    assert old.wait().move is not None
    assert new.wait().lines[0].depth == 10


def test_threads_that_share_an_engine_each_get_a_whole_search(engine):
    with ThreadPoolExecutor(4) as pool:
        depths = pool.map(lambda depth: engine.analyse(Board(), depth=depth).lines[0].depth, [7, 6, 5, 4] * 3)
        assert list(depths) == [7, 6, 5, 4] * 3


def test_two_engines_search_side_by_side(engine):
    alone = engine.analyse(Board(), depth=8).nodes
    with Engine() as other, engine.stream(Board()):
        assert other.analyse(Board(), depth=8).nodes == alone


@pytest.mark.parametrize("method", ["stop", "close"])
def test_another_thread_can_end_a_search(engine, method):
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(engine.analyse, Board(), depth=200)
        while engine._inbox is None:
            threading.Event().wait(0.001)
        getattr(engine, method)()
        assert future.result(60).move in Board().legal_moves


def test_a_closed_engine_refuses_work(engine):
    engine.close()
    engine.close()
    engine.stop()
    with pytest.raises(RuntimeError, match="closed"):
        engine.analyse(Board(), depth=1)


def test_an_engine_is_not_copied(engine):
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(engine)


def test_options_take_uci_names_in_any_case():
    with Engine({"multipv": 2}, threads=2, hash=1) as engine, Engine(engine.options) as twin:
        assert [twin.options[name] for name in ("MultiPV", "Threads", "Hash")] == [2, 2, 1]
        assert len(engine.analyse(Board(), depth=3).lines) == 2


@pytest.mark.parametrize(("bad", "error"), [({"Hash": 0}, OptionError), ({"EvalFile": "absent.nnue"}, DonjonError)])
def test_one_refused_option_changes_none(engine, bad, error):
    before = dict(engine.options)
    with pytest.raises(error):
        engine.configure({"Threads": 2, **bad})
    assert engine.options == before


@pytest.mark.parametrize(
    "script",
    [
        "analysis = donjon.Engine(threads=3).stream(START); next(analysis)",
        "e = donjon.Engine(); threading.Thread(target=lambda: e.analyse(START, depth=200), daemon=True).start()",
        "e = donjon.Engine(); e.cycle = e.stream(START); del e; import gc; gc.set_threshold(1); os.times()",
    ],
)
def test_a_running_search_does_not_keep_the_interpreter_from_exiting(script):
    assert run_script(f"{script}\nthreading.Event().wait(0.05); print('done')") == "done"


@posix_only
@pytest.mark.parametrize("call", ["engine.analyse(START, depth=200)", "list(engine.stream(START))"])
def test_ctrl_c_stops_the_search_and_the_engine_goes_on(call):
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        engine = donjon.Engine()
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(engine._controller.searcher.wait(30), engine.analyse(START, depth=3).lines[0].depth)
    """
    assert run_script(script) == "True 3"


@posix_only
def test_a_forked_child_gets_an_error_and_can_make_its_own_engine():
    script = """
        engine = donjon.Engine(threads=2)
        analysis = engine.stream(START)
        if os.fork():
            raise SystemExit(os.wait()[1])
        try:
            engine.analyse(START, depth=1)
        except RuntimeError as error:
            print("fork" in str(error), donjon.Engine().analyse(START, depth=2).lines[0].depth)
    """
    assert run_script(script) == "True 2"
