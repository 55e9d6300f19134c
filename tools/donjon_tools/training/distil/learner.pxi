# The format 2 trainer's passes, as Python sees them.

@cython.final
cdef class Learner:
    """One thread's share of training. It reads `weights` as they change, and adds to its own gradients."""

    cdef Lesson lesson
    cdef Weights weights
    cdef tuple arrays

    def __cinit__(self, file, const u8[::1] weights not None, float[:, ::1] input_gradient not None,
                  u32[::1] hits not None, float[:, ::1] head_gradient not None, float score_scale, float sparsity,
                  float discount):
        """The NetworkFile `file` gives the shape."""
        self.weights = lay_out(file, &weights[0], weights.shape[0])
        cdef int width = self.weights.width, rows = self.weights.views.zones * INPUTS + 1
        if not (self.weights.layered and input_gradient.shape[0] == hits.shape[0] == rows
                and input_gradient.shape[1] == width + ROW_PADDING and head_gradient.shape[0] == OUTPUT_BUCKETS
                and head_gradient.shape[1] == width * SPARSE_OUTPUTS + HEAD_TAIL):
            raise ValueError("the gradients do not fit the network")
        self.arrays = weights, input_gradient, hits, head_gradient
        cdef Student* student = <Student*>allocate(sizeof(Student))
        if student == NULL:
            raise MemoryError
        self.lesson.student = <Student*>memset(student, 0, sizeof(Student))
        student.evaluator = new_evaluator()
        self.lesson.evaluator = new_evaluator()
        student.input_gradient = &input_gradient[0, 0]
        student.hits = &hits[0]
        student.head_gradient = &head_gradient[0, 0]
        student.score_scale = score_scale
        student.sparsity = sparsity
        student.discount = discount

    def __dealloc__(self):
        if self.lesson.student != NULL:
            release(self.lesson.student.evaluator)
        release(self.lesson.student)
        release(self.lesson.evaluator)

    cdef void begin(self) noexcept nogil:
        cdef Student* student = self.lesson.student
        cdef int bucket
        use_weights(student.evaluator, &self.weights)
        for bucket in range(OUTPUT_BUCKETS):
            transpose(&self.weights, bucket, &student.transposed[bucket])
        student.slope_sum = student.loss = student.samples = student.nonzero_products = 0

    cdef tuple totals(self):
        return self.lesson.student.samples, self.lesson.student.loss, self.lesson.student.nonzero_products

    def learn_lines(self, Teacher teacher not None, const u8[:, ::1] roots not None, int plies, int side_moves,
                    u64 seed):
        """A line from each root. Returns the samples, and the sums of their squared errors and nonzero products."""
        cdef Py_ssize_t index
        if roots.shape[1] != ROOT_BYTES or plies > LONGEST_LINE:
            raise ValueError("not roots, or too long a line")
        self.lesson.teacher = &teacher.weights
        self.lesson.plies, self.lesson.side_moves, self.lesson.seed = plies, side_moves, seed
        self.lesson.student.seed, self.lesson.student.skipping = ~seed, True
        with nogil:
            self.begin()
            use_weights(self.lesson.evaluator, &teacher.weights.first)
            for index in range(roots.shape[0]):
                teach_line(&self.lesson, <const Root*>&roots[index, 0])
        return self.totals()

    def learn_records(self, list records not None, float result_share):
        """The same for the start, entries and result of some of `donjon datagen`'s games."""
        cdef const u8[::1] entries
        cdef Board start
        cdef int result
        self.lesson.student.skipping = False
        self.begin()
        for start, entries, result in records:
            if entries.shape[0]:
                with nogil:
                    learn_record(self.lesson.student, &start.positions[start.plies], &entries[0],
                                 entries.shape[0] // 4, result, result_share)
        return self.totals()


def fill_products(file, const u8[:, ::1] roots not None, u8[:, ::1] products not None):
    """A row for each root: the pairwise products that the NetworkFile `file` has there."""
    cdef Network network = Network(file)
    cdef Position pos
    cdef Py_ssize_t index
    if not (network.weights.layered and roots.shape[1] == ROOT_BYTES and products.shape[0] == roots.shape[0]
            and products.shape[1] == network.weights.width):
        raise ValueError("the rows do not fit the network")
    cdef Evaluator* evaluator = new_evaluator()
    use_weights(evaluator, &network.weights)
    for index in range(roots.shape[0]):
        unpack_root(<const Root*>&roots[index, 0], &pos)
        start_line(evaluator, &pos)
        layered_output(evaluator, &pos)
        memcpy(&products[index, 0], evaluator.activations.products, network.weights.width)
    release(evaluator)
