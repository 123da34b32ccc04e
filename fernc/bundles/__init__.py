"""Compiles a model to a bundle on disk, and opens either as a model again."""
