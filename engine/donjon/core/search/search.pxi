# Principal variation search, failing soft.
#
# What always holds (a debug build asserts more: see invariants.pxi):
# - On the PV nothing is cut short by a stored score, so an exact mate score comes with its whole line.
# - No move is skipped until one is known that does not lose, so a mate is never claimed falsely.
# - Once `worker.aborted` is set, scores mean nothing, and none is stored.
# A step that may settle the node returns NO_SCORE where it does not.

cdef inline int probe_tables(Worker* worker, const Frame* frame, Node* node) noexcept nogil:
    """Only just after a capture or pawn move: the tables' results assume a fresh halfmove clock."""
    cdef const Shared* shared = worker.shared
    cdef const Position* pos = &frame.pos
    if pos.halfmove_clock or count(occupied_squares(pos)) > shared.probe_pieces:
        return NO_SCORE
    cdef int result = shared.prober.probe_wdl(shared.prober.tables, pos), score = result, bound = EXACT
    if result == PROBE_FAILED:
        return NO_SCORE
    store_shared(&worker.table_hits, worker.table_hits + 1)
    worker.next_poll = min(worker.next_poll, worker.nodes + 16)  # a probe may have waited for a disk
    if magnitude(result) > shared.fifty_move_rule:
        score = TABLE_WIN - frame.ply if result > 0 else frame.ply - TABLE_WIN
        bound = LOWER if result > 0 else UPPER
    if bound == EXACT or (score >= node.beta if bound == LOWER else score <= node.alpha):
        tt_store(&worker.table, &node.tt, frame.ply, NO_MOVE, score, NO_SCORE,
                 min(node.depth + 6, DEEPEST), bound, node.was_pv)
        return score
    if node.on_pv and bound == LOWER:
        node.best = score
        node.alpha = max(node.alpha, score)
    elif node.on_pv:
        node.ceiling = score
    return NO_SCORE


cdef inline void static_eval(Worker* worker, Frame* frame, Node* node) noexcept nogil:
    cdef const Position* pos = &frame.pos
    cdef int shift
    node.improving = False
    node.improvement = node.correction_size = 0
    if pos.checkers:
        node.raw = node.tt_adjusted_eval = frame.evaluation = NO_SCORE
        return
    node.raw = NO_SCORE if frame.excluded != NO_MOVE else raw_evaluation(worker, pos, &node.tt)
    shift = correction(worker, frame)  # after the network, so that its entries have had time to arrive
    node.correction_size = magnitude(shift)
    if frame.excluded != NO_MOVE:
        node.tt_adjusted_eval = frame.evaluation
    else:
        if node.tt.evaluation == NO_SCORE and node.tt.bound == NO_BOUND:
            tt_store(&worker.table, &node.tt, 0, NO_MOVE, NO_SCORE, node.raw, NOT_SEARCHED, NO_BOUND, node.was_pv)
        frame.evaluation = corrected_eval(worker, pos, node.raw, shift)
        node.tt_adjusted_eval = tt_adjusted_eval(&node.tt, frame.evaluation)
        update_on_static_eval(worker, frame)
        if not node.on_pv:
            node.depth = min(depth_in_hindsight(frame, node.depth), DEEPEST)
    node.improvement = improvement(frame)
    node.improving = node.improvement > 0


cdef inline int null_window(Worker* worker, Frame* frame, int beta, int depth, bint cut_node) noexcept nogil:
    if depth <= 0:
        return qsearch(<OffPv*>NULL, worker, frame, beta - 1, beta)
    return search(<OffPv*>NULL, worker, frame, beta - 1, beta, depth, cut_node)


cdef inline int open_window(Worker* worker, Frame* frame, int alpha, int beta, int depth) noexcept nogil:
    if depth <= 0:
        return qsearch(<OnPv*>NULL, worker, frame, alpha, beta)
    return search(<OnPv*>NULL, worker, frame, alpha, beta, depth, False)


