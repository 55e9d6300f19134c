include "native.pxi"
