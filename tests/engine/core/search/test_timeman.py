"""Time management: the plan for a move, whole games on a simulated clock, and when a new depth is begun."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from donjon.core.cpu import native
from donjon.search.limits import Limits

LAG = 1  # milliseconds that the client takes over each move


def clocks_after_each_move(start, increment, period, moves):
    """When every move takes all that it may."""
    clock = start
    for move in range(moves):
        to_go = period - move % period if period else 0
        planned, most = native().time_limits(Limits(int(clock), increment, to_go, move_overhead=10))
        assert 0 < planned <= most
        clock -= most / 1000 + LAG
        yield clock
        clock += increment + (start if to_go == 1 else 0)


@pytest.mark.parametrize(("start", "increment"), [(1000, 10), (2000, 20), (10_000, 100), (60_000, 1000)])
def test_a_long_game_keeps_enough_on_the_clock_to_survive_a_stall(start, increment):
    assert min(clocks_after_each_move(start, increment, 0, 500)) >= 100


@pytest.mark.parametrize(("start", "period", "moves"), [(1000, 40, 200), (60_000, 40, 200), (60_000, 0, 100)])
def test_without_an_increment_the_clock_lasts(start, period, moves):
    assert min(clocks_after_each_move(start, 0, period, moves)) >= 40


def plan(**limits):
    """The milliseconds that a move is planned to take, and the most that it may."""
    return [microseconds / 1000 for microseconds in native().time_limits(Limits(**limits))]


@given(st.integers(-100, 10**7), st.integers(0, 10**7), st.integers(0, 100), st.integers(0, 5000), st.integers(0, 999))
def test_no_move_may_take_more_than_most_of_the_clock(clock, increment, moves_to_go, overhead, lag):
    planned, most = plan(
        clock=clock, increment=increment, moves_to_go=moves_to_go, move_overhead=overhead, longest_lag=lag
    )
    assert 0 <= planned <= most <= 0.7 * max(clock - overhead, 0)


@pytest.mark.parametrize("more", [{"clock": 120_000}, {"increment": 1000}, {"moves_to_go": 5}])
def test_more_time_to_spend_gives_a_longer_plan(more):
    assert plan(**{"clock": 60_000} | more)[0] > 1.3 * plan(clock=60_000)[0]


@pytest.mark.parametrize("cost", [{"move_overhead": 50}, {"longest_lag": 200}])
def test_a_slow_client_gives_a_shorter_plan(cost):
    assert plan(clock=3000, **cost)[0] < 0.9 * plan(clock=3000)[0]


def test_a_move_time_is_used_but_for_the_overhead_and_caps_a_clock():
    assert plan(move_time=1000, move_overhead=10)[1] == 989
    assert plan(move_time=1000, move_overhead=10, clock=600_000)[1] == 989
    assert plan(move_time=10, move_overhead=500)[1] == 5


def patience(workbench, **situation):
    """The per cent of the planned time after which no new depth is begun."""
    return next(percent for percent in range(1000) if not workbench.deepens(percent / 100, **situation))


def test_an_ordinary_move_takes_about_its_plan(workbench):
    assert 70 < patience(workbench) < 150


@pytest.mark.parametrize(
    "trouble", [{"stable_depths": 0}, {"unrest": 100}, {"best_move_share": 30}, {"score_drop": 80}], ids=str
)
def test_an_unsettled_search_gets_longer(workbench, trouble):
    assert patience(workbench, **trouble) > patience(workbench)


@pytest.mark.parametrize("ease", [{"stable_depths": 8}, {"best_move_share": 95}, {"score_drop": -80}], ids=str)
def test_a_settled_search_ends_sooner(workbench, ease):
    assert patience(workbench, **ease) < patience(workbench)


def test_a_forced_move_or_a_mate_long_known_is_played_almost_at_once(workbench):
    mate = native().MATE_SCORE - 3
    assert patience(workbench, legal_moves=1) < 10
    assert patience(workbench, score=mate, depth=20) < 10 < patience(workbench, score=mate, depth=8)


def test_pondering_goes_on_past_the_plan(workbench):
    assert workbench.deepens(50, pondering=True)
    assert workbench.stops_at_ponderhit()


def test_a_ponderhit_does_not_stop_a_search_that_has_since_earned_more_time(workbench):
    workbench.deepens(1.5, pondering=True)
    assert workbench.stops_at_ponderhit()
    workbench.deepens(1.5, pondering=True, stable_depths=0, best_move_share=20)
    assert not workbench.stops_at_ponderhit()
    assert not workbench.deepens(50)
