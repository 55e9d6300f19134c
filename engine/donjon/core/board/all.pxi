# The rules, as every extension includes them.

include "board/bitboards.pxi"
include "board/attacks.pxi"
include "board/magics.pxi"
include "board/zobrist.pxi"
include "board/position.pxi"
include "board/makemove.pxi"
include "board/movegen.pxi"
include "notation/spelling.pxi"
