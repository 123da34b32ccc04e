"""Turns a command's reports red before anything can stop it, its own parser included."""

from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from typer.core import TyperCommand

from fernc.base.errors import FerncError


def red_reports(command: str | None, given: dict[str, Any]) -> AbstractContextManager[object]:
    """`given` are the command's arguments. The API guards them too, but only once it has loaded."""
    junit, html = given.get("junit"), given.get("html")
    if command == "verify" and (junit or html):
        from fernc.conformance.report import verify_reports

        reads = given.get("model"), given.get("timing")
        return verify_reports(given.get("bundle") or "", junit, html, reads)
    if command == "compare" and html:
        from fernc.conformance.compare_report import compare_report

        return compare_report(html, given.get("old"), given.get("new"))
    return nullcontext()


class ReportingCommand(TyperCommand):
    """Finds the reports among arguments that do not parse, and writes the mistake in them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except Exception as error:
            # Typer's errors of usage have no public type. `--help` also leaves by an exception.
            if hasattr(error, "format_message") and not ctx.resilient_parsing:
                lenient = self.make_context(
                    self.name, args, resilient_parsing=True, ignore_unknown_options=True
                )
                with suppress(FerncError), red_reports(self.name, lenient.params):
                    raise FerncError(error.format_message()) from None
            raise
