# Time management: how long to think, and when to stop.

cdef enum:
    POLL_INTERVAL = 512  # nodes
    FIRST_DEPTH_NODES = 8192  # the first depth may use so many whatever the limits, so that the move is a sane one
    CLOCK_RESERVE = 100000  # microseconds; a busy system can stall a process for tens of milliseconds
    LAGS_IN_RESERVE = 4  # where that is more: they come in runs, and the next may be the longest yet


cdef void budget_clock(Budget* budget, i64 clock, i64 increment, i64 moves_to_go, i64 overhead,
                       i64 longest_lag) noexcept nogil:
    """Plan a move's time. The increment is paid after the move, so it never raises the hard limit."""
    cdef i64 left = max(clock - overhead, 0), reserve = max(CLOCK_RESERVE, LAGS_IN_RESERVE * longest_lag)
    # A little of the reserve is always in play, but not so much that an increment could not fill it again.
    cdef i64 usable = max(left - reserve, (min(left, CLOCK_RESERVE) if increment else left) // 8)
    cdef i64 horizon = MOVES_TO_PLAN, ceiling = usable // 2
    if moves_to_go:
        horizon = min(moves_to_go + 1, MOVES_TO_PLAN + 6)
        ceiling = usable * 7 // 10 if moves_to_go == 1 else ceiling
    elif not increment:
        horizon += 10
    # Later moves pay the overhead too, as far as their increment does not.
    cdef i64 spare = max(usable - max(overhead - increment, 0) * horizon, usable // 4)
    cdef i64 planned = spare // horizon + increment * INCREMENT_SHARE // 100
    budget.hard_time = min(budget.hard_time, planned * HARD_LIMIT_SHARE // 100, ceiling)
    budget.soft_time = min(planned, ceiling * 2 // 3)


cdef inline i64 elapsed(const Shared* shared) noexcept nogil:
    return microseconds() - shared.started


cdef i64 nodes_searched(const Shared* shared) noexcept nogil:
    cdef i64 nodes = 0
    cdef int index
    for index in range(shared.thread_count):
        nodes += load_shared(&worker_at(shared, index).published_nodes)
    return nodes


cdef inline bint time_is_up(Shared* shared) noexcept nogil:
    """Thinking on the other side's time counts as time spent, but ends nothing until the move is played."""
    if load_shared(&shared.pondering):
        return False
    return load_shared(&shared.out_of_time) or elapsed(shared) >= shared.budget.hard_time


cdef void poll(Worker* worker) noexcept nogil:
    """Every thread watches the limits, since any of them may be the one that has a core."""
    cdef Shared* shared = worker.shared
    cdef i64 nodes_left = NEVER
    store_shared(&worker.published_nodes, worker.nodes)
    if load_shared(&shared.pondering) and not load_shared(&shared.stop):
        give_way()  # with no core to spare, the client and our reader would each wait a time slice, on our clock
    if shared.budget.nodes != NEVER:
        nodes_left = shared.budget.nodes - nodes_searched(shared)
    if nodes_left <= 0 or time_is_up(shared):
        store_shared(&shared.stop, True)
    if load_shared(&shared.stop):
        worker.aborted = not worker.is_main or worker.root_depth > 1 or worker.nodes >= FIRST_DEPTH_NODES
    worker.next_poll = worker.nodes + max(min(nodes_left, POLL_INTERVAL), 1)


cdef bint should_deepen(Worker* worker, int score_drop) noexcept nogil:
    """Think longer when the best move keeps changing, has close rivals, or its score is falling."""
    cdef Shared* shared = worker.shared
    cdef const RootMove* best = &worker.root_moves[0]
    cdef i64 allowed = shared.budget.soft_time
    if allowed == NEVER:
        return True
    cdef bint no_choice = worker.root_count == 1 or worker.root_moves[1].tier < best.tier
    cdef int size = magnitude(best.score)
    if no_choice or size >= LONGEST_MATE and worker.root_depth >= MATE - size + 12:
        allowed //= 16
    elif worker.root_depth >= 6:
        allowed = allowed * (NODE_SHARE_BASE - NODE_SHARE_SLOPE * best.nodes // worker.nodes) // 100
        allowed = allowed * (STABILITY_BASE - STABILITY_STEP * min(worker.stable_depths, MOST_STABLE_DEPTHS)) // 100
        allowed = allowed * (100 + min(worker.unrest, MOST_UNREST) * UNREST_SHARE // 100) // 100
        allowed *= clamp(100 + score_drop * SCORE_DROP_STEP // 100, SCORE_RISE_SHARE, SCORE_DROP_SHARE)
        allowed //= 100
    cdef bint has_time = elapsed(shared) < allowed
    store_shared(&shared.out_of_time, not has_time)
    return has_time or load_shared(&shared.pondering)
