"""The files that a run reports to. From its first moment, they never show an earlier pass."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from fernc.base.errors import FerncError
from fernc.base.files import PathName, write_whole
from fernc.base.outputs import Guard, OutputKind

Outcome = TypeVar("Outcome")

_UNFINISHED = "the run did not finish: it was killed, or it is still going"
_HEAD_BYTES = 2**16
# Neither XML 1.0 nor UTF-8 can hold all of these, even escaped.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Report(Generic[Outcome]):
    """A file that `render` fills. An earlier report of this kind begins as `opening` matches."""

    def __init__(
        self, path: PathName, noun: str, opening: str, render: Callable[[Outcome], str]
    ) -> None:
        def is_own(found: Path) -> bool:
            with found.open(encoding="utf-8-sig", errors="replace") as file:
                return re.match(opening, file.read(_HEAD_BYTES)) is not None

        self.path, self.kind, self._render = path, OutputKind(noun, is_own), render

    def write(self, outcome: Outcome) -> None:
        write_whole(self.path, _FORBIDDEN.sub("\ufffd", self._render(outcome)).encode())


def page_opening(title: str) -> str:
    return rf'<!doctype html>\n<html lang="en">\n<head>\n(?:<(?:meta|link) .*\n)*<title>{title}'


@contextmanager
def red_until_written(
    reports: list[Report[Outcome]],
    stopped: Callable[[str], Outcome],
    reads: Iterable[PathName | None],
) -> Iterator[None]:
    """The reports show a failure until the block writes them, and its cause if the block raises.

    They turn red at once because a killed process has no later chance.
    """
    guard, ours, refusals = Guard(filter(None, reads)), [], []
    for report in reports:
        try:
            guard.claim(report.path, report.kind)
            report.write(stopped(_UNFINISHED))
        except FerncError as refusal:
            refusals.append(refusal)  # the other reports must still turn red
        else:
            ours.append(report)
    try:
        if refusals:
            raise refusals[0]
        yield
    except BaseException as error:
        for report in ours:
            with suppress(FerncError):  # it is red already
                report.write(stopped(_cause(error)))
        raise


def _cause(error: BaseException) -> str:
    if not isinstance(error, Exception):
        return "the run was interrupted"
    return str(error) if isinstance(error, FerncError) else f"{type(error).__name__}: {error}"
