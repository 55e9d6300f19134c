# From the two sides' accumulators to a score, in integers that are the same on every CPU target.

cdef enum:
    SKIP_OUTPUT = SPARSE_OUTPUTS - 1  # this one is also added to the score unclipped, so large leads stay apart
    SKIP_WEIGHT = 2

# Every layer's values for one position. The trainer works back through them.
ctypedef struct Activations:
    u8 products[MAX_LAYERED_WIDTH]  # first, for its alignment; the side to move's, then the other's
    i32 sparse[SPARSE_OUTPUTS]
    i16 hidden[DENSE_WIDTH]  # `sparse` clipped, then squared
    i32 dense[DENSE_WIDTH]

cdef u64[256] SET_BITS  # a byte for the place of each set bit


cdef void fill_set_bits() noexcept nogil:
    cdef int bits, place
    for bits in range(256):
        for place in range(7, -1, -1):
            if has(bits, place):
                SET_BITS[bits] = SET_BITS[bits] << 8 | place


fill_set_bits()


cdef inline u8* list_set_bits(u8* end, size_t bits, u64 first) noexcept nogil:
    """Append `first` plus the place of each of 8 bits that is set. It writes 8 bytes, and returns the new end."""
    cdef u64 places = SET_BITS[bits] + first * 0x0101010101010101ULL
    memcpy(end, &places, 8)
    return end + count(bits)


cdef inline void multiply_pairs(int width, u8* products, const i16* sums, int top, int shift) noexcept nogil:
    """Each sum of the first half times its twin in the second, both clipped. Most products are zero."""
    cdef int at, half = width >> 1
    for at from 0 <= at < half by 64:
        store_products(products + at, sums + at, sums + half + at, top, shift)


cdef inline Block add_quad(Block sums, const u8* products, const i8* weights, size_t quad) noexcept nogil:
    return dot_quads(sums, products + 4 * quad, weights + 4 * SPARSE_OUTPUTS * quad)


cdef inline void sparse_layer(int width, i32* outputs, const u8* products, const i8* weights,
                              const i32* bias) noexcept nogil:
    """Only the quads that are not all zero are multiplied, into four sums so that none waits for the last."""
    cdef u8[(MAX_LAYERED_WIDTH >> 2) + 8] quads
    cdef u8* end = quads
    cdef const u8* quad = quads
    cdef Block a = load_block(bias), b = empty_block(), c = empty_block(), d = empty_block()
    cdef size_t first, part
    for first from 0 <= first < <size_t>width >> 2 by 64:
        for part from 0 <= part < 64 by 8:
            end = list_set_bits(end, nonzero_quads(products + 4 * (first + part)), first + part)
    while end - quad >= 4:
        a = add_quad(a, products, weights, quad[0])
        b = add_quad(b, products, weights, quad[1])
        c = add_quad(c, products, weights, quad[2])
        d = add_quad(d, products, weights, quad[3])
        quad += 4
    while quad < end:
        a = add_quad(a, products, weights, quad[0])
        quad += 1
    store_block(outputs, add_blocks(add_blocks(a, b), add_blocks(c, d)))


cdef inline void dense_layer(const Head* head, Activations* values) noexcept nogil:
    """In four sums, like the sparse layer."""
    cdef Block a = load_block(head.dense_bias), b = load_block(head.dense_bias + 16), c = empty_block(), d = c
    cdef int pair
    for pair from 0 <= pair < DENSE_WIDTH // 2 by 2:
        a = dot_pairs(a, values.hidden + 2 * pair, head.dense[pair][0])
        b = dot_pairs(b, values.hidden + 2 * pair, head.dense[pair][16])
        c = dot_pairs(c, values.hidden + 2 * pair + 2, head.dense[pair + 1][0])
        d = dot_pairs(d, values.hidden + 2 * pair + 2, head.dense[pair + 1][16])
    store_block(values.dense, add_blocks(a, c))
    store_block(values.dense + 16, add_blocks(b, d))


cdef inline i64 run_layers(const Weights* weights, const i16* ours, const i16* theirs, int bucket,
                           Activations* values) noexcept nogil:
    """Format 2's output, in which DENSE_ONE stands for 1.0."""
    cdef const Head* head = &weights.heads[bucket]
    cdef int width = weights.width, at, value
    cdef u32 output = head.output_bias
    multiply_pairs(width, values.products, ours, ACCUMULATOR_ONE - 1, PRODUCT_SHIFT)
    multiply_pairs(width, values.products + (width >> 1), theirs, ACCUMULATOR_ONE - 1, PRODUCT_SHIFT)
    sparse_layer(width, values.sparse, values.products, weights.sparse + bucket * SPARSE_OUTPUTS * width,
                 head.sparse_bias)
    for at in range(SPARSE_OUTPUTS):
        value = clamp(values.sparse[at], -SPARSE_ONE, SPARSE_ONE)
        values.hidden[at] = <u32>clamp(value, 0, SPARSE_ONE) // <u32>(SPARSE_ONE // ACTIVATION_ONE)
        values.hidden[SPARSE_OUTPUTS + at] = <u32>(value * value) // <u32>(SPARSE_ONE * SPARSE_ONE // ACTIVATION_ONE)
    dense_layer(head, values)
    for at in range(DENSE_WIDTH):
        output += <u32>clamp(values.dense[at], 0, DENSE_ONE) // <u32>DENSE_WEIGHT_ONE * <u32>head.output[at]
    return <i32>output + <i64>values.sparse[SKIP_OUTPUT] * (SKIP_WEIGHT * DENSE_ONE // SPARSE_ONE)


cdef inline Sums weigh_squares(int width, const i16* hidden, const i16* outputs) noexcept nogil:
    """clip(h)² × w, as (clip(h) × w) × clip(h): the first product fits 16 bits because |w| is at most 127."""
    cdef Sums sums = no_sums()
    cdef Lanes clipped
    cdef int at
    for at from 0 <= at < width by LANES:
        clipped = clip(load(hidden + at), HIDDEN_ONE)
        sums = dot(sums, multiply(clipped, load(outputs + at)), clipped)
    return sums


cdef inline int single_layer_score(const Weights* weights, const i16* ours, const i16* theirs,
                                   int bucket) noexcept nogil:
    """Format 1's score."""
    cdef int width = weights.width
    cdef const i16* outputs = weights.outputs + bucket * 2 * width
    cdef i64 output = total_of(add_sums(weigh_squares(width, ours, outputs),
                                        weigh_squares(width, theirs, outputs + width)))
    return <int>((output + weights.output_bias[bucket]) * SCORE_SCALE // (HIDDEN_ONE * HIDDEN_ONE * OUTPUT_ONE))
