"""A verification as JUnit XML, which CI services show, and as one self-contained page."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from fernc.base.files import PathName
from fernc.base.templates import render
from fernc.conformance.outcome import BUNDLE, Check, Verification
from fernc.conformance.report_files import Report, page_opening, red_until_written
from fernc.model.kinds import KINDS, loaded
from fernc_runtime.manifest import Kind

_JUNIT_OPENING = r'<testsuites [^>]*>\s*<testsuite name="fernc\.bundle"'


@contextmanager
def verify_reports(
    bundle: PathName,
    junit: PathName | None,
    html: PathName | None,
    reads: Iterable[PathName | None],
) -> Iterator[Callable[[Verification], None]]:
    """Gives the call that writes the reports. Until it is made, they say that the run stopped."""
    forms = (
        (junit, "a JUnit report", _JUNIT_OPENING, _junit),
        (html, "a page of checks", page_opening("fernc verify: "), _page),
    )
    reports = [Report(path, noun, opening, form) for path, noun, opening, form in forms if path]

    def stopped(cause: str) -> Verification:
        return Verification(str(bundle), checks=[Check(BUNDLE, "verify stopped", cause)])

    def write(verification: Verification) -> None:
        for report in reports:
            report.write(verification)

    with red_until_written(reports, stopped, reads):
        yield write


def _page(verification: Verification) -> str:
    info = verification.manifest and verification.manifest.model
    facts, keys = verification.facts(), {}
    if info:
        keys = loaded(KINDS[info.kind].faults).keys(info.classes)
        facts |= {"targets": ", ".join(info.classes)} if info.kind is Kind.KEYPOINT else {}
    facts |= {f"{name} driver": driver for name, driver in verification.renderers.items()}
    return render("reports/verify.html.jinja", verification=verification, facts=facts, keys=keys)


def _junit(verification: Verification) -> str:
    suites = ElementTree.Element(
        "testsuites", {"name": verification.model, **_counts(verification.checks)}
    )
    for group in dict.fromkeys(check.group for check in verification.checks):
        checks = [check for check in verification.checks if check.group == group]
        name = f"fernc.{group}"
        suite = ElementTree.SubElement(suites, "testsuite", {"name": name, **_counts(checks)})
        properties = ElementTree.SubElement(suite, "properties")
        renderer = verification.renderers.get(group)
        for key, value in ({"renderer": renderer} if renderer else verification.facts()).items():
            ElementTree.SubElement(properties, "property", name=key, value=value)
        for check in checks:
            seconds = f"{check.seconds:.4f}"
            case = ElementTree.SubElement(
                suite, "testcase", classname=name, name=check.name, time=seconds
            )
            if check.failure:
                message = check.failure.splitlines()[0]
                ElementTree.SubElement(case, "failure", message=message).text = check.failure
            elif check.skipped:
                ElementTree.SubElement(case, "skipped", message=check.skipped)
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "unicode") + "\n"


def _counts(checks: list[Check]) -> dict[str, str]:
    return {
        "tests": str(len(checks)),
        "failures": str(sum(bool(check.failure) for check in checks)),
        "skipped": str(sum(bool(check.skipped) for check in checks)),
    }
