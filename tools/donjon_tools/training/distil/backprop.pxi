# The gradient of the loss along a line of play. The forward pass is the engine's own, rounding and all, so training
# allows for quantisation; the backward pass treats each rounding as if it were not there.
#
# An input's gradient is the sum of the accumulator's gradient over the samples in which the input is set. So a running
# total is kept: it is subtracted from an input's row when a piece arrives and added when it leaves, and a sample costs
# a few rows however many pieces there are.

cdef extern from "simd_floats.h" nogil:
    void add_sixteen "dj_add_sixteen"(float* target, const float* source, float scale)

cpdef enum:
    ROW_PADDING = 16  # floats after each row of the inputs' gradient, so that rows do not all share cache sets
    HEAD_TAIL = SPARSE_OUTPUTS + (DENSE_WIDTH + 2) * DENSE_WIDTH + 16

cdef enum:
    SLOPE_ZERO = 64  # the byte that stands for no slope; kernels take bytes from 0 to 127

cdef float LEAK = 0.002  # of the slope passes a clipped dense output, so that one that is always clipped comes back

# A bucket's gradient: the sparse layer's [width][SPARSE_OUTPUTS], then these HEAD_TAIL floats.
ctypedef struct HeadGradient:
    float sparse_bias[SPARSE_OUTPUTS]
    float dense[DENSE_WIDTH][DENSE_WIDTH]  # by input, then output
    float dense_bias[DENSE_WIDTH]
    float output[DENSE_WIDTH]
    float output_bias

# A bucket's weights, by output and then input.
ctypedef struct Transposed:
    i8 sparse[MAX_LAYERED_WIDTH >> 4][SPARSE_OUTPUTS >> 2][16][4]
    i32 sparse_offset[MAX_LAYERED_WIDTH]  # takes SLOPE_ZERO out again
    float dense[DENSE_WIDTH][DENSE_WIDTH]

ctypedef struct Student:
    float totals[2][MAX_LAYERED_WIDTH]  # the arrays first, for their alignment
    i32 to_products[MAX_LAYERED_WIDTH]
    Transposed transposed[OUTPUT_BUCKETS]
    Evaluator* evaluator
    float* input_gradient  # a row for each input, then one for the bias
    u32* hits  # how often each row has been added to
    float* head_gradient
    float score_scale  # centipawns for an output of 1.0
    float sparsity  # the loss added for each unit of the products' sum
    float discount  # the share of `line_miss` that is taken off a sample's own
    float line_miss  # White's, in the line's latest samples
    bint is_new_line
    bint skipping  # whether a sample may be skipped if its slope is below the mean
    float slope_sum
    u64 seed
    double loss
    i64 samples
    double nonzero_products


cdef void transpose(const Weights* weights, int bucket, Transposed* transposed) noexcept nogil:
    cdef const i8* sparse = weights.sparse + bucket * SPARSE_OUTPUTS * weights.width
    cdef int source, target, weight, total
    for source in range(weights.width):
        total = 0
        for target in range(SPARSE_OUTPUTS):
            weight = sparse[((source >> 2) * SPARSE_OUTPUTS + target) * 4 + (source & 3)]
            transposed.sparse[source >> 4][target >> 2][source & 15][target & 3] = weight
            total += weight
        transposed.sparse_offset[source] = -SLOPE_ZERO * total
    for source in range(DENSE_WIDTH):
        for target in range(DENSE_WIDTH):
            transposed.dense[target][source] = (weights.heads[bucket].dense[source >> 1][target][source & 1]
                                                * (<float>1 / DENSE_WEIGHT_ONE))


cdef inline void add_scaled(int width, Row target, ConstRow source, float scale) noexcept nogil:
    cdef int at
    for at in range(width):
        target[at] += scale * source[at]


