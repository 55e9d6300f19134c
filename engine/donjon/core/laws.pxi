# The rules, as every extension includes them.

include "bitboards.pxi"
include "attacks.pxi"
include "hashing.pxi"
include "position.pxi"
include "makemove.pxi"
include "movegen.pxi"
include "spelling.pxi"
