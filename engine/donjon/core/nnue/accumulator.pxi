# The first layer along the line being searched. A move only notes what changed; sums are made when a score is asked.

ctypedef fused InputWeight:
    i8
    i16

ctypedef struct Placed:
    u8 piece
    u8 square

ctypedef struct Accumulator:
    i16* sums[2]
    u8 ready[2]
    u8 view[2]
    int changes  # 2: a piece moves; 3: and one is taken; 4: castling
    Placed change[4]  # lost, gained, lost, gained

# The last sums made in a king view, and the pieces that they were made from: a new start in that view is a small step.
ctypedef struct RefreshCache:
    i16* sums
    Bitboard by_type[6]
    Bitboard by_colour[2]
    u8 board[64]

cdef enum:
    KING_VIEWS = 2 * MAX_KING_ZONES
    CACHE_LINE = 64
    TILE = 8  # vectors that a refresh keeps in registers

ctypedef struct Evaluator:
    i16 storage[2 * (MAX_PLY + 1 + KING_VIEWS) * MAX_WIDTH]  # these two first, for their alignment
    Activations activations
    Weights weights
    Accumulator* top
    Accumulator stack[MAX_PLY + 1]
    RefreshCache refresh_caches[2][KING_VIEWS]


cdef inline void clear_cache(const Weights* weights, RefreshCache* cache) noexcept nogil:
    memset(cache.by_type, 0, sizeof(cache.by_type))
    memset(cache.by_colour, 0, sizeof(cache.by_colour))
    memcpy(cache.sums, weights.hidden_bias, 2 * weights.width)


cdef void use_weights(Evaluator* evaluator, const Weights* weights) noexcept nogil:
    cdef i16* free = evaluator.storage
    cdef int colour, index
    evaluator.weights = weights[0]
    for index in range(MAX_PLY + 1):
        for colour in range(2):
            evaluator.stack[index].sums[colour] = free
            free += weights.width
    for index in range(2 * weights.views.zones):
        for colour in range(2):
            evaluator.refresh_caches[colour][index].sums = free
            free += weights.width
            clear_cache(weights, &evaluator.refresh_caches[colour][index])


cdef inline Lanes load_weights(const InputWeight* source) noexcept nogil:
    if InputWeight is i8:
        return widen(source)
    else:
        return load(source)


cdef inline void sum_rows(const InputWeight* inputs, int width, int tile, i16* sums, i16* copy, const int* gained,
                          int gains, const int* lost, int losses) noexcept nogil:
    """Add and subtract the rows at these offsets. `tile` is a constant, at most TILE, so its loops unroll."""
    cdef Lanes lanes[TILE]
    cdef const InputWeight* row
    cdef int at = 0, index, part
    while at < width:
        for part in range(tile):
            lanes[part] = load(sums + at + part * LANES)
        for index in range(gains):
            row = inputs + gained[index] + at
            for part in range(tile):
                lanes[part] = add(lanes[part], load_weights(row + part * LANES))
        for index in range(losses):
            row = inputs + lost[index] + at
            for part in range(tile):
                lanes[part] = subtract(lanes[part], load_weights(row + part * LANES))
        for part in range(tile):
            store(sums + at + part * LANES, lanes[part])
            store(copy + at + part * LANES, lanes[part])
        at += tile * LANES


cdef inline void prefetch_row(const InputWeight* row, int width) noexcept nogil:
    cdef size_t at
    for at from 0 <= at < width * sizeof(InputWeight) by CACHE_LINE:
        prefetch(<const char*>row + at)


cdef inline int list_rows(const InputWeight* inputs, int* rows, int width, int colour, int view, const u8* board,
                          Bitboard squares) noexcept nogil:
    cdef int index, square, total = count(squares)
    for index in range(total):
        square = pop_lowest(&squares)
        rows[index] = width * feature(colour, view, board[square], square)
        prefetch_row(inputs + rows[index], width)
    return total


cdef void refresh(const InputWeight* inputs, Evaluator* evaluator, const Position* pos, int colour) noexcept nogil:
    cdef int view = evaluator.top.view[colour], width = evaluator.weights.width, piece_type
    cdef RefreshCache* cache = &evaluator.refresh_caches[colour][view]
    cdef i16* sums = evaluator.top.sums[colour]
    cdef int[2 * MAX_PIECES_A_SIDE] gained, lost
    cdef Bitboard changed = cache.by_colour[WHITE] ^ pos.by_colour[WHITE], occupied = occupied_squares(pos)
    for piece_type in range(KING + 1):
        changed |= cache.by_type[piece_type] ^ pos.by_type[piece_type]
    cdef Bitboard left = changed & (cache.by_colour[WHITE] | cache.by_colour[BLACK])
    if count(left) > count(occupied & ~changed):
        clear_cache(&evaluator.weights, cache)  # an empty board is nearer
        changed, left = occupied, 0
    cdef int gains = list_rows(inputs, gained, width, colour, view, pos.board, changed & occupied)
    cdef int losses = list_rows(inputs, lost, width, colour, view, cache.board, left)
    memcpy(cache.by_type, pos.by_type, sizeof(cache.by_type))
    memcpy(cache.by_colour, pos.by_colour, sizeof(cache.by_colour))
    memcpy(cache.board, pos.board, sizeof(cache.board))
    if width % (TILE * LANES):
        sum_rows(inputs, width, 2, cache.sums, sums, gained, gains, lost, losses)
    else:
        sum_rows(inputs, width, TILE, cache.sums, sums, gained, gains, lost, losses)
    evaluator.top.ready[colour] = True


