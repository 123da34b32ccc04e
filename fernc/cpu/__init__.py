"""The reference's bytes, fast: the `cpu` back end, and what the trainers measure with."""
