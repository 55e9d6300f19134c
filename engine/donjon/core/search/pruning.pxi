# The tests by which the search skips or shortens work: reverse futility, razoring, null move, late move pruning (LMP),
# futility, history and SEE pruning, and late move reductions (LMR). None of them searches.

from libc.math cimport log

cdef enum:
    ONE_PLY = 1024

cdef int[MAX_MOVES + 1] LOGARITHMS  # in 1/32


cdef void fill_logarithms() noexcept nogil:
    cdef int number
    for number in range(1, MAX_MOVES + 1):
        LOGARITHMS[number] = <int>(32 * log(number) + 0.5)


fill_logarithms()


cdef inline int improvement(const Frame* frame) noexcept nogil:
    """What the side to move has gained since its last turn out of check."""
    cdef int before = (frame - 2).evaluation if (frame - 2).evaluation != NO_SCORE else (frame - 4).evaluation
    return 1 if before == NO_SCORE else frame.evaluation - before


cdef inline int depth_in_hindsight(const Frame* frame, int depth) noexcept nogil:
    """The last move was reduced before its evaluation was known: give a ply back if it gained, take one if it lost."""
    cdef const Frame* parent = frame - 1
    if not parent.reduction or parent.evaluation == NO_SCORE:
        return depth
    cdef int our_gain = frame.evaluation + parent.evaluation
    if parent.reduction >= HINDSIGHT_REDUCTION and our_gain < 0:
        return depth + 1
    return depth - (depth >= 2 and our_gain > HINDSIGHT_MARGIN)


cdef inline bint is_deep_enough(const Node* node) noexcept nogil:
    """Whether the stored result may stand. A shallow one that goes against the node's type is searched again."""
    return (node.tt.depth >= node.depth
            and (node.cut_node == (node.tt.score >= node.beta) or node.tt.depth > node.depth
                 or node.depth > SURPRISE_DEPTH))


cdef inline bint can_tt_probcut(const Position* pos, const Node* node) noexcept nogil:
    """ProbCut from the table: a shallower search has already beaten beta by a wide margin."""
    return (node.tt.score >= node.beta + TT_PROBCUT_MARGIN and magnitude(node.tt.score) < BARE_KING_WIN // 2
            and node.tt.depth >= node.depth - TT_PROBCUT_DEPTH and not is_decisive(node.beta)
            and can_tt_cutoff(pos, &node.tt, node.beta))


