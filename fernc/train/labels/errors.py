"""The one fault of a folder that callers may want to pass over."""

from fernc.base.errors import FerncError


class NoLabelsError(FerncError):
    """A folder has no labels at all, as opposed to faulty ones."""
