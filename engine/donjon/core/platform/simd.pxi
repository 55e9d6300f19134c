# See simd.h and simd_layers.h.

cdef extern from "simd.h" nogil:
    ctypedef struct Lanes "dj_lanes":
        pass
    ctypedef struct Sums "dj_sums":
        pass
    enum: LANES "DJ_LANES"
    Lanes load "dj_load"(const i16* source)
    Lanes widen "dj_widen"(const i8* source)
    void store "dj_store"(i16* target, Lanes lanes)
    Lanes add "dj_add"(Lanes a, Lanes b)
    Lanes subtract "dj_subtract"(Lanes a, Lanes b)
    Lanes multiply "dj_multiply"(Lanes a, Lanes b)
    Lanes scale "dj_scale"(Lanes lanes, int share)
    Lanes clip "dj_clip"(Lanes lanes, i16 top)
    Sums no_sums "dj_no_sums"()
    Sums dot "dj_dot"(Sums sums, Lanes a, Lanes b)
    Sums add_sums "dj_add_sums"(Sums a, Sums b)
    i32 total_of "dj_total"(Sums sums)
    i32 largest "dj_largest"(const i32* keys, int count)

cdef extern from "simd_layers.h" nogil:
    ctypedef struct Block "dj_block":
        pass
    Block load_block "dj_load_block"(const i32* source)
    void store_block "dj_store_block"(i32* target, Block block)
    Block empty_block "dj_empty_block"()
    Block add_blocks "dj_add_blocks"(Block a, Block b)
    Block dot_quads "dj_dot_quads"(Block block, const u8* quad, const i8* weights)
    Block dot_pairs "dj_dot_pairs"(Block block, const i16* pair, const i16* weights)
    u32 nonzero_quads "dj_nonzero_quads"(const u8* inputs)
    u64 nonzero_bytes "dj_nonzero_bytes"(const u8* inputs)
    void store_products "dj_store_products"(u8* target, const i16* a, const i16* b, i16 top, int shift)
