"""The publish gate: holds a run whose figures jump against those of the last good run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from plans.jobs.model import Bounds

if TYPE_CHECKING:
    from plans.runner import Runner
    from transforms.context import Report

Figures = Mapping[str, Any]
_OF_CLUSTERS = ("rows", "clusters", "merge_rate", "largest_cluster", "id_churn")
_HARMLESS_CLUSTER = 10  # rows: going from 2 to 7 is no jump
_HARMLESS_SHARE = 0.01  # of the rows read: going from 120 rejects to 180 in a million is none either


def figures(runner: Runner, reports: Mapping[str, Report]) -> Figures:
    """The rows read, the rows of each output, and what each step that clusters found."""
    outputs = {}
    for name, node in runner.plan.nodes.items():
        for wire, rows in zip(runner.wires(name), reports[name].rows_in, strict=True):
            if node.type == "write" and not node.bypass:
                wires = [wire, *(each for step in runner.plan.upstream([wire.step]) for each in runner.wires(step))]
                side_ports = sorted({port for step, port in wires if port != runner.ports(step)[0]})
                label = f"{name}: {wire}" if len(node.inputs) > 1 else name
                outputs[label] = {"rows": rows, "side_ports": side_ports}
    return {
        "read": sum(next(iter(report.rows_out.values())) for report in reports.values() if not report.rows_in),
        "outputs": outputs,
        "clusters": {
            name: {key: report.found.get(key) for key in _OF_CLUSTERS}
            for name, report in reports.items()
            if "merge_rate" in report.found
        },
    }


def jumps(last: Figures, now: Figures, bounds: Bounds) -> list[str]:
    """The reasons to hold the run, in words."""
    return [*_of_outputs(last, now, bounds), *_of_clusters(last, now, bounds)] if bounds.on and last else []


def _of_outputs(last: Figures, now: Figures, bounds: Bounds) -> Iterator[str]:
    for name, output in now["outputs"].items():
        if name not in last["outputs"] or "changes" in output["side_ports"]:  # a list of changes is never steady
            continue
        old, new = last["outputs"][name]["rows"], output["rows"]
        harmless = max(old * bounds.rows / 100, now["read"] * _HARMLESS_SHARE if output["side_ports"] else 0)
        if max(old, new) >= bounds.tiny and abs(new - old) > harmless:
            change = f", {abs(new - old) / old:.0%} {'more' if new > old else 'fewer'}" if old else ""
            yield f'The output "{name}" went from {old:,} to {new:,} rows{change}. The bound is {bounds.rows:g}%.'


def _of_clusters(last: Figures, now: Figures, bounds: Bounds) -> Iterator[str]:
    for name, new in now["clusters"].items():
        old = last["clusters"].get(name)
        if not old or max(old["rows"], new["rows"]) < bounds.tiny:
            continue
        if round(100 * abs(new["merge_rate"] - old["merge_rate"]), 6) > bounds.merge_rate:
            yield (
                f'The merge rate of "{name}" went from {old["merge_rate"]:.1%} to {new["merge_rate"]:.1%}. '
                f"The bound is {bounds.merge_rate:g} points."
            )
        if new["largest_cluster"] > max(old["largest_cluster"] * bounds.largest_cluster, _HARMLESS_CLUSTER):
            yield (
                f'The largest cluster of "{name}" went from {old["largest_cluster"]:,} to {new["largest_cluster"]:,} '
                f"rows. The bound is {bounds.largest_cluster:g} times."
            )
        if round(100 * (new["id_churn"] or 0), 6) > bounds.id_churn:
            yield f'{new["id_churn"]:.1%} of known rows got another id in "{name}". The bound is {bounds.id_churn:g}%.'
