# A stored game as samples for a format 2 network: the same positions that families.pxi takes for format 1.

cdef inline float blended_label(const Student* student, const Position* pos, int score, int result,
                                float result_share) noexcept nogil:
    cdef float expected = sigmoid(score / student.score_scale), edge = 1e-6
    expected += result_share * ((2 - result if pos.side else result) * <float>0.5 - expected)
    return student.score_scale * logf((expected + edge) / (1 - expected + edge))


cdef inline void move_line(Student* student, const Position* old, const Position* new) noexcept nogil:
    settle(student, old, WHITE)
    settle(student, old, BLACK)
    start_line(student.evaluator, new)


cdef void learn_record(Student* student, const Position* start, const u8* entries, Py_ssize_t total, int result,
                       float result_share) noexcept nogil:
    cdef Evaluator* evaluator = student.evaluator
    cdef Position pos = start[0], after
    cdef PackedMove move
    cdef float label
    cdef int bits, score
    cdef Py_ssize_t at
    begin_line(student, &pos)
    for at in range(0, 4 * total, 4):
        bits = entries[at] | entries[at + 1] << 8
        score = <i16>(entries[at + 2] | entries[at + 3] << 8)
        move = legal_move_spelt(&pos, bits)
        if move == NO_MOVE:
            break
        make_move(&pos, move, &after)
        if not bits & SIDE_MOVE:
            if is_usable(&pos, score) and not is_noisy(&pos, move):
                learn(student, &pos, blended_label(student, &pos, score, result, result_share), False)
            if evaluator.top - evaluator.stack < LONGEST_LINE:
                follow_move(student, &pos, move)
            else:
                move_line(student, &pos, &after)
            pos = after
        elif is_usable(&after, score) and is_quiet(&after):
            label = blended_label(student, &after, -score, result, result_share)
            push_move(evaluator, &pos, move)
            if is_side_move(evaluator):
                learn(student, &after, label, True)
                pop_move(evaluator)
            else:
                move_line(student, &pos, &after)
                learn(student, &after, label, False)
                move_line(student, &after, &pos)
    move_line(student, &pos, &pos)
