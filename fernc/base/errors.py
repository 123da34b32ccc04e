"""Errors, and the checks of options. The type lives in the runtime, so that there is only one."""

from collections.abc import Collection

from fernc_runtime.errors import FerncError, located

__all__ = ["FerncError", "check_choice", "check_range", "located"]


def check_choice(noun: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise FerncError(f"there is no {noun} {name!r}", f"choose from {', '.join(choices)}")


def check_range(option: str, value: float | None, low: int, high: int | None = None) -> None:
    """None stands for the default, which is in range."""
    if value is not None and not (low <= value and (high is None or value <= high)):
        expected = f"{low} or more" if high is None else f"{low} to {high}"
        raise FerncError(f"{option}: found {value}, expected {expected}")
