"""The experiment's results in words."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

_RUNS = {"paper": "the paper's model", "ablation": "without reconstruction", "supervised": "supervised only"}


def format_results(results: Mapping[str, Any]) -> str:
    lines = [f"Mean point error on new pairs, after {results['epochs']:,} epochs with a tenth of the moves paired:"]
    lines += [f"  {label:<24} {results['snapshots'][name][-1][1]:.3f}" for name, label in _RUNS.items()]
    if results["by_pairs"]:
        seeds = len(results["by_pairs"][0]["supervised"]["errors"])
        lines.append(f"By the number of pairs, after {results['steps']:,} steps (seeds: {seeds}):")
        lines.append("   pairs  supervised  association  ratio  weight")
    for row in results["by_pairs"]:
        alone, helped = (fmean(row[side]["errors"]) for side in ("supervised", "association"))
        weight = row["association"]["chosen"]["association"]
        lines.append(f"  {row['pairs']:6,}  {alone:10.3f}  {helped:11.3f}  {helped / alone:5.2f}  {weight:6g}")
    return "\n".join(lines)
