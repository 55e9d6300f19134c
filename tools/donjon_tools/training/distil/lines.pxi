# Short lines from a root, like those of a search: hanging pieces are taken, and otherwise a few random quiet moves are
# tried and the best is followed. The teacher's scores both choose the moves and are the labels, so none is wasted.

cpdef enum:
    LONGEST_LINE = 64  # plies

cdef enum:
    WILD_MOVES = 10  # in a hundred are played at random, blunders and checks included
    TRADES = 25  # in a hundred even exchanges are taken
    SETTLED = 600  # centipawns, beyond which a line soon ends
    CROWDED = 12  # with more pieces than this, most king moves are passed over: the teacher must start afresh for each

ctypedef struct Lesson:
    const TeacherWeights* teacher
    Evaluator* evaluator  # the teacher's
    Student* student
    int plies
    int side_moves
    u64 seed
    float label  # the last one


cdef inline void teach(Lesson* lesson, const Position* pos, bint aside) noexcept nogil:
    lesson.label = label_of(pos, teacher_score(lesson.teacher, lesson.evaluator, pos))
    learn(lesson.student, pos, lesson.label, aside)


cdef inline bint happens(Lesson* lesson, int percent) noexcept nogil:
    return draw_between(&lesson.seed, 0, 99) < percent


cdef PackedMove choose_capture(Lesson* lesson, const Position* pos) noexcept nogil:
    """The largest that wins material, or sometimes an even one; else NO_MOVE."""
    cdef PackedMove[MAX_MOVES] moves
    cdef PackedMove chosen = NO_MOVE
    cdef int index, gain, best = -1, needed = 1 - MINOR_EDGE if happens(lesson, TRADES) else MINOR_EDGE
    for index in range(list_moves(pos, moves, NOISY)):
        gain = PIECE_VALUES[captured_type(pos, moves[index])]
        if gain > best and see_ge(pos, moves[index], needed):
            chosen, best = moves[index], gain
    return chosen


cdef PackedMove try_side_moves(Lesson* lesson, const Position* pos, PackedMove* moves, int total) noexcept nogil:
    """Teach the quiet positions after a few of the moves, and return the best of them, or NO_MOVE."""
    cdef Evaluator* student = lesson.student.evaluator
    cdef Position after
    cdef PackedMove move, capture, chosen = NO_MOVE, refutation = NO_MOVE  # a threat that most moves leave standing
    cdef Bitboard pawn_threats = all_pawn_attacks(pos.side ^ 1, pieces(pos, pos.side ^ 1, PAWN))
    cdef int tried = 0
    cdef float best = 0
    while total and tried < lesson.side_moves:
        move = draw_move(&lesson.seed, moves, &total)
        if is_noisy(pos, move) or (kind_of(move) == NORMAL and origin_of(move) == king_square(pos, pos.side)
                                   and count(occupied_squares(pos)) > CROWDED and happens(lesson, 60)):
            continue
        if has(pawn_threats, target_of(move)) and type_of(pos.board[origin_of(move)]) != PAWN:
            continue
        apply_move(<WithoutKeys*>NULL, pos, move, &after)
        if after.checkers or refutation and is_legal(&after, refutation) and see_ge(&after, refutation, MINOR_EDGE):
            continue
        capture = winning_capture(&after)
        if capture != NO_MOVE:
            refutation = capture if target_of(capture) != target_of(move) else refutation
            continue
        tried += 1
        push_move(lesson.evaluator, pos, move)
        push_move(student, pos, move)
        if is_side_move(student):
            teach(lesson, &after, True)
        else:
            lesson.label = label_of(&after, teacher_score(lesson.teacher, lesson.evaluator, &after))
        pop_move(student)
        pop_move(lesson.evaluator)
        if chosen == NO_MOVE or lesson.label < best:
            chosen, best = move, lesson.label
    return chosen


cdef void teach_line(Lesson* lesson, const Root* root) noexcept nogil:
    cdef PackedMove[MAX_MOVES] moves
    cdef Position pos, after
    cdef PackedMove move
    cdef int ply, total
    cdef bint is_taught = False
    unpack_root(root, &pos)
    start_line(lesson.evaluator, &pos)
    begin_line(lesson.student, &pos)
    lesson.label = 0
    for ply in range(lesson.plies):
        total = list_moves(&pos, moves, EVERY_MOVE)
        if not total or is_dead(&pos) or fabsf(lesson.label) > SETTLED and happens(lesson, 50):
            break
        if not is_taught and is_quiet(&pos):
            teach(lesson, &pos, False)
        move = choose_capture(lesson, &pos)
        is_taught = False
        if move == NO_MOVE and not happens(lesson, WILD_MOVES):
            move = try_side_moves(lesson, &pos, moves, total)
            is_taught = move != NO_MOVE
        if ply == lesson.plies - 1:
            break
        if move == NO_MOVE:
            move = moves[draw_between(&lesson.seed, 0, list_moves(&pos, moves, EVERY_MOVE) - 1)]
        push_move(lesson.evaluator, &pos, move)
        follow_move(lesson.student, &pos, move)
        is_taught &= is_side_move(lesson.student.evaluator)
        apply_move(<WithoutKeys*>NULL, &pos, move, &after)
        pos = after
    settle(lesson.student, &pos, WHITE)
    settle(lesson.student, &pos, BLACK)
