# The root: its moves, aspiration windows, and MultiPV.

cdef enum:
    CHATTY_AFTER = 3000000  # microseconds; then moves and bounds are reported as they come


cdef inline bint is_chatty(const Worker* worker) noexcept nogil:
    return worker.is_main and worker.nodes > FIRST_DEPTH_NODES and elapsed(worker.shared) > CHATTY_AFTER


cdef void set_up_worker(Worker* worker, const Position* pos, const PackedMove* moves, const int* tiers,
                        int total) noexcept nogil:
    """`pos` is the last of an array that holds the game's positions."""
    cdef Frame* root = root_frame(worker)
    cdef Frame* frame
    cdef int index
    for index in range(FRAMES_BEFORE_ROOT + MAX_PLY + 3):
        frame = &worker.frames[index]
        frame.ply = index - FRAMES_BEFORE_ROOT
        frame.evaluation = NO_SCORE
        frame.killer = frame.excluded = NO_MOVE
        frame.reduction = frame.cutoffs = 0
        note_move(worker, frame, NO_MOVE, PIECE_SQUARES, False)
    root.pos = pos[0]
    root.pos.reversible = min(pos.reversible, REMEMBERED_PLIES)
    for index in range(root.pos.reversible + 1):
        worker.keys[REMEMBERED_PLIES - index] = (pos - index).key
    for index in range(total):
        worker.root_moves[index].move = worker.root_moves[index].pv[0] = moves[index]
        worker.root_moves[index].tier = tiers[index]
        worker.root_moves[index].pv_length = 1
        worker.root_moves[index].score = -UNBOUNDED
        worker.root_moves[index].nodes = worker.root_moves[index].depth = worker.root_moves[index].seldepth = 0
    worker.root_count = total
    worker.table = worker.shared.table
    worker.nodes = worker.solver_nodes = worker.published_nodes = worker.table_hits = worker.next_poll = 0
    worker.root_depth = worker.finished_depth = worker.result_count = worker.no_null_before = worker.aborted = 0
    worker.stable_depths = worker.unrest = 0


cdef inline bint outranks(const RootMove* a, const RootMove* b) noexcept nogil:
    return a.tier > b.tier if a.tier != b.tier else a.score > b.score


cdef void sort_root_moves(Worker* worker, int first, int end) noexcept nogil:
    """Stable, so that moves with no score keep the order that earlier depths gave them."""
    cdef RootMove moving
    cdef int index, place
    for index in range(first + 1, end):
        if outranks(&worker.root_moves[index], &worker.root_moves[index - 1]):
            moving = worker.root_moves[index]
            place = index
            while place > first and outranks(&moving, &worker.root_moves[place - 1]):
                worker.root_moves[place] = worker.root_moves[place - 1]
                place -= 1
            worker.root_moves[place] = moving


cdef void order_first_depth(Worker* worker) noexcept nogil:
    """As the move picker would, so that even the first move tried is a likely one."""
    cdef Frame* frame = root_frame(worker)
    cdef Node node
    cdef MovePicker picker
    cdef RootMove* moves = worker.root_moves
    cdef int index, placed = 0
    tt_probe(&worker.table, &frame.pos, 0, &node.tt)
    node.tt.move = legal_or_none(&frame.pos, node.tt.move)
    prepare_moves(frame)
    start_picking(&picker, frame, node.tt.move, False)
    cdef PackedMove move = next_move(&picker, worker, frame)
    while move != NO_MOVE:
        for index in range(placed, worker.root_count):
            if moves[index].move == move:
                moves[index], moves[placed] = moves[placed], moves[index]
                moves[placed].score = -1 - placed
                placed += 1
                break
        move = next_move(&picker, worker, frame)
    sort_root_moves(worker, 0, worker.root_count)


cdef inline void record_line(Worker* worker, RootMove* root_move, const Node* node, int score) noexcept nogil:
    cdef Frame* frame = root_frame(worker)
    extend_pv(frame, root_move.move)
    memcpy(root_move.pv, frame.pv, frame.pv_length * sizeof(PackedMove))
    root_move.pv_length = frame.pv_length
    cdef bint starts_afresh = not root_move.depth or is_decisive(score) or is_decisive(root_move.mean_score)
    root_move.mean_score = score if starts_afresh else (root_move.mean_score + score) // 2
    root_move.score = score
    root_move.bound = LOWER if score >= node.beta else UPPER if score <= node.alpha else EXACT
    root_move.depth = worker.root_depth
    root_move.seldepth = max(worker.seldepth, frame.pv_length)