cdef inline bint can_reverse_futility(const Node* node) noexcept nogil:
    """Reverse futility: a lead this large is seldom lost in so few plies."""
    cdef int margin = (REVERSE_FUTILITY_MARGIN * node.depth - REVERSE_FUTILITY_IMPROVING * node.improving
                       - REVERSE_FUTILITY_CUT_NODE * node.cut_node
                       + (REVERSE_FUTILITY_CORRECTION * node.correction_size
                          - REVERSE_FUTILITY_GAIN * clamp(node.improvement, 0, MOST_IMPROVEMENT)) // 128)
    return (not node.was_pv and node.depth <= REVERSE_FUTILITY_DEPTH and not is_loss(node.beta)
            and node.tt_adjusted_eval - max(margin, REVERSE_FUTILITY_LEAST) >= node.beta)


cdef inline bint can_razor(const Node* node) noexcept nogil:
    """Razoring: only a capture could make up this much in so few plies, unless a quiet move has been best here."""
    return (node.depth <= RAZOR_DEPTH and magnitude(node.alpha) < BARE_KING_WIN // 2
            and (node.tt.move == NO_MOVE or node.tt_move_is_noisy)
            and node.tt_adjusted_eval + RAZOR_MARGIN * node.depth < node.alpha)


cdef inline bint owes_lead_to_capture(const Frame* frame, const Node* node) noexcept nogil:
    """The stored cutoff takes a piece, which a pass would let go."""
    return (node.tt_move_is_noisy and node.tt.bound == LOWER
            and PIECE_VALUES[captured_type(&frame.pos, node.tt.move)] > PIECE_VALUES[PAWN])


cdef inline bint can_null_move(const Worker* worker, const Frame* frame, const Node* node) noexcept nogil:
    return (node.cut_node and node.depth >= NULL_MOVE_DEPTH and node.tt_adjusted_eval >= node.beta
            and frame.evaluation >= node.beta + NULL_MOVE_MARGIN - NULL_MOVE_MARGIN_PER_PLY * node.depth
            and not owes_lead_to_capture(frame, node)
            and not is_loss(node.beta) and (frame - 1).move != NO_MOVE and frame.ply >= worker.no_null_before
            and has_pieces(&frame.pos))


cdef inline int base_reduction(int depth, int moves_tried, bint quiet) noexcept nogil:
    cdef int lateness = LOGARITHMS[depth] * LOGARITHMS[moves_tried]
    if quiet:
        return QUIET_REDUCTION_BASE + (lateness * QUIET_REDUCTION_SLOPE >> 10)
    return NOISY_REDUCTION_BASE + (lateness * NOISY_REDUCTION_SLOPE >> 10)


cdef inline bint gives_direct_check(const Position* pos, PackedMove move) noexcept nogil:
    cdef int piece_type = type_of(pos.board[origin_of(move)]), king = king_square(pos, pos.side ^ 1)
    if piece_type == PAWN:
        return has(pawn_attacks(pos.side, target_of(move)), king)
    return has(piece_attacks(piece_type, target_of(move), occupied_squares(pos)), king)


cdef inline int late_move_count(const Node* node) noexcept nogil:
    """How many moves are worth trying: more where the side to move is gaining ground."""
    cdef int share = LATE_MOVE_SHARE + clamp(node.improvement, -LATE_MOVE_LOSS, LATE_MOVE_GAIN) * LATE_MOVE_SLOPE // 16
    return (LATE_MOVE_BASE + node.depth * node.depth) * max(share, 128) // 1024


cdef inline bint is_futile(const Frame* frame, Node* node, int gain) noexcept nogil:
    """Whether a move that gains at most so much falls short. The node's bound then allows for what it might reach."""
    if frame.pos.checkers or is_win(node.alpha):
        return False
    cdef int value = frame.evaluation + gain + FUTILITY_CORRECTION * node.correction_size // 128
    if value > node.alpha:
        return False
    node.best = max(node.best, value)
    return True


cdef inline bint can_prune_quiet(const Frame* frame, Node* node, MovePicker* picker, PackedMove move,
                                 int history) noexcept nogil:
    """Moves come best first, so when one is too late, has too poor a history or is futile, so are the rest."""
    cdef int depth = node.depth
    cdef int left = max(depth - base_reduction(depth, frame.moves_tried, True) // ONE_PLY
                        + history // HISTORY_PER_PLY, 0)
    if not gives_direct_check(&frame.pos, move):
        picker.skip_quiet |= frame.moves_tried >= late_move_count(node)
        if left <= FUTILITY_DEPTH and is_futile(frame, node, FUTILITY_BASE + FUTILITY_MARGIN * left):
            picker.skip_quiet |= picker.stage == QUIET_MOVES
            return True
    if depth <= HISTORY_PRUNING_DEPTH and history < -HISTORY_PRUNING_MARGIN * depth:
        picker.skip_quiet |= picker.stage == QUIET_MOVES
        return True
    return (has(frame.threats, target_of(move)) and not frame.pos.checkers
            and not see_ge(&frame.pos, move, -QUIET_EXCHANGE_MARGIN * left * left))


cdef inline bint can_prune_noisy(const Frame* frame, Node* node, const MovePicker* picker, PackedMove move,
                                 int history) noexcept nogil:
    """A sacrifice needs depth to pay off: the more material, or the further behind, the more depth."""
    if picker.stage != BAD_NOISY:
        return False
    cdef int margin = NOISY_FUTILITY_MARGIN * node.depth + history // NOISY_FUTILITY_HISTORY
    if (node.depth <= FUTILITY_DEPTH and not gives_direct_check(&frame.pos, move) and not is_promotion(move)
            and is_futile(frame, node, NOISY_FUTILITY_BASE + margin)):
        return True
    return not see_ge(&frame.pos, move, -NOISY_EXCHANGE_MARGIN * node.depth - history // NOISY_EXCHANGE_HISTORY)


cdef inline int late_move_reduction(const Frame* frame, const Node* node, int history) noexcept nogil:
    """In plies, for the move just played. A late move is seldom best, and is searched again if it seems to be."""
    cdef int reduction = base_reduction(node.depth, frame.moves_tried, frame.move_is_quiet)
    reduction += REDUCTION_CUT_NODE * node.cut_node + REDUCTION_NOT_PV * (not node.on_pv)
    reduction += REDUCTION_NOT_IMPROVING * (not node.improving)
    reduction += REDUCTION_EASY_CUTOFFS * ((frame + 1).cutoffs > EASY_CUTOFFS)
    reduction -= REDUCTION_WAS_PV * node.was_pv + REDUCTION_CHECK * ((frame + 1).pos.checkers != 0)
    reduction -= REDUCTION_CORRECTION * node.correction_size
    if node.on_pv:
        reduction -= REDUCTION_WIDE_WINDOW * min(node.beta - node.alpha, WIDEST_WINDOW)
    if node.tt.bound != NO_BOUND:
        reduction += REDUCTION_POOR_SCORE * (node.tt.score <= node.alpha)
        if node.was_pv:
            reduction -= REDUCTION_GOOD_PV * (node.tt.score > node.alpha)
            reduction -= REDUCTION_DEEP_PV * (node.tt.depth >= node.depth)
    if frame.move_is_quiet:
        reduction += REDUCTION_NOISY_TT_MOVE * node.tt_move_is_noisy
        reduction -= REDUCTION_KILLER * (frame.move == frame.killer) + history * REDUCTION_QUIET_HISTORY // 1024
    else:
        reduction -= history * REDUCTION_NOISY_HISTORY // 1024
    return reduction // ONE_PLY


cdef inline bint may_extend(const Worker* worker, const Frame* frame) noexcept nogil:
    """Extensions stop at twice the root's depth, so that a forcing line cannot hold up the search."""
    return frame.ply < 2 * worker.root_depth


cdef inline bint may_be_singular(const Worker* worker, const Frame* frame, const Node* node) noexcept nogil:
    return (node.depth >= SINGULAR_DEPTH and node.tt.depth >= node.depth - SINGULAR_TT_DEPTH
            and node.tt.bound & LOWER != 0 and not is_decisive(node.tt.score) and may_extend(worker, frame))


cdef inline int singular_extension(const Node* node, int lead) noexcept nogil:
    """In plies. A lead counts for more where the evaluation is often wrong."""
    lead += EXTENSION_CORRECTION * node.correction_size // 128
    if lead <= DOUBLE_EXTENSION_MARGIN + PV_EXTENSION_MARGIN * node.on_pv:
        return 1
    return 2 + (not node.on_pv and lead > TRIPLE_EXTENSION_MARGIN + NOISY_EXTENSION_MARGIN * node.tt_move_is_noisy)


cdef inline bint is_pv_recapture(const Worker* worker, const Frame* frame, const Node* node) noexcept nogil:
    return (node.on_pv and node.tt_move_is_noisy and not (frame - 1).move_is_quiet
            and target_of(node.tt.move) == target_of((frame - 1).move) and may_extend(worker, frame))


cdef inline bint seems_singular(const Worker* worker, const Frame* frame, const Node* node) noexcept nogil:
    """Too shallow for a test: the TT move has caused a cutoff that the evaluation does not account for."""
    return (node.depth < SINGULAR_DEPTH and node.cut_node and node.tt.bound == LOWER and not frame.pos.checkers
            and frame.evaluation <= node.alpha - SHALLOW_SINGULAR_MARGIN and may_extend(worker, frame))


cdef inline bint can_follow_pv(const Worker* worker, const Node* node) noexcept nogil:
    """Whether the PV goes on along its stored line past the horizon. A mate is followed however long it is."""
    return node.tt.depth > 0 and (worker.root_depth >= WHOLE_PV_DEPTH or is_decisive(node.tt.score))
