"""Reads photos as people save them, and writes pictures."""
