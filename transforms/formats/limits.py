"""Limits on what is read, well above real use. They keep a damaged file from taking the machine down."""

from qkb.errors import OnefoldError

MOST_COLUMNS = 16_384
LONGEST_CELL = 10_000_000  # characters
LONGEST_ROW = 64 << 20  # bytes
DEEPEST_JSON = 64
LARGEST_JSON_DOCUMENT = 2 << 30  # bytes; it is held whole, unlike JSON Lines
LARGEST_WORKBOOK = 4 << 30  # bytes, unpacked
# Real tables pack to between a third and a fiftieth. Deflate's own limit is about a thousandth.
HIGHEST_PACKING, PACKING_MATTERS_FROM = 500, 256 << 20


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise OnefoldError(
            f"It has {count:,} columns, and the limit is {MOST_COLUMNS:,}. Check that it holds one row on each line."
        )


def check_packing(unpacked: int, packed: int) -> None:
    if unpacked > max(PACKING_MATTERS_FROM, packed * HIGHEST_PACKING):
        raise OnefoldError(
            f"It unpacks to over {HIGHEST_PACKING} times its size, which is the limit. "
            "If you trust the file, unpack it first."
        )
