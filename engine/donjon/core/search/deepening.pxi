# Iterative deepening: a thread's whole search.

cdef void keep_static_evals(Worker* worker, int lines) noexcept nogil:
    """The first depth was cut short: its unsearched lines get the static evaluation."""
    cdef Frame* frame = root_frame(worker)
    cdef int index, score = evaluate(&worker.evaluator, &frame.pos)
    cdef RootMove* line
    keep_results(worker, lines)
    for index in range(lines):
        line = &worker.results[index]
        if line.depth == 0 or is_loss(line.score):
            line.score = score
            line.depth = line.seldepth = line.pv_length = 1
        line.bound = EXACT
        score = min(score, line.score)


cdef inline bint has_found_mate(const Worker* worker) noexcept nogil:
    return mate_length(worker.results[0].score) <= worker.shared.budget.mate


cdef void deepen(Worker* worker) noexcept nogil:
    """A thread's whole search. Threads differ only by what they find in the table, which is enough to spread them."""
    cdef Shared* shared = worker.shared
    cdef int lines = min(shared.lines, worker.root_count), line, trend = 0
    cdef PackedMove last_best = NO_MOVE
    if worker.is_main:
        shared.proof_tree.size = shared.proof_tree.spent = 0
    start_line(&worker.evaluator, &root_frame(worker).pos)
    order_first_depth(worker)
    while worker.root_depth < (shared.budget.depth if worker.is_main else DEEPEST):
        worker.root_depth += 1
        worker.unrest //= 2
        for line in range(lines):
            worker.seldepth = 0
            search_line(worker, line, worker.results[line].mean_score if worker.result_count else 0)
            if worker.aborted:
                break
            sort_root_moves(worker, 0, line + 1)
        if worker.aborted:
            break
        keep_results(worker, lines)
        worker.finished_depth = worker.root_depth
        poll(worker)
        if worker.is_main:
            shared.on_lines(worker, worker.results, lines)
        if shared.budget.mate and take_solver_turn(worker, worker.root_depth == DEEPEST):
            break
        worker.stable_depths = worker.stable_depths + 1 if worker.results[0].move == last_best else 0
        last_best = worker.results[0].move
        if not worker.is_main:
            continue
        trend = worker.results[0].score if worker.root_depth == 1 else (3 * trend + worker.results[0].score) // 4
        if load_shared(&shared.stop) or not should_deepen(worker, trend - worker.results[0].score):
            break
        seek_mate(worker)
    store_shared(&worker.published_nodes, worker.nodes)
    if worker.is_main:
        store_shared(&shared.stop, True)
        if not worker.result_count:
            keep_static_evals(worker, lines)
