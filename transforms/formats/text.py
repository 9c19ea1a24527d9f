"""Text files as blocks of whole UTF-8 lines, whatever their encoding and packing."""

import codecs
import gzip
import locale
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, filterfalse
from pathlib import Path
from typing import IO, cast

from qkb.errors import OnefoldError
from transforms.formats import limits
from transforms.formats.kinds import is_packed

FIRST_BLOCK, BLOCK = 1 << 18, 4 << 20
END_MARK = b"\x1a"  # with which old programs end a file

_WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_NARROW = ["ascii", "utf-8", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5hkscs"]
_OTHER_LATIN = ("cp1250", "cp1254", "cp1257", "cp1258")
_ENOUGH_EVIDENCE = 20_000
_MOST_CONTROL_CHARACTERS = 26  # different ones: binary data has all 32
_NOT_TEXT = (
    "It is not text in a usual encoding. If it is a workbook or an archive, give it its proper ending. "
    'If it is text, set "Encoding".'
)


def raw_blocks(path: Path, progress: Callable[[float], None] = lambda share: None) -> Iterator[bytes]:
    """The unpacked bytes. The first block is small, so that a look at the head costs little."""
    size = path.stat().st_size
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if is_packed(path) else file
        try:
            while block := stream.read(BLOCK if stream.tell() else FIRST_BLOCK):
                limits.check_packing(stream.tell(), file.tell())
                progress(file.tell() / max(size, 1))
                # Most blocks then end with a line, which spares copying them.
                yield block + stream.readline(1 << 16)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise OnefoldError("It is not a whole gzip file. Fetch or pack it again.") from error


def detect_encoding(path: Path, head_only: bool = False) -> str:
    """With `head_only`, the answer need only be right for the first block."""
    blocks = raw_blocks(path)
    head = next(blocks, b"")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) * 8 > len(head):
        evidence, candidates = head, _WIDE
    elif sum(control in head for control in range(32)) > _MOST_CONTROL_CHARACTERS:
        raise OnefoldError(_NOT_TEXT)
    else:
        # Offered several Latin pages, the detector confuses them.
        own = locale.getencoding().lower()
        candidates = [*_NARROW, own if own in _OTHER_LATIN else "cp1252"]
        evidence = _telling_cells(head, iter(()) if head_only and head.isascii() else blocks)
        if evidence.isascii():  # nothing to go by, and the detector is slow to load
            return "utf-8"
    import chardet

    found = chardet.detect(evidence, include_encodings=candidates, compat_names=False, no_match_encoding=None)
    if found["encoding"] is None:
        raise OnefoldError(_NOT_TEXT)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _telling_cells(head: bytes, rest: Iterator[bytes]) -> bytes:
    """The file's start, and its cells that are not plain ASCII: among all the others, the detector overlooks them."""
    evidence = re.sub(rb"[\0\x1a\x1b\x80-\xff]", b"", head[:100])
    carried = b""
    for block in chain([head.removeprefix(codecs.BOM_UTF8)], rest, [b"\n"]):
        if block.isascii() and carried.isascii():
            carried = block[-100:].rpartition(b"\n")[2]
            continue
        *lines, carried = (carried + block).replace(b"\r", b"\n").replace(b'"', b"\n").split(b"\n")
        for line in filterfalse(bytes.isascii, lines):
            evidence += b"".join(b" " + cell for cell in re.split(rb"[\0-\x1f,;]", line) if not cell.isascii())
            if len(evidence) > _ENOUGH_EVIDENCE:
                return evidence + b" "
    return evidence + b" "


def utf8_blocks(path: Path, encoding: str, progress: Callable[[float], None] = lambda share: None) -> Iterator[bytes]:
    """The text as UTF-8, without a byte-order mark."""
    name = codecs.lookup(encoding).name
    decoder = codecs.getincrementaldecoder(name)()
    try:
        for number, block in enumerate(raw_blocks(path, progress)):
            if name != "utf-8" or not block.isascii() or decoder.getstate()[0]:
                text = decoder.decode(block)
                block = (text if number else text.removeprefix("\ufeff")).encode()
            yield block
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise undecodable(path, name) from error


def line_blocks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut where lines end."""
    carried = b""
    for block in blocks:
        data = carried + block
        # A carriage return at the very end may be half of a Windows line end.
        end = max(data.rfind(b"\n"), data.rfind(b"\r", max(len(data) - (1 << 16), 0), -1)) + 1
        if len(data) - end > limits.LONGEST_ROW:
            raise OnefoldError(f"It has a line of over {limits.LONGEST_ROW >> 20} MB, which is the limit.")
        carried = data[end:]
        if end and len(block) >= FIRST_BLOCK // 4:
            yield data[:end]
        else:  # a small file comes as one block
            carried = data
    if carried := carried.removesuffix(END_MARK):
        yield carried if carried.endswith(b"\n") else carried + b"\n"


def undecodable(path: Path, encoding: str) -> OnefoldError:
    decoder, line = codecs.getincrementaldecoder(encoding)("replace"), 1
    for block in raw_blocks(path):
        good, bad, _ = decoder.decode(block).partition("\ufffd")
        line += good.count("\n")
        if bad:
            break
    return OnefoldError(
        f'It is not {encoding} text at line {line}. Set "Encoding" to what the file was saved in; '
        "if parts of it were saved in different ones, save it again as UTF-8."
    )


@contextmanager
def created(path: Path) -> Iterator[IO[bytes]]:
    """A new file, packed if its name says so."""
    with path.open("wb") as file:
        if is_packed(path):
            with gzip.GzipFile(filename="", fileobj=file, mode="wb", compresslevel=2, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield file
