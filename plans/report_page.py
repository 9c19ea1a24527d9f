"""The run report, as one HTML page."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from plans.account import MERGED, REJECTED, WRITTEN, Account, Change, Event, Loss
from transforms.context import Report
from transforms.page import Markup, card, meter, page, table, tag, tiles
from transforms.step import listed
from transforms.table import ROWS_PER_SOURCE

Ending = Literal["ok", "held", "failed"]
_HEADLINES = {
    "held": ("warning", "This run was held for review."),
    "failed": ("bad", "The run failed."),
}
_MOST_COLUMNS, _MOST_FATES, _LONGEST_VALUE = 10, 50, 80


def report_page(account: Account, title: str, ending: Ending = "ok", message: str = "") -> str:
    params = {**account.runner.plan.params, **account.runner.overrides}
    when = f"{datetime.now().astimezone():%d %B %Y, %H:%M %Z}".lstrip("0")
    about = " · ".join([when, *(f"{name} = {value}" for name, value in params.items())])
    body: list[object] = [tag("p", about, class_="muted")]
    if ending != "ok":
        tone, headline = _HEADLINES[ending]
        body.append(card(headline, [tag("p", line, class_=tone) for line in message.splitlines()]))
    if account.reports:
        body += [tag("section", tiles(_figures(account)), class_="card"), _steps(account)]
    if len(account.reports) == len(account.runner.plan.nodes):
        body += [tag("h2", "What became of every row"), *(_fates(account, source) for source in _sources(account))]
    if details := [shown for name in account.reports if (shown := _details(account, name))]:
        body += [tag("h2", "What each step did"), *details]
    return page(f"Run report: {title}", *body)


def _figures(account: Account) -> dict[str, object]:
    nodes, reports = account.runner.plan.nodes, account.reports
    losses = [loss for found in account.losses.values() for loss in found]
    writers = [name for name in reports if nodes[name].type == "write" and not nodes[name].bypass]
    return {
        "Rows read": sum(_rows_out(reports[name]) for name in _sources(account)),
        "Cells changed": sum(_cells(account, name) for name in reports),
        "Rows merged away": sum(loss.rows for loss in losses if loss.verb == MERGED),
        "Rows rejected": sum(loss.rows for loss in losses if loss.verb == REJECTED),
        "Rows in the outputs": sum(sum(reports[name].rows_in) for name in writers),
        "Warnings": sum(len(report.warnings) for report in reports.values()),
        "Time": f"{sum(report.seconds for report in reports.values()):,.1f} s",
    }


def _steps(account: Account) -> Markup:
    most = max(_rows_out(report) for report in account.reports.values()) or 1
    rows = [
        [
            tag("b", name),
            _caption(account, name),
            sum(report.rows_in) if report.rows_in else None,
            _rows_out(report),
            meter(_rows_out(report) / most),
            _cells(account, name) or None,
            ", ".join(f"{loss.rows:,} {loss.verb.lower()}" for loss in account.losses.get(name, ())),
        ]
        for name, report in account.reports.items()
    ]
    headings = ["Step", "What it does", "Rows in", "Rows out", "", "Cells changed", "Not passed on"]
    return card("Rows through each step", table(headings, rows))


def _fates(account: Account, source: str) -> Markup:
    read, fates = _rows_out(account.reports[source]), account.fates.get(source, [])
    rows: list[list[object]] = [
        [
            "; ".join(_told(account, event, first=not place) for place, event in enumerate(fate.events)),
            fate.rows,
            meter(fate.rows / max(read, 1), f"{fate.rows / max(read, 1):.1%}"),
            ", ".join(map(str, map(_row, fate.first_origins))) + (", …" if fate.rows > len(fate.first_origins) else ""),
        ]
        for fate in fates[:_MOST_FATES]
    ]
    if rest := sum(fate.rows for fate in fates[_MOST_FATES:]):
        rows.append(["Other combinations of these", rest, None, None])
    counted = sum(fate.rows for fate in fates)
    verdict = tag("p", f"{counted:,} of {read:,} rows accounted for.", class_="good" if counted == read else "bad")
    shown = table(["What happened", "Rows", "Share", "Row numbers"], rows) if rows else None
    return card(f"{source}: {_caption(account, source)}", shown, verdict)


def _details(account: Account, name: str) -> Markup | None:
    report = account.reports[name]
    parts: list[object] = [tiles(figures)] if (figures := dict(_clusters(report))) else []
    parts += [tag("p", f"Warning: {warning}", class_="warning") for warning in report.warnings]
    parts += [tag("p", note) for note in report.notes]
    parts += [tag("p", f"Rows sent to {port}: {rows:,}.") for port, rows in list(report.rows_out.items())[1:]]
    for verb, columns in (("added", account.added.get(name)), ("removed", account.removed.get(name))):
        parts += [tag("p", f"Columns {verb}: {listed(columns, 30)}.", class_="muted")] if columns else []
    if changes := account.changes.get(name):
        rows = [[column, change.cells, _examples(change)] for column, change in changes.items()]
        parts.append(table(["Column", "Cells changed", "The first of them"], rows))
    parts += [_lost(loss) for loss in account.losses.get(name, ())]
    return card(f"{name}: {_caption(account, name)}", parts) if parts else None


def _clusters(report: Report) -> Iterator[tuple[str, object]]:
    for key, caption in (("clusters", "Clusters"), ("largest_cluster", "Largest"), ("review_rows", "Rows to review")):
        if isinstance(report.found.get(key), int):
            yield caption, report.found[key]
    for key, caption in (("merge_rate", "Duplicates"), ("id_churn", "Rows with a changed id")):
        if report.found.get(key) is not None:
            yield caption, f"{report.found[key]:.1%}"


def _examples(change: Change) -> list[Markup]:
    return [
        tag("div", tag("span", f"row {_row(origin)}", class_="row"), tag("del", _value(old)), " → ", _value(new))
        for origin, old, new in change.examples
    ]


def _lost(loss: Loss) -> list[Markup]:
    shown = loss.examples[:, : _MOST_COLUMNS + 1]
    rows = [[_row(origin), *(_value(value, "") for value in values)] for origin, *values in shown.iter_rows()]
    more = f", of which the first {len(rows)}" if loss.rows > len(rows) else ""
    heading = f"{loss.verb}: {loss.rows:,} row{'s' * (loss.rows != 1)}{more}"
    return [tag("h4", heading, class_="apart"), tag("div", table(["Row", *shown.columns[1:]], rows), class_="sample")]


def _told(account: Account, event: Event, first: bool) -> str:
    text = f'{event.verb} at "{event.step}"'
    if event.verb == WRITTEN:
        settings = account.runner.step(event.step).model_dump()
        text = f"{WRITTEN} to {settings['path'] or settings['table']}"
    return text if first else text[0].lower() + text[1:]


def _sources(account: Account) -> list[str]:
    return [name for name, report in account.reports.items() if not report.rows_in]


def _caption(account: Account, name: str) -> str:
    return "Bypassed" if account.runner.plan.nodes[name].bypass else account.runner.step(name).caption()


def _cells(account: Account, name: str) -> int:
    return sum(change.cells for change in account.changes.get(name, {}).values())


def _rows_out(report: Report) -> int:
    return next(iter(report.rows_out.values()), 0)


def _row(origin: int | None) -> int | None:
    return None if origin is None else origin % ROWS_PER_SOURCE + 1


def _value(value: str | None, blank: str = "(blank)") -> str:
    if not value:
        return blank
    return value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"
