"""Tables of awkward shapes, all with the same leading columns."""

import numpy as np
import polars as pl

SYLLABLES = {
    "latin": "ba del fi gor han is jo kel lu mar ne os pra qui ros sten tu ul ver win ya zel cor dan eb fra gil hol",
    "cyrillic": "ба дел фи гор хан ис жо кел лу мар не ос пра ки рос стен ту ул вер вин я зел кор дан эб фра гил хол",
}


def made(shape: str, rows: int) -> pl.DataFrame:
    random = np.random.default_rng(7)
    syllables = pl.Series(SYLLABLES["cyrillic" if shape == "non-latin" else "latin"].split())
    # Each row is one of these entities: about three rows to each, unless the shape says otherwise.
    entity = np.arange(rows) if shape == "distinct" else random.integers(0, rows // 3, rows)
    if shape == "dominant":
        entity[random.random(rows) < 0.5] = 0

    def number(low, high):
        return pl.lit(pl.Series(random.integers(low, high, rows)[entity]))

    def word(length):
        return pl.concat_str(pl.lit(syllables).gather(number(0, len(syllables))) for _ in range(length))

    def proper(length):
        return word(length).str.to_titlecase()

    table = pl.select(
        id=pl.int_range(rows),
        name=pl.format("{} {}", proper(2), proper(4)),
        firm=pl.format("{} {} Ltd", proper(3), proper(2)),
        street=pl.format("{} {} Road", number(1, 900), proper(3)),
        email=pl.format("{}{}@example.org", word(3), number(1, 99)),
        phone=pl.format("+1 (212) {}-{}", number(200, 999), number(1000, 9999)),
        amount=number(0, 10**6) / 100,
        day=number(0, 20_000).cast(pl.Date),
        kind=pl.format("k{}", number(0, 12)),
        entity=pl.Series(entity),
        note=pl.concat_str((word(3) for _ in range(3)), separator=" "),
    ).cast(pl.String)
    if shape == "long":
        return table.with_columns(note=pl.concat_str(["note", "firm", "street"] * 5 + ["phone"], separator=" and "))
    if shape == "wide":
        return table.with_columns(number(0, 10 + 40 * n).cast(pl.String).alias(f"extra{n}") for n in range(60))
    return table


SHAPES = ("wide", "long", "non-latin", "distinct", "dominant")