cdef inline int try_null_move(Worker* worker, Frame* frame, const Node* node) noexcept nogil:
    """If passing keeps the lead, a move would too. Deep results are checked without passing, against zugzwang."""
    cdef int depth = (node.depth - (NULL_MOVE_REDUCTION + NULL_MOVE_REDUCTION_PER_PLY * node.depth) // ONE_PLY
                      - min((node.tt_adjusted_eval - node.beta) // NULL_MOVE_SURPLUS, NULL_MOVE_SURPLUS_PLIES))
    play_null(worker, frame)
    cdef int score = -null_window(worker, frame + 1, 1 - node.beta, depth, False)
    if score < node.beta:
        return NO_SCORE
    if node.depth >= NULL_MOVE_VERIFY_DEPTH and not worker.no_null_before:
        worker.no_null_before = frame.ply + 1 + 3 * max(depth, 0) // 4
        if null_window(worker, frame, node.beta, depth, False) < node.beta:
            score = NO_SCORE
        worker.no_null_before = 0
    return node.beta if score != NO_SCORE and is_win(score) else score


cdef inline int try_probcut(Worker* worker, Frame* frame, const Node* node) noexcept nogil:
    """A capture that beats beta by a margin in a shallow search would beat beta in the full one.

    The more it wins in quiescence, the shallower that search may be.
    """
    cdef int target = node.beta + PROBCUT_MARGIN - PROBCUT_IMPROVING * node.improving, score, depth = 0
    cdef MovePicker picker
    cdef PackedMove move
    if is_decisive(node.beta) or is_decisive(target) or node.tt.bound != NO_BOUND and node.tt.score < target:
        return NO_SCORE
    start_picking(&picker, frame, node.tt.move, True)
    while True:
        move = next_move(&picker, worker, frame)
        if move == NO_MOVE:
            return NO_SCORE
        if not see_ge(&frame.pos, move, (target - frame.evaluation) * PROBCUT_EXCHANGE // 128):
            continue
        play(worker, frame, move)
        score = -null_window(worker, frame + 1, 1 - target, 0, False)
        if score >= target:
            depth = max(node.depth - PROBCUT_REDUCTION - (score - target) // PROBCUT_SURPLUS, 0)
            if depth:
                score = -null_window(worker, frame + 1, 1 - target, depth, not node.cut_node)
        take_back(worker)
        if worker.aborted:
            return DRAW
        if score >= target:
            tt_store(&worker.table, &node.tt, frame.ply, move, score, node.raw, depth + 1, LOWER, node.was_pv)
            return score if is_decisive(score) else score - (target - node.beta)


cdef inline int try_shortcuts(Worker* worker, Frame* frame, const Node* node) noexcept nogil:
    """Off the PV and out of check: the ways to settle a node without trying all its moves."""
    cdef int score
    if can_reverse_futility(node):
        return toward_beta(node.tt_adjusted_eval, node.beta, REVERSE_FUTILITY_CAUTION)
    if can_razor(node):
        score = null_window(worker, frame, node.beta, 0, False)
        if score < node.beta:
            return score
    if can_null_move(worker, frame, node):
        score = try_null_move(worker, frame, node)
        if score != NO_SCORE:
            return score
    return try_probcut(worker, frame, node) if node.depth >= PROBCUT_DEPTH else NO_SCORE


cdef inline int try_singular(Worker* worker, Frame* frame, const Node* node, int* extension) noexcept nogil:
    """Search without the TT move. If all else is clearly worse it earns more depth; if more beats beta, cut off."""
    cdef int margin = SINGULAR_EXACT_MARGIN if node.tt.bound == EXACT else SINGULAR_MARGIN
    margin += SINGULAR_FORMER_PV_MARGIN * (node.was_pv and not node.on_pv)
    cdef int bar = max(node.tt.score - node.depth * margin // 16, 1 - DECISIVE)
    frame.excluded = node.tt.move
    cdef int score = null_window(worker, frame, bar, (node.depth - 1) // 2, node.cut_node)
    frame.excluded = NO_MOVE
    if score < bar:
        extension[0] = singular_extension(node, bar - score)
    elif score >= node.beta and not is_decisive(score):
        return toward_beta(score, node.beta, MULTI_CUT_CAUTION)
    elif node.tt.score >= node.beta or node.cut_node:
        extension[0] = -NEGATIVE_EXTENSION
    return NO_SCORE


cdef inline int search_reduced(Worker* worker, Frame* frame, const Node* node, int* depth, int history) noexcept nogil:
    """Late move reduction (LMR): shallowly first, and again at a depth that suits its promise if it beats alpha."""
    cdef int reduced = clamp(depth[0] - late_move_reduction(frame, node, history), 1, depth[0] + node.on_pv)
    frame.reduction = depth[0] - reduced
    cdef int score = -null_window(worker, frame + 1, -node.alpha, reduced, True)
    frame.reduction = 0
    if score > node.alpha and reduced < depth[0]:
        depth[0] += score > node.best + DEEPER_MARGIN + DEEPER_MARGIN_PER_PLY * depth[0]
        depth[0] -= score < node.best + SHALLOWER_MARGIN
        if reduced < depth[0]:
            score = -null_window(worker, frame + 1, -node.alpha, depth[0], not node.cut_node)
            if frame.move_is_quiet and (score <= node.alpha or score >= node.beta):
                update_continuation_history(frame, frame.piece_square,
                                            bonus_for(depth[0]) if score >= node.beta else malus_for(depth[0]))
    return score


cdef inline int search_move(Worker* worker, Frame* frame, const Node* node, PackedMove move, int depth,
                            int history) noexcept nogil:
    """The first move on the PV gets the open window. Any other must first show, in a null one, that it is better."""
    cdef int score = UNBOUNDED
    play(worker, frame, move)
    if node.depth >= 2 and frame.moves_tried > 1 + (frame.ply == 0):
        score = search_reduced(worker, frame, node, &depth, history)
    elif not node.on_pv or frame.moves_tried > 1:
        depth -= depth >= 2 and move != node.tt.move and late_move_reduction(frame, node, history) >= FIRST_MOVE_PLIES
        score = -null_window(worker, frame + 1, -node.alpha, depth, not node.cut_node)
    if node.on_pv and score > node.alpha:
        if move == node.tt.move and can_follow_pv(worker, node):
            depth = max(depth, 1)
        score = -open_window(worker, frame + 1, -node.beta, -node.alpha, depth)
    take_back(worker)
    return score


cdef inline int history_of(Worker* worker, const Frame* frame, PackedMove move, bint quiet) noexcept nogil:
    return quiet_history(worker, frame, move) if quiet else capture_entry(worker, &frame.pos, move)[0]


cdef inline void search_moves(Window* _window, Worker* worker, Frame* frame, Node* node, int extension) noexcept nogil:
    """Try the moves, the first with `extension`, and leave the best in `node`."""
    cdef MovePicker picker
    cdef Failures quiet_failures, noisy_failures
    cdef PackedMove move
    cdef int score, history
    cdef bint quiet, may_skip = has_pieces(&frame.pos)
    quiet_failures.count = noisy_failures.count = frame.moves_tried = 0
    start_picking(&picker, frame, node.tt.move, False)
    while True:
        move = next_move(&picker, worker, frame)
        if move == NO_MOVE:
            return
        if move == frame.excluded:
            continue
        frame.moves_tried += 1
        quiet = not is_noisy(&frame.pos, move)
        history = history_of(worker, frame, move, quiet)
        if may_skip and not is_loss(node.best) and (can_prune_quiet(frame, node, &picker, move, history) if quiet
                                                    else can_prune_noisy(frame, node, &picker, move, history)):
            continue
        score = search_move(worker, frame, node, move, node.depth - 1 + extension, history)
        extension = 0
        if worker.aborted:
            return
        node.best = max(node.best, score)
        if score <= node.alpha:
            note_failure(&quiet_failures if quiet else &noisy_failures, move)
            continue
        node.best_move = move
        if Window is OnPv:
            extend_pv(frame, move)
        if score >= node.beta:
            frame.cutoffs += 1
            update_on_cutoff(worker, frame, node, &quiet_failures, &noisy_failures)
            return
        node.alpha = score
        if 2 < node.depth < GOOD_MOVE_REDUCTION_DEPTH and not is_decisive(score):
            node.depth -= 1  # one good move is in hand, and a second is unlikely


cdef inline int conclude(Worker* worker, Frame* frame, Node* node) noexcept nogil:
    if ASSERTING:
        require(not worker.aborted, "the score of an aborted search is never stored")
        require(frame.moves_tried or frame.excluded != NO_MOVE or not count_moves(&frame.pos),
                "mate or stalemate is claimed only where there is no legal move")
        check_score(node.best if frame.moves_tried else DRAW, frame.ply)
    if not frame.moves_tried:
        if frame.excluded != NO_MOVE:
            return node.alpha
        return -MATE + frame.ply if frame.pos.checkers else DRAW
    cdef int bound = LOWER if node.best >= node.beta else EXACT if node.best_move != NO_MOVE else UPPER
    if bound == LOWER and not node.on_pv and not is_decisive(node.best) and not is_decisive(node.beta):
        node.best = (node.best * node.depth + node.beta) // (node.depth + 1)  # shallow cutoffs overstate
    node.best = min(node.best, node.ceiling)
    if frame.excluded == NO_MOVE:
        if bound == UPPER:
            update_on_fail_low(worker, frame, node)
        update_on_eval_error(worker, frame, node, bound)
        tt_store(&worker.table, &node.tt, frame.ply, node.best_move, node.best, node.raw,
                 node.depth, bound, node.was_pv)
    return node.best


cdef inline void take_tt_move(const Position* pos, Node* node, PackedMove move) noexcept nogil:
    node.tt.move = legal_or_none(pos, move)
    node.tt_move_is_noisy = node.tt.move != NO_MOVE and is_noisy(pos, node.tt.move)


cdef inline void prepare_moves(Frame* frame) noexcept nogil:
    note_threats(frame)
    (frame + 1).killer = NO_MOVE
    (frame + 2).cutoffs = 0


cdef int search(Window* window, Worker* worker, Frame* frame, int alpha, int beta, int depth,
                bint cut_node) noexcept nogil:
    """Below the root, with at least one ply to go."""
    cdef const Position* pos = &frame.pos
    cdef Node node
    cdef int score, extension = 0
    cdef bint is_whole = frame.excluded == NO_MOVE
    if ASSERTING:
        check_window(alpha, beta, Window is OnPv)
        check_position(pos, frame.ply)
        require(depth > 0 and not (cut_node and Window is OnPv), "a node has depth, and a PV node is no cut node")
    if Window is OnPv:
        frame.pv_length = 0
        worker.seldepth = max(worker.seldepth, frame.ply)
    if is_drawn(worker, frame) or frame.ply >= MAX_PLY or worker.aborted:
        return DRAW
    if Window is OffPv and beta <= DRAW and is_whole and has_upcoming_repetition(frame):
        return DRAW

    # Nothing here can beat a mate that is nearer the root.
    open_node(&node, max(alpha, -MATE + frame.ply), min(beta, MATE - frame.ply - 1), depth, Window is OnPv,
              cut_node)
    if node.alpha >= node.beta:
        return node.alpha

    tt_probe(&worker.table, pos, frame.ply, &node.tt)
    node.was_pv = node.on_pv or node.tt.was_pv
    if is_whole:
        if Window is OffPv and is_deep_enough(&node) and can_tt_cutoff(pos, &node.tt, node.beta):
            update_on_tt_cutoff(worker, frame, &node)
            return node.tt.score
        if worker.shared.probe_pieces:
            score = probe_tables(worker, frame, &node)
            if score != NO_SCORE:
                return score
    take_tt_move(pos, &node, node.tt.move)
    tt_prefetch(&worker.table, pos, node.tt.move)
    tt_prefetch(&worker.table, pos, frame.killer)

    static_eval(worker, frame, &node)
    if Window is OffPv and is_whole and not pos.checkers:
        score = try_shortcuts(worker, frame, &node)
        if score != NO_SCORE:
            return score

    if Window is OffPv and is_whole and can_tt_probcut(pos, &node):
        return node.beta + TT_PROBCUT_MARGIN

    prepare_moves(frame)
    if node.tt.move == NO_MOVE:
        # Internal iterative reduction: with no TT move the node is badly ordered, so spend less until it has one.
        node.depth -= node.depth >= INTERNAL_REDUCTION_DEPTH and (node.on_pv or cut_node)
    elif is_whole and may_be_singular(worker, frame, &node):
        score = try_singular(worker, frame, &node, &extension)
        if score != NO_SCORE:
            return score
    elif is_whole:
        extension = seems_singular(worker, frame, &node) or is_pv_recapture(worker, frame, &node)

    search_moves(window, worker, frame, &node, extension)
    return DRAW if worker.aborted else conclude(worker, frame, &node)
