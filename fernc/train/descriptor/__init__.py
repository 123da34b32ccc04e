"""Trains box descriptors: BELID, and its binary form."""
