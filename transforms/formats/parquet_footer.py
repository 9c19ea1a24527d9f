"""Moves the positions in a Parquet footer, so that files can be joined without decoding their rows.

A footer is a structure in Thrift's compact protocol, and pyarrow has no way to change it.
"""

import io

_I64, _BINARY, _LIST, _STRUCT = 6, 8, 9, 12
_SIZES = {1: 0, 2: 0, 3: 1, 7: 8}  # true, false, byte and double; the other plain types are varints
# By the fields' numbers in parquet.thrift: where each row group, its column chunks and their pages start.
_POSITIONS = {(4, 5), (4, 1, 2), (4, 1, 3, 9), (4, 1, 3, 10), (4, 1, 3, 11)}


def shifted(footer: bytes, by: int) -> bytes:
    source, result = io.BytesIO(footer), bytearray()

    def copy(count: int) -> bytes:
        result.extend(data := source.read(count))
        return data

    def varint(add: int = 0) -> int:
        number, shift, byte = 0, 0, 0x80
        while byte & 0x80:
            [byte] = source.read(1)
            number, shift = number | (byte & 0x7F) << shift, shift + 7
        rest = number + add if number else 0  # a position of 0 means none
        while rest > 0x7F:
            result.append(rest & 0x7F | 0x80)
            rest >>= 7
        result.append(rest)
        return number

    def value(kind: int, path: tuple[int, ...]) -> None:
        if kind == _STRUCT:
            field = 0
            while header := copy(1)[0]:
                field = field + (header >> 4) if header >> 4 else varint() >> 1
                value(header & 0xF, (*path, field))
        elif kind == _LIST:
            [header] = copy(1)
            for _ in range(header >> 4 if header >> 4 < 15 else varint()):
                value(max(header & 0xF, 3), path)  # in a list, true and false take a byte
        elif kind == _BINARY:
            copy(varint())
        elif kind in _SIZES:
            copy(_SIZES[kind])
        else:
            varint(2 * by if kind == _I64 and path in _POSITIONS else 0)  # zigzag coding doubles a number

    value(_STRUCT, ())
    return bytes(result)
