# Walking up and down the line being searched.

cdef inline void note_move(Worker* worker, Frame* frame, PackedMove move, int piece_square, bint quiet) noexcept nogil:
    frame.move = move
    frame.move_is_quiet = quiet
    frame.piece_square = piece_square
    frame.continuation = worker.histories.continuation[quiet][piece_square]


cdef inline void play(Worker* worker, Frame* frame, PackedMove move) noexcept nogil:
    cdef Frame* child = frame + 1
    if ASSERTING:
        require(is_legal(&frame.pos, move), "every move searched is legal")
    note_move(worker, frame, move, piece_square_of(&frame.pos, move), not is_noisy(&frame.pos, move))
    push_move(&worker.evaluator, &frame.pos, move)
    prefetch_gains(&worker.evaluator)
    make_move(&frame.pos, move, &child.pos)
    prefetch(cluster_for(&worker.table, tt_key(child.pos.key, child.pos.halfmove_clock)))
    prefetch(pawn_correction_entry(worker, &child.pos))
    prefetch(piece_correction_entry(worker, &child.pos, frame.pos.side))
    prefetch(continuation_correction_entry(worker, child, 2))
    prefetch(continuation_correction_entry(worker, child, 4))
    worker.keys[REMEMBERED_PLIES + child.ply] = child.pos.key
    worker.nodes += 1
    if worker.nodes >= worker.next_poll:
        poll(worker)


cdef inline void take_back(Worker* worker) noexcept nogil:
    pop_move(&worker.evaluator)


cdef inline void play_null(Worker* worker, Frame* frame) noexcept nogil:
    cdef Frame* child = frame + 1
    if ASSERTING:
        require(not frame.pos.checkers and (frame - 1).move != NO_MOVE, "no null move in check, or after another")
    note_move(worker, frame, NO_MOVE, PIECE_SQUARES, False)
    prefetch(cluster_for(&worker.table, tt_key(frame.pos.key ^ SIDE_KEY, frame.pos.halfmove_clock + 1)))
    make_null_move(&frame.pos, &child.pos)
    worker.keys[REMEMBERED_PLIES + child.ply] = child.pos.key


cdef inline void extend_pv(Frame* frame, PackedMove move) noexcept nogil:
    if ASSERTING:
        require(frame.ply + (frame + 1).pv_length < MAX_PLY, "the PV fits its array")
    frame.pv[0] = move
    memcpy(&frame.pv[1], (frame + 1).pv, (frame + 1).pv_length * sizeof(PackedMove))
    frame.pv_length = (frame + 1).pv_length + 1
