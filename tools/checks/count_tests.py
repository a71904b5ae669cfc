"""Counts the test cases in JUnit reports, whose paths are the lines of standard input.

A run that left no report, because it crashed, timed out or did not build, counts as one failure.
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcomes(report: Path) -> list[str]:
    if not report.is_file():
        return ["failed"]
    found = []
    for case in ElementTree.parse(report).iter("testcase"):
        details = {child.tag for child in case}
        if details & {"failure", "error"}:
            found.append("failed")
        elif "skipped" in details or case.get("status") == "notrun":
            found.append("skipped")
        elif "classname" in case.attrib:  # Bazel's stand-in report for a script has none.
            found.append("passed")
    return found


def main() -> int:
    reports = map(Path, sys.stdin.read().splitlines())
    counts = Counter(outcome for report in reports for outcome in outcomes(report))
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
