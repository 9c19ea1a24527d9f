"""The parts of a self-contained HTML page. Whatever is not `Markup` is text, and is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from resources import FOLDER

# The page runs no script and fetches nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class Markup(str):
    """HTML that these functions made."""


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """Lists are spliced in, None is left out, and `class_` is the class."""
    written = "".join(f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items() if value)
    return Markup(f"<{name}{written}>{_written(children)}</{name}>")


def page(title: str, *body: object) -> str:
    style = Markup((FOLDER / "page.css").read_text(encoding="utf-8"))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{tag('title', title)}{tag('style', style)}</head>\n{tag('body', tag('h1', title), *body)}</html>\n"
    )


def card(heading: str, *content: object, anchor: str = "") -> Markup:
    return tag("section", tag("h3", heading), *content, class_="card", id=anchor)


def tiles(figures: Mapping[str, object]) -> Markup:
    """Headline figures, by their captions."""
    return tag("dl", [tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items()], class_="tiles")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    """Columns that hold numbers are set to the right."""
    cells = list(rows)
    kinds = ["number" if any(type(row[n]) in (int, float) for row in cells) else "" for n in range(len(headings))]

    def line(name: str, row: Sequence[object]) -> Markup:
        return tag("tr", [tag(name, cell, class_=kind) for cell, kind in zip(row, kinds, strict=True)])

    return tag("table", tag("thead", line("th", headings)), tag("tbody", [line("td", row) for row in cells]))


def meter(share: float, text: str = "", tone: str = "") -> Markup:
    """A bar that is filled to `share`. Tones are good, warning and bad."""
    fill = tag("i", class_=tone, style=f"width:{100 * share:.1f}%")
    return tag("span", tag("span", fill, class_="track"), text, class_="meter")


def bars(counts: Iterable[tuple[str, int]]) -> Markup:
    """A line for each label, with its bar and its count."""
    lines = list(counts)
    most = max((count for _, count in lines), default=0) or 1
    parts = [[tag("span", label, title=label), meter(count / most), tag("b", count)] for label, count in lines]
    return tag("div", parts, class_="bars")


def histogram(counts: Sequence[tuple[str, int]], first: str, last: str) -> Markup:
    """Upright bars that show their labels when pointed at. `first` and `last` mark the ends of the axis."""
    most = max((count for _, count in counts), default=0) or 1
    columns = [
        tag(
            "span",
            tag("i", style=f"height:{100 * count / most:.1f}%") if count else None,
            title=f"{label}: {count:,}",
        )
        for label, count in counts
    ]
    axis = tag("div", tag("span", first), tag("span", last), class_="axis")
    return tag("div", tag("div", columns, class_="histogram"), axis)


def _written(content: object) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, list | tuple):
        return "".join(map(_written, content))
    return "" if content is None else f"{content:,}" if type(content) is int else escape(str(content))
