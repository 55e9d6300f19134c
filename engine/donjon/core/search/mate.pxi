# Proof-number search (PNS) for a mate, between depths. It prunes nothing, and goes where the defender has the fewest
# replies, so it finds what the main search can miss for long: a zugzwang hides from the null move, and a sacrifice from
# the margins. What it proves goes into the transposition table, where the main search finds it.
#
# The side to move at the root attacks. A node's numbers say how many leaves must still fall for its own side to move
# to get its way (`proof`), and for the other (`disproof`).

cdef enum:
    SETTLED_NUMBER = 1 << 30
    LONGEST_PROOF = 79  # plies
    PROOF_LIFETIME = 8  # depths for which a stored proof settles its position


cdef inline void step_to(Worker* worker, Frame* frame, PackedMove move) noexcept nogil:
    make_move(&frame.pos, move, &(frame + 1).pos)
    worker.keys[REMEMBERED_PLIES + frame.ply + 1] = (frame + 1).pos.key


cdef inline void settle_node(ProofNode* node, bint succeeds) noexcept nogil:
    node.proof, node.disproof = SETTLED_NUMBER * (not succeeds), SETTLED_NUMBER * succeeds


cdef inline void open_leaf(const Worker* worker, const Frame* frame, ProofNode* node) noexcept nogil:
    """A mate is guessed to be the harder the more replies there are, the quieter the move, and the longer the line."""
    cdef const Position* pos = &frame.pos
    cdef bint defends = frame.ply & 1
    cdef int moves = count_moves(pos)
    if not moves:
        settle_node(node, defends and not pos.checkers)
    elif frame.ply >= worker.shared.proof_tree.longest or is_drawn(worker, frame):
        settle_node(node, defends)
    elif defends:
        node.proof, node.disproof = 1, (2 * moves if pos.checkers else 4 * moves + 2) + frame.ply // 4
    else:
        node.proof, node.disproof = 4 + frame.ply // 4, 1


cdef void expand(Worker* worker, Frame* frame, ProofNode* node) noexcept nogil:
    cdef ProofTree* tree = &worker.shared.proof_tree
    cdef ProofNode* child
    cdef int index, total = list_moves(&frame.pos, frame.moves, EVERY_MOVE) if frame.ply else worker.root_count
    cdef PackedMove mating = mating_move(&frame.pos) if frame.ply and not frame.ply & 1 else NO_MOVE
    if mating != NO_MOVE:
        total, frame.moves[0] = 1, mating
    node.first_child, node.children = tree.size, total
    tree.size += total
    for index in range(total):
        child = &tree.nodes[node.first_child + index]
        child.move = frame.moves[index] if frame.ply else worker.root_moves[index].move
        child.children = 0
        step_to(worker, frame, child.move)
        open_leaf(worker, frame + 1, child)
    worker.nodes += 1
    if worker.nodes >= worker.next_poll:
        poll(worker)


cdef inline bint may_grow(const Worker* worker, const ProofTree* tree) noexcept nogil:
    return not worker.aborted and worker.nodes < tree.last_node and tree.size + MAX_MOVES <= PROOF_NODES


cdef void grow(Worker* worker, Frame* frame, ProofNode* node, int proof_limit, int disproof_limit) noexcept nogil:
    """Expand the most proving leaves below `node`, until one of its numbers reaches its limit."""
    cdef ProofTree* tree = &worker.shared.proof_tree
    cdef ProofNode* children
    cdef ProofNode* best
    cdef int index, second
    cdef i64 total
    if not node.children:
        expand(worker, frame, node)
    children = &tree.nodes[node.first_child]
    while True:
        best, second, total = children, SETTLED_NUMBER, children[0].proof
        for index in range(1, node.children):
            total += children[index].proof
            second = min(second, max(children[index].disproof, best.disproof))
            best = &children[index] if children[index].disproof < best.disproof else best
        node.proof = best.disproof
        node.disproof = min(total, SETTLED_NUMBER - (node.proof != 0))
        if node.proof >= proof_limit or node.disproof >= disproof_limit or not may_grow(worker, tree):
            return
        step_to(worker, frame, best.move)
        grow(worker, frame + 1, best, disproof_limit - node.disproof + best.proof,
             min(proof_limit, second + second // 4 + 1))  # a little beyond the rival, so as not to dither


cdef int store_proof(Worker* worker, Frame* frame, const ProofNode* node) noexcept nogil:
    """Put a proved mate in the table, each position with its nearest mate or longest defence, and return its score."""
    cdef const ProofNode* child
    cdef PackedMove best_move = NO_MOVE
    cdef TTData tt
    cdef int index, score, best = frame.ply - MATE
    cdef bint defends = frame.ply & 1
    for index in range(node.children):
        child = &worker.shared.proof_tree.nodes[node.first_child + index]
        if defends or not child.disproof:
            step_to(worker, frame, child.move)
            score = -store_proof(worker, frame + 1, child)
            if score > best:
                best, best_move = score, child.move
    tt_probe(&worker.table, &frame.pos, frame.ply, &tt)
    tt_store(&worker.table, &tt, frame.ply, best_move, best, tt.evaluation,
             min(worker.root_depth + PROOF_LIFETIME, DEEPEST), UPPER if defends else LOWER, tt.was_pv)
    return best


cdef inline void plant_tree(ProofTree* tree, int longest) noexcept nogil:
    tree.nodes[0] = ProofNode(proof=1, disproof=1, first_child=0, move=NO_MOVE, children=0)
    tree.size, tree.longest = 1, longest


cdef void seek_mate(Worker* worker) noexcept nogil:
    """For one nearer than any that is known. It gets more nodes in a decided game, and none at a limited strength."""
    cdef ProofTree* tree = &worker.shared.proof_tree
    cdef int score = worker.results[0].score, longest = min(MATE - score - 2, LONGEST_PROOF)
    cdef int share = DECIDED_PROOF_SHARE if magnitude(score) >= DECIDED_SCORE else PROOF_SHARE
    cdef i64 before = worker.nodes
    tree.last_node = before + (before - worker.solver_nodes) * share // 1024 - tree.spent
    if worker.root_depth < PROOF_DEPTH or is_loss(score) or longest < 3 or worker.shared.noise:
        return
    if longest < tree.longest or not tree.size:
        plant_tree(tree, longest)
    while tree.nodes[0].disproof and may_grow(worker, tree):
        grow(worker, root_frame(worker), tree.nodes, SETTLED_NUMBER, SETTLED_NUMBER)
        if not tree.nodes[0].proof:
            plant_tree(tree, MATE - store_proof(worker, root_frame(worker), tree.nodes) - 2)
            break
    tree.spent += worker.nodes - before
    worker.solver_nodes += worker.nodes - before
