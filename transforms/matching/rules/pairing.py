"""Which rows a rule compares. Its keys follow from its conditions, so that nobody writes blocking rules."""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from transforms.matching.candidates import Compare, Limits, candidates
from transforms.matching.links import CONTENT, SOURCE
from transforms.matching.rules.criteria import VALUE, Criterion, Similarity, Spelling
from transforms.matching.rules.fitting import FittedRule
from transforms.matching.search import neighbours
from transforms.matching.sweeps import closest_among
from transforms.table import ROW, Table

Fields = Callable[[pl.DataFrame, Criterion], pl.DataFrame]  # a criterion's own fields, from among all
KeysOf = Callable[[pl.DataFrame], pl.DataFrame | None]

_PAIRS = 2_000_000  # so many are compared in a moment, so a small table has every pair compared
_SPELLED_BLOCK, _KEYED_BLOCK = 40, 300  # the most rows whose pairs are all compared, in a large table
_WINDOW, _NEAREST = 10, 15
_FAINT = 0.5


def compared(
    rows: Table, rule: FittedRule, fields: Fields, compare: Compare, within_sources: bool
) -> tuple[Table, str | None]:
    """What `compare` makes of the pairs worth comparing, perhaps twice, and a sentence on any that were skipped."""
    spelled = [criterion for criterion in rule.required if isinstance(criterion, Spelling)]
    loose = [*spelled, *(criterion for criterion, _ in rule.weights)]
    limits = Limits(max(_SPELLED_BLOCK if loose else _KEYED_BLOCK, 2 * _PAIRS // max(rows.count(), 1)), _WINDOW)
    keyed = [(each, each.keys) for each in rule.required if each not in spelled]
    seats = _seats(
        rows.with_columns(key=pl.col(SOURCE).hash() if within_sources else pl.lit(0, pl.UInt64)), keyed, fields
    )

    def pairs(seats: Table) -> Table:
        """A crowded block is put in the order of the values that differ in it."""
        unequal = [each for each in rule.criteria if not each.is_exact or each not in rule.required]
        order = {f"order {place}": each for place, each in enumerate(unequal)}
        seated = seats.select(ROW, "key").join(rows, [ROW])
        seated = seated.map(lambda b: b.with_columns(fields(b, c)[VALUE].alias(name) for name, c in order.items()))
        return candidates(seated, {"key": pl.col("key")}, [*order, CONTENT], limits).compared(compare)

    crowd = seats.filter(pl.col("size") > limits.block)
    if loose and crowd.count():
        seats = seats.filter(pl.col("size") <= limits.block)
        crowded_rows = crowd.select(ROW, "key").join(rows, [ROW])
        nothing = crowded_rows.map(pl.DataFrame.clear).collect()
        if finer := [(c, c.keys_in_crowds) for c in spelled if c.keys_in_crowds(fields(nothing, c)) is not None]:
            crowd = _seats(crowded_rows, finer[:1], fields)
            seats, crowd = seats.union(crowd), crowd.filter(pl.col("size") > limits.block)
        else:
            found = pairs(seats).union(_searched(crowded_rows, rows, loose, _least(rule, loose), fields, compare))
            return found, _skipped(rule, crowd, f"the {_NEAREST} that are spelt most like it")
    return pairs(seats), _skipped(rule, crowd, f"the {2 * _WINDOW} that sort next to it")


def _seats(rows: Table, keyed: Sequence[tuple[Criterion, KeysOf]], fields: Fields) -> Table:
    """Each `ROW` under each key that another row has too, with the block's `size`. `rows` bring a first `key`."""

    def seated(batch: pl.DataFrame) -> pl.DataFrame:
        seats = batch.select(ROW, "key").with_row_index("place")
        for number, (criterion, keys_of) in enumerate(keyed):
            keys = keys_of(fields(batch, criterion))
            assert keys is not None
            seats = seats.join(keys.rename({"key": "own", "anchor": f"anchor {number}"}), on="place")
            seats = seats.with_columns(key=(pl.col("key") ^ pl.col("own")).hash(number)).drop("own")
        return seats.drop("place")

    def shared(batch: pl.DataFrame) -> pl.DataFrame:
        batch = batch.with_columns(size=pl.len().over("key")).filter(pl.col("size") > 1)
        anchored = (pl.col(f"anchor {number}").any().over("key") for number in range(len(keyed)))
        return batch.filter(True, *anchored).select(ROW, "key", "size")

    return rows.map(seated).per_group(["key"], shared)


def _least(rule: FittedRule, loose: Sequence[Criterion]) -> float:
    """How much of their text matching rows have in common. Several values as one text only come near their scores."""
    demands = [each.least if isinstance(each, Similarity) else _FAINT for each in rule.required if each in loose]
    return max(min(demands + [rule.minimum] * bool(rule.weights)) - (0.2 if len(loose) > 1 else 0.001), 0.01)


def _searched(
    crowd: Table, rows: Table, loose: Sequence[Criterion], least: float, fields: Fields, compare: Compare
) -> Table:
    """Within each block, the rows whose loosely compared values are spelt most alike."""

    def with_text(batch: pl.DataFrame) -> pl.DataFrame:
        values = [fields(batch, criterion).select(pl.col(r"^base$"), VALUE) for criterion in loose]
        texts = (pl.lit(each.cast(pl.String)) for frame in values for each in frame)
        return batch.select(ROW, CONTENT, "key", text=pl.concat_str(texts, separator=" ", ignore_nulls=True))

    pairs = neighbours(crowd.map(with_text), "text", _NEAREST, "key", CONTENT, partial(closest_among, least=least))
    return _side_by_side(pairs, rows).map(partial(_compared_across, names=rows.schema.names(), compare=compare))


def _side_by_side(pairs: Table, rows: Table) -> Table:
    """Each pair with both its rows, whose columns get "left " and "right " before their names."""
    for side in ("left", "right"):
        named = rows.select(pl.col(ROW).alias(side), pl.all().name.prefix(f"{side} "))
        pairs = pairs.join(named, [side])
    return pairs


def _compared_across(batch: pl.DataFrame, names: Sequence[str], compare: Compare) -> pl.DataFrame:
    found = []
    for some in batch.iter_slices(150_000) if batch.height else [batch]:
        sides = (some.select(pl.col(f"{side} {name}").alias(name) for name in names) for side in ("left", "right"))
        places = pl.int_range(some.height, eager=True).to_numpy()
        found.append(compare(pl.concat(sides, rechunk=True), places, places + some.height))
    return pl.concat(found)


def _skipped(rule: FittedRule, crowd: Table, met: str) -> str | None:
    rows = crowd.select(ROW).per_group([ROW], pl.DataFrame.unique).count()
    return (
        f'Rule "{rule.name}": {rows:,} rows had too many others to be compared with all. Each met {met}.'
        if rows
        else None
    )
