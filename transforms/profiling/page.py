"""Profiles as one HTML page."""

from collections.abc import Iterator, Sequence

from transforms.page import Markup, bars, card, histogram, meter, page, table, tag, tiles
from transforms.profiling.figures import OVERVIEW, Chart, ColumnFigures, overview, relations
from transforms.profiling.findings import ColumnProfile, Profile
from transforms.profiling.wording import percent, shown, tone
from transforms.step import listed

_BARS = 10


def profile_page(profiles: Sequence[Profile]) -> str:
    parts = [
        [tag("h2", profile.name) if len(profiles) > 1 else None, *_table(profile, f"t{number}")]
        for number, profile in enumerate(profiles)
    ]
    return page(f"Profile of {listed([profile.name for profile in profiles])}", parts)


def _table(profile: Profile, anchor: str) -> Iterator[Markup]:
    columns = {f"{anchor}c{number}": column for number, column in enumerate(profile.columns.values())}
    cells, blanks = profile.rows * len(columns), sum(column.blanks for column in columns.values())
    yield tiles({"Rows": profile.rows, "Columns": len(columns), "Filled in": percent(1 - blanks / max(cells, 1))})
    lines = {link: overview(column) for link, column in columns.items()}
    yield card(
        "Columns", table(OVERVIEW, ([tag("a", name, href=f"#{to}"), *rest] for to, (name, *rest) in lines.items()))
    )
    for heading, figures in relations(profile).items():
        rows = (
            [each.label, each.text, meter(each.compliance, percent(each.compliance), tone(each.compliance))]
            for each in figures
        )
        yield card(heading, table(["Columns", "Finding", "Compliance"], rows))
    for link, column in columns.items():
        yield card(shown(column.name), *_column(column), anchor=link)


def _column(column: ColumnProfile) -> Iterator[Markup]:
    figures = ColumnFigures(column)
    yield tiles({figure.label: figure.text for figure in figures.tiles()})
    if column.note:
        yield tag("p", column.note, class_="warning")
    yield tag(
        "div", [tag("div", tag("h4", chart.title), _drawn(chart)) for chart in figures.charts()], class_="side-by-side"
    )
    lists = {"Domain": column.domain, "Furthest outliers": column.outliers}
    for title, found in lists.items():
        if found and found.values:
            yield tag("p", tag("span", f"{title}: ", class_="muted"), " · ".join(map(shown, found.values)))


def _drawn(chart: Chart) -> Markup:
    if chart.ends:
        return histogram(chart.counts, *chart.ends)
    least = sorted((count for _, count in chart.counts), reverse=True)[:_BARS][-1]
    return bars([line for line in chart.counts if line[1] >= least][:_BARS])
