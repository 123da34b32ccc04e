"""The limits that the manual states."""

MAX_FERNS = 512
MAX_TESTS = 12
MAX_CLASSES = 64
MAX_OFFSET = 127
MAX_FILE_BYTES = 2**30
# Tables that are only this much too long are decoded, so that the error can say where.
TABLE_SLACK = 2**20