cdef int search_root(Worker* worker, int line, int alpha, int beta, int depth) noexcept nogil:
    """Search the moves that earlier lines have not taken, and put the best of them in place `line`."""
    cdef Frame* frame = root_frame(worker)
    cdef RootMove* root_move
    cdef Node node
    cdef Failures quiet_failures, noisy_failures
    cdef int index, score
    cdef i64 nodes_before
    cdef bint quiet
    if ASSERTING:
        check_window(alpha, beta, True)
    open_node(&node, alpha, beta, depth, True, False)
    tt_probe(&worker.table, &frame.pos, 0, &node.tt)
    take_tt_move(&frame.pos, &node, worker.root_moves[line].move)
    node.was_pv = True
    static_eval(worker, frame, &node)
    prepare_moves(frame)
    quiet_failures.count = noisy_failures.count = frame.moves_tried = 0
    for index in range(line, worker.root_count):
        worker.root_moves[index].score = -UNBOUNDED
    for index in range(line, worker.root_count):
        root_move = &worker.root_moves[index]
        if root_move.tier < worker.root_moves[line].tier:
            break
        if is_chatty(worker):
            worker.shared.on_current_move(worker, root_move.move, index + 1)
        frame.moves_tried += 1
        nodes_before = worker.nodes
        quiet = not is_noisy(&frame.pos, root_move.move)
        score = search_move(worker, frame, &node, root_move.move, node.depth - 1,
                            history_of(worker, frame, root_move.move, quiet))
        root_move.nodes += worker.nodes - nodes_before
        if worker.aborted:
            break
        node.best = max(node.best, score)
        if index == line or score > node.alpha:
            record_line(worker, root_move, &node, score)
        if score <= node.alpha:
            note_failure(&quiet_failures if quiet else &noisy_failures, root_move.move)
            continue
        node.best_move = root_move.move
        worker.unrest += 100 * (line == 0 and index > 0)
        if score >= node.beta:
            update_on_cutoff(worker, frame, &node, &quiet_failures, &noisy_failures)
            break
        node.alpha = score
    sort_root_moves(worker, line, worker.root_count)
    # The best of only some moves is no more than a lower bound on the position's score.
    if line == 0 and not worker.aborted and (node.best >= beta or frame.moves_tried == count_moves(&frame.pos)):
        conclude(worker, frame, &node)
    return node.best


cdef inline void keep_results(Worker* worker, int lines) noexcept nogil:
    memcpy(worker.results, worker.root_moves, lines * sizeof(RootMove))
    worker.result_count = lines


cdef void keep_unfinished_line(Worker* worker) noexcept nogil:
    """A move that has beaten the last depth's best is worth playing before its depth ends.

    A loss is not proved until every move has been tried, and a bound on a mate has no whole line to show.
    """
    cdef const RootMove* best = &worker.root_moves[0]
    cdef RootMove* kept = &worker.results[0]
    if best.score == -UNBOUNDED or best.bound == UPPER or is_loss(best.score):
        return
    if best.bound == EXACT or best.move != kept.move and not is_win(kept.score):
        keep_results(worker, 1)
        if best.bound == LOWER:
            kept.score = min(kept.score, MAX_EVALUATION)


cdef void search_line(Worker* worker, int line, int expected) noexcept nogil:
    """In a narrow window around the expected score, widened until the score falls inside it."""
    cdef int margin = UNBOUNDED * 2, depth = worker.root_depth, score, stable_depths
    if depth >= ASPIRATION_DEPTH:
        stable_depths = min(worker.stable_depths, ASPIRATION_STABLE_DEPTHS)
        margin = ASPIRATION_WINDOW * (128 - ASPIRATION_STABILITY * stable_depths) // 128 + 1
        margin += 0 if is_decisive(expected) else expected * expected // ASPIRATION_SPREAD
    cdef int alpha = max(expected - margin, -UNBOUNDED), beta = min(expected + margin, UNBOUNDED)
    while True:
        score = search_root(worker, line, alpha, beta, depth)
        if worker.shared.lines == 1 and worker.result_count:
            keep_unfinished_line(worker)
        if worker.aborted or alpha < score < beta:
            return
        if worker.shared.lines == 1 and not is_decisive(score) and is_chatty(worker):
            worker.shared.on_lines(worker, worker.root_moves, 1)
        margin += margin * ASPIRATION_GROWTH // 128 + 1
        if score <= alpha:
            beta = (alpha + beta + 1) // 2
            alpha = max(score - margin, -UNBOUNDED)
            depth = worker.root_depth
            if worker.is_main:
                store_shared(&worker.shared.out_of_time, False)  # pondering has found trouble: finish this depth
        else:
            beta = min(score + margin, UNBOUNDED)
            if not is_decisive(score):
                depth = max(depth - 1, worker.root_depth - 3, 1)  # a move that fails high needs less to confirm it
