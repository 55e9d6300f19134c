# Everything that a search reads and writes: one Shared for an engine, one Worker for each of its threads.

from donjon.core.probing cimport PROBE_FAILED, Prober

cdef enum:
    REMEMBERED_PLIES = 100  # of the game before the root; the fifty-move rule makes older ones moot
    FRAMES_BEFORE_ROOT = 6
    PIECE_SQUARES = 12 * 64  # a move's index in the histories is piece * 64 + target; this value stands for no move
    CORRECTION_SLOTS = 16384
    PAWN_HISTORY_SLOTS = 512
    MOST_THREADS = 512
    SOLVER_ENTRIES = 1 << 21
    PROOF_NODES = 1 << 20
    LONGEST_PROBLEM = 120  # moves

ctypedef struct Histories:
    i16 butterfly[2][2][2][64][64]  # side, origin attacked, target attacked, origin, target
    i16 capture[PIECE_SQUARES][NO_TYPE + 1]
    i16 continuation[2][PIECE_SQUARES + 1][PIECE_SQUARES]  # whether the earlier move was quiet, it, and the later
    i16 pawn[PAWN_HISTORY_SLOTS][PIECE_SQUARES]
    i16 continuation_correction[2][PIECE_SQUARES + 1][PIECE_SQUARES + 1]
    Aligner aligner

# Threads share these without locks: a lost update is harmless.
ctypedef struct Corrections:
    i16 pawn[CORRECTION_SLOTS][2]
    i16 piece[2][CORRECTION_SLOTS][2]

# One ply of the line being searched.
ctypedef struct Frame:
    Position pos
    Bitboard threats  # squares that the other side attacks
    Bitboard lesser_threats[KING + 1]  # for each type of piece, those attacked by a cheaper one
    i16* continuation  # the history of moves that follow `move`
    int ply
    int evaluation  # NO_SCORE in check
    int piece_square  # of `move`
    int moves_tried
    int reduction  # by which `move` is being searched
    int cutoffs  # among the siblings that have used this frame
    bint move_is_quiet
    PackedMove move
    PackedMove killer
    PackedMove excluded
    int pv_length
    PackedMove pv[MAX_PLY + 1]
    PackedMove moves[MAX_MOVES]
    i32 order[MAX_MOVES + 16]

ctypedef struct RootMove:
    PackedMove move
    int tier  # by the tables: a move of a higher tier is better, whatever the search finds
    int score  # -UNBOUNDED where it is only known to be no better than another move
    int mean_score  # of its searches, the later ones counting for more
    int bound
    int depth
    int seldepth
    i64 nodes
    int pv_length
    PackedMove pv[MAX_PLY + 1]

# Times are microseconds since the start. NEVER stands for no limit.
ctypedef struct Budget:
    i64 soft_time  # no new depth is begun after it, give or take the position's difficulty
    i64 hard_time
    i64 nodes
    int depth
    int mate  # in moves; 0 for no limit

# What the mate solver has proved of a root move. Lengths are in moves; the 64-bit ones are shared between threads.
ctypedef struct Candidate:
    PackedMove move
    i64 fails_in  # it does not mate in so many
    i64 mates_in
    int survives  # it is not mated in so many
    int mated_in
    i64 begun  # the length that a thread is trying

ctypedef struct Solver:
    i64* table  # of SOLVER_ENTRIES, from the first problem on
    Candidate candidates[MAX_MOVES]
    int total
    u64 repeated[REMEMBERED_PLIES]  # positions that the game has had twice
    int repeated_count
    int settled  # the length up to which the results are proved right, once they are; else 0

ctypedef struct ProofNode:
    i32 proof
    i32 disproof
    i32 first_child
    PackedMove move  # that leads here
    u16 children

# The main thread's proof-number search.
ctypedef struct ProofTree:
    ProofNode* nodes  # PROOF_NODES of them, with the root first
    int size
    int longest  # plies, of the mates sought
    i64 spent  # of the worker's nodes, one for each expansion
    i64 last_node  # at which this turn ends

ctypedef struct Shared:
    TranspositionTable table
    Budget budget
    i64 started
    i64 stop  # these three are read and written by several threads
    i64 pondering
    i64 out_of_time  # reached while pondering
    int lines
    int noise
    u64 noise_seed
    const Prober* prober
    int probe_pieces  # 0: no tables
    bint fifty_move_rule
    void* owner  # the Core, which is told of progress
    void (*on_lines)(void* worker, const RootMove* lines, int total) noexcept nogil
    void (*on_current_move)(void* worker, PackedMove move, int number) noexcept nogil
    int thread_count
    void* workers[MOST_THREADS]
    Solver solver
    ProofTree proof_tree
    Corrections corrections

ctypedef struct Worker:
    Evaluator evaluator  # first, for its alignment
    Shared* shared
    TranspositionTable table
    i64 nodes
    i64 solver_nodes  # of those
    i64 next_poll
    i64 published_nodes  # these two are read by other threads
    i64 table_hits
    bint is_main
    bint aborted
    int root_depth
    int finished_depth
    int stable_depths  # in a row that have kept the best move
    int unrest  # 100 for each change of the best move, halved at each depth
    int seldepth
    int no_null_before  # a ply
    int root_count
    int result_count
    u64 keys[REMEMBERED_PLIES + MAX_PLY + 1]  # the root's is at REMEMBERED_PLIES
    Frame frames[FRAMES_BEFORE_ROOT + MAX_PLY + 3]
    RootMove root_moves[MAX_MOVES]
    RootMove results[MAX_MOVES]  # the lines to stand by, should the search end now
    Histories histories

cdef extern from * nogil:
    const i64 NEVER "(INT64_MAX / 1024)"


cdef inline Frame* root_frame(Worker* worker) noexcept nogil:
    return &worker.frames[FRAMES_BEFORE_ROOT]


cdef inline Worker* worker_at(const Shared* shared, int index) noexcept nogil:
    return <Worker*>shared.workers[index]
