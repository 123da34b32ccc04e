"""The page that `compare` writes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

from fernc.base.files import PathName
from fernc.base.templates import render
from fernc.conformance.report_files import Report, page_opening, red_until_written

# The template's values.
Page = dict[str, Any]


@contextmanager
def compare_report(html: PathName | None, *inputs: object) -> Iterator[Callable[[Page], None]]:
    """Gives the call that writes the page. Until it is made, the page says that the run stopped."""
    noun, opening = "a page of changes", page_opening("fernc compare")
    reports = [] if html is None else [Report(html, noun, opening, _page)]

    def write(page: Page) -> None:
        for report in reports:
            report.write(page | {"stopped": ""})

    reads = [each for each in inputs if isinstance(each, str | PathLike)]
    with red_until_written(reports, lambda cause: {"stopped": cause}, reads):
        yield write


def _page(page: Page) -> str:
    return render("reports/compare.html.jinja", **page)
