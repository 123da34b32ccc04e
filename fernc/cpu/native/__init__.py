"""Compiles kernels, which are functions in a small subset of Python, to machine code with LLVM.

numba accepts far more of Python, but takes ten times as long over the same kernels, and a new
user would wait half a minute for it. Anything outside the subset raises `Unsupported`.

Values     Numbers, numpy arrays and tuples of them. A module's numbers, arrays and tuples are
           constants. A kernel is compiled once for each set of argument kinds that it meets.
Numbers    Arithmetic on whole numbers has 64 bits, whatever the operands have. A cast such as
           `int16(a - b)` wraps, and tells LLVM that narrow vectors will do. Reals are promoted as
           numpy's arrays are, and a literal has 64 bits. Also `abs`, `min`, `max`, `divmod`,
           and the functions that `arithmetic.REAL_FUNCTIONS` lists.
Arrays     Indices and slices with a positive step, `len`, `shape`, `size`, `dtype`, `reshape`,
           `view` and `copy`. Assigning to a view fills it or copies into it. There is no
           arithmetic on whole arrays, and INDICES ARE NOT CHECKED.
Memory     `np.empty`, `zeros`, `full` and `empty_like`. What a function does not return is freed
           when it ends, so allocate before a loop and not inside it.
Control    `if`, `while`, `for` over a range or an array, `break`, `continue`, `return`, and calls
           of other kernels with positional arguments. A variable lives in the block that first
           sets it, and an inner block can give it only what fits its kind.

`calling` is the way in. It asks `store` for the code, and otherwise `entry` translates the
function (`statements`, `expressions`, `arrays`, `memory`, `arithmetic`) and `machine` compiles it.
"""
