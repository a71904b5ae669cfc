"""Counts the GoogleTest cases of the last `./bazelw test`, given its targets on standard input.

A target that crashed, timed out or did not build counts as one failure.
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcomes(target: str) -> list[str]:
    report = Path("bazel-testlogs", *target.removeprefix("//").split(":"), "test.xml")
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
    counts = Counter(outcome for target in sys.stdin.read().split() for outcome in outcomes(target))
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
