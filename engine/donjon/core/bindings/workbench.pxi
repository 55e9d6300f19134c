# The search's parts one at a time, for their tests. The search itself uses nothing here.

IS_DEBUG_BUILD = ASSERTING != 0


cdef PackedMove as_packed(const Position* pos, object move) except? 0:
    """A Move, or any 16 bits, as a key collision might leave in the transposition table."""
    return legal_move_spelt(pos, (<Move>move).spelling) if isinstance(move, Move) else <PackedMove>move


def see_at_least(Board board not None, Move move not None, int threshold):
    cdef const Position* pos = &board.positions[board.plies]
    return see_ge(pos, as_packed(pos, move), threshold)


@cython.final
cdef class Workbench:
    """Four idle workers, and a transposition table of one cluster, so that all keys compete for it."""

    cdef Shared shared
    cdef Cluster cluster

    def __cinit__(self):
        cdef Worker* worker
        self.shared.table = TranspositionTable(&self.cluster, 1, 0)
        while self.shared.thread_count < 4:
            worker = <Worker*>allocate(sizeof(Worker))
            if worker == NULL:
                raise MemoryError
            memset(worker, 0, sizeof(Worker))
            worker.shared = &self.shared
            self.shared.workers[self.shared.thread_count] = worker
            self.shared.thread_count += 1

    def __dealloc__(self):
        cdef int index
        for index in range(self.shared.thread_count):
            release(self.shared.workers[index])

    cdef TTData look_up(self, u64 key, int ply, int halfmove_clock):
        cdef Position pos
        cdef TTData tt
        pos.key = key
        pos.halfmove_clock = halfmove_clock
        tt_probe(&self.shared.table, &pos, ply, &tt)
        return tt

    def new_search(self):
        self.shared.table.age += AGE_STEP

    def store(self, u64 key, int depth, int score=0, PackedMove move=NO_MOVE, bint exact=False, int ply=0,
              int halfmove_clock=0):
        cdef TTData tt = self.look_up(key, ply, halfmove_clock)
        tt_store(&self.shared.table, &tt, ply, move, score, NO_SCORE, depth, EXACT if exact else LOWER, False)

    def probe(self, u64 key, int ply=0, int halfmove_clock=0):
        """The depth, score and move, or None where the table has no score to give."""
        cdef TTData tt = self.look_up(key, ply, halfmove_clock)
        return None if tt.bound == NO_BOUND else (tt.depth, tt.score, tt.move)

    def pick_moves(self, Board board not None, tt_move=0, killer=0, bint noisy_only=False, int skip_quiet_after=-1,
                   u64 history_seed=0):
        """What the move picker hands out, in order. A seed fills the histories at random."""
        cdef Worker* worker = worker_at(&self.shared, 0)
        cdef Frame* frame = root_frame(worker)
        cdef MovePicker picker
        cdef list picked = []
        set_up_worker(worker, &board.positions[board.plies], NULL, NULL, 0)
        note_threats(frame)
        frame.killer = as_packed(&frame.pos, killer)
        cdef PackedMove move
        cdef int index, history, at
        for index in range(list_moves(&frame.pos, frame.moves, EVERY_MOVE)):
            move = frame.moves[index]
            history = <int>(scramble(history_seed + move) % (2 * HISTORY_LIMIT)) - HISTORY_LIMIT if history_seed else 0
            butterfly_entry(worker, frame, move)[0] = history
            capture_entry(worker, &frame.pos, move)[0] = history
            at = piece_square_of(&frame.pos, move)
            (frame - 1).continuation[at] = history * 3 % HISTORY_LIMIT
            pawn_history(worker, &frame.pos)[at] = history * 7 % HISTORY_LIMIT
        start_picking(&picker, frame, legal_or_none(&frame.pos, as_packed(&frame.pos, tt_move)), noisy_only)
        while True:
            picker.skip_quiet |= len(picked) == skip_quiet_after
            move = next_move(&picker, worker, frame)
            if move == NO_MOVE:
                return picked
            picked.append(move_spelt(spell(move, board.is_chess960)))

    def quiet_history(self, move):
        """After `pick_moves`."""
        cdef Worker* worker = worker_at(&self.shared, 0)
        return quiet_history(worker, root_frame(worker), as_packed(&root_frame(worker).pos, move))

    def deepens(self, double spent, int depth=10, int score=0, int legal_moves=20, int best_move_share=70,
                int stable_depths=4, int unrest=0, int score_drop=0, bint pondering=False):
        """Whether another depth is begun when `spent` times the planned time is gone. The share is in per cent."""
        cdef Worker* worker = worker_at(&self.shared, 0)
        self.shared.budget.soft_time = 3600 * <i64>1000000  # so long that the time this call takes is nothing
        self.shared.started = microseconds() - <i64>(spent * self.shared.budget.soft_time)
        self.shared.pondering = pondering
        worker.root_depth = depth
        worker.root_count = legal_moves
        worker.nodes = 100
        worker.root_moves[0].nodes = best_move_share
        worker.root_moves[0].score = score
        worker.stable_depths, worker.unrest = stable_depths, unrest
        return should_deepen(worker, score_drop)

    def stops_at_ponderhit(self):
        """After `deepens`."""
        self.shared.pondering = False
        self.shared.budget.hard_time = NEVER
        return time_is_up(&self.shared)

    def best_thread(self, results, int lines=1, int depth_limit=DEEPEST, int mate_limit=0):
        """The number of the thread whose answer stands, given each one's finished depth, score and move, or None."""
        cdef Worker* worker
        cdef int index
        self.shared.lines = lines
        self.shared.budget.depth = depth_limit
        self.shared.budget.mate = mate_limit
        for index in range(self.shared.thread_count):
            worker = worker_at(&self.shared, index)
            worker.result_count = index < len(results) and results[index] is not None
            if worker.result_count:
                worker.finished_depth, worker.results[0].score, worker.results[0].move = results[index]
        worker = best_thread(&self.shared)
        for index in range(self.shared.thread_count):
            if worker == worker_at(&self.shared, index):
                return index
