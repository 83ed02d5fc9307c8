"""Results as JUnit XML, which CI systems read."""

import re
from typing import Literal
from xml.etree import ElementTree

from attrs import frozen

Verdict = Literal["passed", "failure", "error"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@frozen
class Case:
    name: str
    verdict: Verdict
    report: str = ""
    seconds: float = 0
    file: str | None = None


def cases_as_xml(classname: str, cases: list[Case]) -> str:
    verdicts = [case.verdict for case in cases]
    totals = {
        "tests": str(len(cases)),
        "failures": str(verdicts.count("failure")),
        "errors": str(verdicts.count("error")),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="minepot", skipped="0")
    for case in cases:
        element = ElementTree.SubElement(
            suite, "testcase", classname=classname, name=case.name, time=f"{case.seconds:.3f}"
        )
        if case.file:
            element.set("file", case.file)
        if case.verdict != "passed":
            message = case.report.partition("\n")[0]
            ElementTree.SubElement(element, case.verdict, message=message).text = case.report
    ElementTree.indent(root)
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f"<?xml version='1.0' encoding='utf-8'?>\n{text}\n"
