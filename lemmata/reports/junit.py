"""A run as JUnit XML: a test case for each claim, which fails on a surprise."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lemmata.reports import wording
from lemmata.reports.text import describe
from lemmata.reports.values import Json, printable


def junit(results: Json) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="lemmata")
    for record in results["claims"]:
        topic, _, name = printable(record["id"]).rpartition(".")
        case = SubElement(
            suite, "testcase", classname=topic, name=name, time=str(record["seconds"])
        )
        message = printable(f"{record['verdict']}: {record['reason']}")
        if record["surprise"]:
            outcome = "error" if record["verdict"] == "error" else "failure"
            SubElement(case, outcome, message=message).text = describe(record)
            continue
        if record["verdict"] == "inconclusive":
            SubElement(case, "skipped", message=message)
        SubElement(case, "system-out").text = describe(record)
    for i, warning in enumerate(wording.warnings(results), 1):
        case = SubElement(suite, "testcase", classname="lemmata", name=f"problem {i}", time="0")
        SubElement(case, "error", message=printable(warning))
    counted = {"tests": "", "failures": "/failure", "errors": "/error", "skipped": "/skipped"}
    for attribute, child in counted.items():
        suite.set(attribute, str(len(suite.findall(f"testcase{child}"))))
    suite.set("time", f"{sum(record['seconds'] for record in results['claims']):.3f}")
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode")
