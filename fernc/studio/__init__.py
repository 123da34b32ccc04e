"""The labelling page: a local server over the Python API. `server.serve` starts it."""