cdef void back_through_head(const Head* head, const Transposed* transposed, const Activations* values,
                            float slope, HeadGradient* gradient, Row to_sparse) noexcept nogil:
    """From the output's slope to those of the sparse layer's outputs."""
    cdef float[DENSE_WIDTH] hidden, to_dense, to_hidden
    cdef float value, zero = 0, one = 1
    cdef int at, first
    gradient.output_bias += slope
    for at in range(DENSE_WIDTH):
        value = values.dense[at] * (one / DENSE_ONE)
        gradient.output[at] += slope * min(max(value, zero), one)
        to_dense[at] = slope * (one / DENSE_WEIGHT_ONE) * head.output[at]
        to_dense[at] *= one if <u32>values.dense[at] < <u32>DENSE_ONE else LEAK
        gradient.dense_bias[at] += to_dense[at]
        to_hidden[at] = 0
        hidden[at] = values.hidden[at] * (one / ACTIVATION_ONE)
    for at in range(DENSE_WIDTH):
        for first from 0 <= first < DENSE_WIDTH by 16:
            add_sixteen(gradient.dense[at] + first, to_dense + first, hidden[at])
            add_sixteen(to_hidden + first, transposed.dense[at] + first, to_dense[at])
    for at in range(SPARSE_OUTPUTS):
        value = values.sparse[at] * (one / SPARSE_ONE)
        to_sparse[at] = ((to_hidden[at] * (value > zero) + 2 * value * to_hidden[SPARSE_OUTPUTS + at])
                         * (value * value < one) + slope * (SKIP_WEIGHT * (at == SKIP_OUTPUT)))
        gradient.sparse_bias[at] += to_sparse[at]


cdef int add_sparse_gradient(int width, Row gradient, const u8* products, ConstRow to_sparse) noexcept nogil:
    """Returns the number of products that are not zero."""
    cdef u8[256 + 8] places
    cdef u8* end
    cdef u64 bits
    cdef float[SPARSE_OUTPUTS] slopes
    cdef Py_ssize_t first, at, part
    cdef int total = 0
    memset(slopes, 0, sizeof(slopes))
    add_sixteen(slopes, to_sparse, <float>1 / PRODUCT_ONE)
    for first from 0 <= first < width by 256:
        end = places
        for at in range(0, 256, 64):
            bits = nonzero_bytes(products + first + at)
            for part in range(0, 64, 8):
                end = list_set_bits(end, <u8>(bits >> part), at + part)
        total += <int>(end - places)
        for part in range(end - places):
            at = first + places[part]
            add_sixteen(gradient + at * SPARSE_OUTPUTS, slopes, products[at])
    return total


