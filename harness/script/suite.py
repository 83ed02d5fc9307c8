"""Many scripts: finding them, and writing their results as JUnit XML."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from attrs import frozen

from .steps import ScriptError

SUFFIX = ".match"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@frozen
class Result:
    path: Path
    seconds: float
    verdict: Literal["passed", "failure", "error"]
    report: str = ""


def find_scripts(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and the scripts anywhere under each folder, by name. Each comes once."""
    scripts: list[Path] = []
    for path in paths:
        found = sorted(filter(_is_script, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise ScriptError(f"{path}: this folder has no {SUFFIX} files")
        scripts += found
    return list(dict.fromkeys(scripts))


def _is_script(path: Path) -> bool:
    # Not hidden files: editors and macOS leave their own beside the real ones.
    return path.suffix.lower() == SUFFIX and not path.name.startswith(".") and not path.is_dir()


def junit_xml(results: list[Result]) -> bytes:
    verdicts = [result.verdict for result in results]
    totals = {
        "tests": str(len(results)),
        "failures": str(verdicts.count("failure")),
        "errors": str(verdicts.count("error")),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="minepot", skipped="0")
    for result in results:
        path, report = _legal(result.path.as_posix()), _legal(result.report)
        case = ElementTree.SubElement(
            suite, "testcase", classname="minepot.script", name=path, file=path, time=f"{result.seconds:.3f}"
        )
        if result.verdict != "passed":
            ElementTree.SubElement(case, result.verdict, message=report.partition("\n")[0]).text = report
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
