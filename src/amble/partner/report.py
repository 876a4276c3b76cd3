"""`Partner.report` in words."""

from collections.abc import Mapping
from typing import Any


def format_report(report: Mapping[str, Any]) -> str:
    takes = "1 paired take" if report["takes"] == 1 else f"{report['takes']} paired takes"
    solo = f", and {report['solo_seconds']:.0f} s of solo motion" if report["solo_seconds"] else ""
    rows = [(name, error, "baseline") for name, error in sorted(report["baselines"].items(), key=lambda row: -row[1])]
    rows += [(name, error, "chosen" if name == report["method"] else "") for name, error in report["errors"].items()]
    lines = [
        f"{takes} of {report['seconds']:.0f} s{solo}.",
        f"Mean joint error, with {report['held_out']} held out:",
        *(f"  {name:<18} {100 * error:5.1f} cm  {note}".rstrip() for name, error, note in rows),
    ]
    if report["errors"][report["method"]] > min(report["baselines"].values()):
        lines.append("It did no better than a baseline there. More paired takes help most.")
    return "\n".join(lines)
