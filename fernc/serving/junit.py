"""A JUnit file that grows over many runs: a suite for each model, a case for each device."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName, read_text
from fernc.base.outputs import Guard
from fernc.conformance.report_files import Report
from fernc.serving.reports import DeviceReport
from fernc_runtime.manifest import ModelInfo

_NAME = "fernc.devices"
_OPENING = rf'(?:<\?xml[^>]*>\s*)?<testsuites name="{_NAME}"'
_MAX_BYTES = 2**26


class DeviceFile:
    def __init__(self, path: PathName, model: ModelInfo, reads: Iterable[PathName]) -> None:
        self._file = Report(path, "a JUnit report of devices", _OPENING, _as_text)
        self._model, self._reads = model, list(reads)

    def add(self, reports: Iterable[DeviceReport]) -> None:
        """Replaces what earlier runs found on the same devices, and keeps the rest.

        Two phones can have one name, so among `reports` a pass never hides a failure.
        """
        Guard(self._reads).claim(self._file.path, self._file.kind)
        suites = self._read()
        for report in sorted(reports, key=lambda each: not each.passed):
            suite = self._suite(suites)
            for earlier in suite.findall("testcase"):
                if earlier.get("name") == report.name:
                    suite.remove(earlier)
            suite.append(_case(report, suite.attrib["name"]))
        self._file.write(suites)

    def _read(self) -> Element:
        path = Path(self._file.path)
        with located(path):
            if not (path.exists() and path.stat().st_size):
                return Element("testsuites", name=_NAME)
            try:
                return ElementTree.fromstring(read_text(path, _MAX_BYTES))
            except ElementTree.ParseError as error:
                raise FerncError(f"is not valid XML: {error}", "repair or remove it") from None

    def _suite(self, suites: Element) -> Element:
        """A retrained model gets a new suite, since the old model's results do not apply to it."""
        name = f"{_NAME}.{self._model.sha256[:12]}"
        suite = suites.find(f"testsuite[@name={name!r}]")
        if suite is None:
            suite = SubElement(suites, "testsuite", name=name)
            _add_properties(suite, {"model": self._model.name, "model sha256": self._model.sha256})
        return suite


def _case(report: DeviceReport, classname: str) -> Element:
    case = Element("testcase", classname=classname, name=report.name)
    facts = {key: getattr(report, key) for key in ("device", "browser", "gpu", "api")}
    if report.frame_ms is not None:
        case.set("time", f"{report.frame_ms / 1000:.4f}")
        facts["frame_ms"] = f"{report.frame_ms:.2f}"
    _add_properties(case, facts)
    if report.failure:
        SubElement(case, "failure", message=report.failure).text = report.failure
    return case


def _add_properties(parent: Element, facts: dict[str, str]) -> None:
    properties = SubElement(parent, "properties")
    for key, value in facts.items():
        SubElement(properties, "property", name=key, value=value)


def _as_text(suites: Element) -> str:
    for group in (suites, *suites.findall("testsuite")):
        group.set("tests", str(len(group.findall(".//testcase"))))
        group.set("failures", str(len(group.findall(".//failure"))))
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "unicode") + "\n"
