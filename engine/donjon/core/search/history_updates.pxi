# How a node's result updates the histories.

cdef inline void note_failure(Failures* failures, PackedMove move) noexcept nogil:
    if failures.count < MOVES_TO_BLAME:
        failures.moves[failures.count] = move
        failures.count += 1


cdef inline void blame_early_move(const Frame* parent, int depth) noexcept nogil:
    """One of the parent's first choices is refuted. If none of its moves is good, it would learn nothing of this."""
    if parent.move_is_quiet and parent.moves_tried <= EARLY_MOVES:
        update_continuation_history(parent, parent.piece_square, malus_for(depth) * EARLY_MOVE_MALUS // 128)


cdef inline void update_on_cutoff(Worker* worker, Frame* frame, const Node* node, const Failures* quiet_failures,
                                  const Failures* noisy_failures) noexcept nogil:
    """A cutoff teaches more where neither the evaluation nor the node's type foresaw it."""
    cdef int depth = node.depth + (not frame.pos.checkers and frame.evaluation <= node.alpha)
    cdef int index, faded, bonus = bonus_for(depth) + SURPRISE_BONUS * (not node.cut_node), malus = malus_for(depth)
    if is_noisy(&frame.pos, node.best_move):
        update_capture_history(worker, frame, node.best_move, bonus)
    else:
        frame.killer = node.best_move
        update_quiet_history(worker, frame, node.best_move, bonus)
        for index in range(quiet_failures.count):
            faded = malus * 64 // (64 + MALUS_FADE * index)  # little was expected of a late move
            update_quiet_history(worker, frame, quiet_failures.moves[index], faded)
    for index in range(noisy_failures.count):
        update_capture_history(worker, frame, noisy_failures.moves[index], malus)
    blame_early_move(frame - 1, depth)


cdef inline void update_on_tt_cutoff(Worker* worker, Frame* frame, const Node* node) noexcept nogil:
    cdef const Position* pos = &frame.pos
    cdef PackedMove move = node.tt.move
    if move != NO_MOVE and node.tt.score >= node.beta and not is_noisy(pos, move) and is_legal(pos, move):
        note_threats(frame)
        update_quiet_history(worker, frame, move, bonus_for(node.depth))
        blame_early_move(frame - 1, node.depth)


cdef inline void update_on_fail_low(Worker* worker, const Frame* frame, const Node* node) noexcept nogil:
    """Nothing answers the last move, which is news if an answer was expected."""
    cdef const Frame* parent = frame - 1
    if parent.move == NO_MOVE or not (node.cut_node or node.on_pv):
        return
    cdef int share = FAIL_LOW_BONUS + FAIL_LOW_LATE_BONUS * min(parent.moves_tried - 1, FAIL_LOW_LATE_MOVES)
    if not frame.pos.checkers and node.best < frame.evaluation - FAIL_LOW_SURPRISE:
        share += FAIL_LOW_SURPRISE_BONUS
    if parent.move_is_quiet:
        update_quiet_history(worker, parent, parent.move, bonus_for(node.depth) * share // 128)
    else:
        update_capture_history(worker, parent, parent.move, bonus_for(node.depth) * FAIL_LOW_NOISY_BONUS // 128)


cdef inline void update_on_static_eval(Worker* worker, const Frame* frame) noexcept nogil:
    """A quiet move that raised its side's evaluation is worth trying sooner."""
    cdef const Frame* parent = frame - 1
    cdef int bonus = -EVALUATION_GAIN_BONUS * (parent.evaluation + frame.evaluation)
    if parent.move_is_quiet and parent.evaluation != NO_SCORE:
        bonus = clamp(bonus, -EVALUATION_GAIN_LIMIT, EVALUATION_GAIN_LIMIT) + EVALUATION_GAIN_OFFSET
        update_entry(butterfly_entry(worker, parent, parent.move), bonus, HISTORY_LIMIT)


cdef inline void update_on_eval_error(Worker* worker, const Frame* frame, const Node* node, int bound) noexcept nogil:
    """Only where the evaluation is to blame: the position is quiet, and the bound points away from it."""
    if frame.pos.checkers or node.best_move != NO_MOVE and is_noisy(&frame.pos, node.best_move):
        return
    if bound_holds(bound, node.best, frame.evaluation):
        update_correction_history(worker, frame, node.depth, node.best - frame.evaluation)