cdef void start_line(Evaluator* evaluator, const Position* pos) noexcept nogil:
    cdef int colour
    evaluator.top = evaluator.stack
    for colour in range(2):
        evaluator.top.view[colour] = view_of(&evaluator.weights.views, pos, colour)
        if evaluator.weights.layered:
            refresh(<const i8*>evaluator.weights.inputs, evaluator, pos, colour)
        else:
            refresh(<const i16*>evaluator.weights.inputs, evaluator, pos, colour)


cdef inline void push_move(Evaluator* evaluator, const Position* pos, PackedMove move) noexcept nogil:
    """`pos` is the position before the move."""
    cdef Accumulator* top = evaluator.top + 1
    cdef int us = pos.side, origin = origin_of(move), target = target_of(move), piece = pos.board[origin]
    evaluator.top = top
    top.ready[WHITE] = top.ready[BLACK] = False
    memcpy(top.view, (top - 1).view, 2)
    top.change[0] = Placed(piece, origin)
    top.change[2] = Placed(pos.board[target], target)
    top.changes = 2 + (pos.board[target] != NO_PIECE)
    if kind_of(move) != NORMAL:
        if kind_of(move) == CASTLING:
            top.change[3] = Placed(pos.board[target], castled_rook_square(origin, target))
            top.changes = 4
            target = castled_king_square(origin, target)
        elif kind_of(move) == EN_PASSANT:
            top.change[2] = Placed(piece ^ 1, target - forward(us))
            top.changes = 3
        else:
            piece = make_piece(us, promoted_type(move))
    top.change[1] = Placed(piece, target)
    if type_of(piece) == KING:
        top.view[us] = king_view(&evaluator.weights.views, us, target)


cdef inline void pop_move(Evaluator* evaluator) noexcept nogil:
    evaluator.top -= 1


cdef inline int changed_feature(const Accumulator* step, int colour, int index) noexcept nogil:
    return feature(colour, step.view[colour], step.change[index].piece, step.change[index].square)


cdef inline void prefetch_gains(const Evaluator* evaluator) noexcept nogil:
    """The rows of the piece that has just moved. Those that a move takes away are mostly in the cache already."""
    cdef int colour, width = evaluator.weights.width
    if evaluator.weights.layered:
        for colour in range(2):
            prefetch_row(<const i8*>evaluator.weights.inputs + width * changed_feature(evaluator.top, colour, 1), width)


cdef inline void apply_changes(const InputWeight* inputs, int width, Accumulator* step, int colour) noexcept nogil:
    cdef const InputWeight* lost = inputs + width * changed_feature(step, colour, 0)
    cdef const InputWeight* gained = inputs + width * changed_feature(step, colour, 1)
    cdef const InputWeight* other
    cdef const i16* before = (step - 1).sums[colour]
    cdef i16* after = step.sums[colour]
    cdef Py_ssize_t first, part, at  # the inner loops have a constant length, and so unroll
    step.ready[colour] = True
    if step.changes == 2:
        for first from 0 <= first < width by WIDTH_STEP:
            for part from 0 <= part < WIDTH_STEP by LANES:
                at = first + part
                store(after + at, add(load(before + at), subtract(load_weights(gained + at), load_weights(lost + at))))
        return
    other = inputs + width * changed_feature(step, colour, 2)
    for first from 0 <= first < width by WIDTH_STEP:
        for part from 0 <= part < WIDTH_STEP by LANES:
            at = first + part
            store(after + at, add(subtract(load(before + at), load_weights(other + at)),
                                  subtract(load_weights(gained + at), load_weights(lost + at))))
    if step.changes == 4:
        other = inputs + width * changed_feature(step, colour, 3)
        for at from 0 <= at < width by LANES:
            store(after + at, add(load(after + at), load_weights(other + at)))


cdef inline const i16* sums_of(const InputWeight* inputs, Evaluator* evaluator, const Position* pos,
                               int colour) noexcept nogil:
    """`colour`'s accumulator for `pos`, the position at the end of the line."""
    cdef Accumulator* top = evaluator.top
    cdef Accumulator* step = top
    while not step.ready[colour]:
        step -= 1
        if step.view[colour] != top.view[colour]:
            refresh(inputs, evaluator, pos, colour)
            return top.sums[colour]
    while step < top:
        step += 1
        apply_changes(inputs, evaluator.weights.width, step, colour)
    return top.sums[colour]


cdef i64 layered_output(Evaluator* evaluator, const Position* pos) noexcept nogil:
    cdef const i8* inputs = <const i8*>evaluator.weights.inputs
    return run_layers(&evaluator.weights, sums_of(inputs, evaluator, pos, pos.side),
                      sums_of(inputs, evaluator, pos, pos.side ^ 1), output_bucket(pos), &evaluator.activations)


cdef int network_score(Evaluator* evaluator, const Position* pos) noexcept nogil:
    """For the side to move. `pos` is the position at the end of the line."""
    cdef const i16* inputs = <const i16*>evaluator.weights.inputs
    if evaluator.weights.layered:
        return <int>(layered_output(evaluator, pos) * SCORE_SCALE // DENSE_ONE)
    return single_layer_score(&evaluator.weights, sums_of(inputs, evaluator, pos, pos.side),
                              sums_of(inputs, evaluator, pos, pos.side ^ 1), output_bucket(pos))


cdef inline Evaluator* new_evaluator() except NULL:
    cdef Evaluator* evaluator = <Evaluator*>allocate(sizeof(Evaluator))
    if evaluator == NULL:
        raise MemoryError
    return evaluator