cdef float back_through_sparse(int width, const Transposed* transposed, ConstRow to_sparse,
                               i32* to_products) noexcept nogil:
    """In bytes, which is four times as fast as in floats. Returns the slope that 1 in `to_products` stands for."""
    cdef u8[SPARSE_OUTPUTS] slopes
    cdef float unit = 1e-12
    cdef Block sums
    cdef int at, quad
    for at in range(SPARSE_OUTPUTS):
        unit = max(unit, fabsf(to_sparse[at]))
    unit /= SLOPE_ZERO - 1
    for at in range(SPARSE_OUTPUTS):
        slopes[at] = <u8><int>(to_sparse[at] / unit + <float>(SLOPE_ZERO + 0.5))
    for at in range(width >> 4):
        sums = load_block(transposed.sparse_offset + 16 * at)
        for quad in range(SPARSE_OUTPUTS // 4):
            sums = dot_quads(sums, slopes + 4 * quad, transposed.sparse[at][quad][0])
        store_block(to_products + 16 * at, sums)
    return unit / SPARSE_WEIGHT_ONE


cdef inline float factor_slope(i16 own, i16 other) noexcept nogil:
    """Of a product, by one of its two sums."""
    cdef i16 top = ACCUMULATOR_ONE - 1, clipped = 0 if other < 0 else other
    clipped = top if clipped > top else clipped
    return <i16>(clipped if <u16>(own - 1) < <u16>top else 0)


cdef inline void back_through_pairs(int half, const i16* own, const i16* other, const i32* to_products, float unit,
                                    float sparsity, Row total, Row gained, Row lost) noexcept nogil:
    """For half of an accumulator. `gained` and `lost` are both NULL for a sample on the line itself."""
    cdef float slope
    cdef int at
    for at in range(half):
        slope = (to_products[at] * unit + sparsity) * factor_slope(own[at], other[at])
        total[at] += slope
        if gained != NULL:
            gained[at] += slope
            lost[at] -= slope


cdef inline float* gradient_row(Student* student, int row) noexcept nogil:
    student.hits[row] += 1
    return student.input_gradient + <size_t>row * (student.evaluator.weights.width + ROW_PADDING)


cdef inline void begin_line(Student* student, const Position* pos) noexcept nogil:
    start_line(student.evaluator, pos)
    student.line_miss, student.is_new_line = 0, True


cdef inline float discounted(Student* student, float miss, int side) noexcept nogil:
    """A line's samples share most of their miss. Taught in full at each, it drowns what their moves have to teach."""
    cdef float sign = 1 - 2 * side, before = student.line_miss
    student.line_miss = sign * miss if student.is_new_line else (before + sign * miss) / 2
    student.is_new_line = False
    return miss - student.discount * sign * before


cdef inline float importance(Student* student, float slope) noexcept nogil:
    """A sample with little to teach is usually skipped (0), and counts for that much more when it is not."""
    student.slope_sum += fabsf(slope)
    cdef float bar = student.skipping * student.slope_sum / student.samples
    cdef int odds = 1024 if fabsf(slope) >= bar else max(<int>(1024 * fabsf(slope) / bar), 64)
    return <float>1024 / odds if draw_between(&student.seed, 1, 1024) <= odds else 0


cdef inline bint is_side_move(const Evaluator* evaluator) noexcept nogil:
    """Whether the last move can be learnt without following it: it moves one piece, and changes no king's view."""
    cdef const Accumulator* top = evaluator.top
    return top.changes == 2 and top.view[WHITE] == (top - 1).view[WHITE] and top.view[BLACK] == (top - 1).view[BLACK]


cdef void learn(Student* student, const Position* pos, float label, bint aside) noexcept nogil:
    """Add one sample: of the line's own position, or `aside`, of a side move on top of the evaluator."""
    cdef Evaluator* evaluator = student.evaluator
    cdef const Accumulator* top = evaluator.top
    cdef int width = evaluator.weights.width, half = width >> 1, bucket = output_bucket(pos), colour, at
    cdef float* gradient = student.head_gradient + bucket * (width * SPARSE_OUTPUTS + HEAD_TAIL)
    cdef float[SPARSE_OUTPUTS] to_sparse
    cdef float* gained = NULL
    cdef float* lost = NULL
    cdef const i32* to_products
    cdef const i16* sums
    cdef float predicted = sigmoid(layered_output(evaluator, pos) * (<float>1 / DENSE_ONE))
    cdef float miss = predicted - sigmoid(label / student.score_scale)
    student.loss += miss * miss
    student.samples += 1
    cdef float slope = 2 * discounted(student, miss, pos.side) * predicted * (1 - predicted)
    cdef float weight = importance(student, slope)
    if not weight:
        return
    back_through_head(&evaluator.weights.heads[bucket], &student.transposed[bucket], &evaluator.activations,
                      weight * slope, <HeadGradient*>(gradient + width * SPARSE_OUTPUTS), to_sparse)
    student.nonzero_products += weight * add_sparse_gradient(width, gradient, evaluator.activations.products, to_sparse)
    cdef float unit = back_through_sparse(width, &student.transposed[bucket], to_sparse, student.to_products)
    cdef float sparsity = weight * student.sparsity / ACCUMULATOR_ONE
    unit /= ACCUMULATOR_ONE
    for colour in range(2):
        sums = top.sums[colour]
        to_products = student.to_products + half * (colour != pos.side)
        if aside:
            lost = gradient_row(student, changed_feature(top, colour, 0))
            gained = gradient_row(student, changed_feature(top, colour, 1))
        for at from 0 <= at < width by half:
            if aside:
                back_through_pairs(half, sums + at, sums + half - at, to_products, unit, sparsity,
                                   student.totals[colour] + at, gained + at, lost + at)
            else:
                back_through_pairs(half, sums + at, sums + half - at, to_products, unit, sparsity,
                                   student.totals[colour] + at, NULL, NULL)


cdef void settle(Student* student, const Position* pos, int colour) noexcept nogil:
    """End `colour`'s running total: every piece of `pos` leaves."""
    cdef const Weights* weights = &student.evaluator.weights
    cdef int view = view_of(&weights.views, pos, colour), square
    cdef Bitboard squares = occupied_squares(pos)
    while squares:
        square = pop_lowest(&squares)
        add_floats(weights.width, gradient_row(student, feature(colour, view, pos.board[square], square)),
                   student.totals[colour])
    add_floats(weights.width, gradient_row(student, weights.views.zones * INPUTS), student.totals[colour])
    memset(student.totals[colour], 0, weights.width * sizeof(float))


cdef void follow_move(Student* student, const Position* pos, PackedMove move) noexcept nogil:
    """Go on along the line from `pos`."""
    cdef int colour, index
    push_move(student.evaluator, pos, move)
    cdef const Accumulator* top = student.evaluator.top
    for colour in range(2):
        if top.view[colour] != (top - 1).view[colour]:
            settle(student, pos, colour)
            continue
        for index in range(top.changes):
            add_scaled(student.evaluator.weights.width, gradient_row(student, changed_feature(top, colour, index)),
                       student.totals[colour], -1 if index & 1 else 1)
