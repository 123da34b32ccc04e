"""The reference's bytes, fast: the `cpu` back end, and what the trainers measure with."""

import os
from contextlib import suppress

from fernc.base.errors import check_range

# This comes before any import of numba, which would stop with a traceback.
with suppress(KeyError, ValueError):  # numba itself warns of a value that is not a number
    check_range("NUMBA_NUM_THREADS", int(os.environ["NUMBA_NUM_THREADS"]), 1)
