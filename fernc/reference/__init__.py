"""What an integer model means: the docstrings of `fernc.model`, as short and plain numpy.

It is written to be read, and shares no code with the compiler or with `fernc.cpu`. Both are held to
its bytes.
"""
