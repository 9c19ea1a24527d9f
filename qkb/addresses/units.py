"""Post boxes, flats and floors: the parts that a word of their own announces."""

from qkb.addresses import traits as t
from qkb.addresses.line import Line, Role


def read_boxes(line: Line) -> None:
    for at in range(line.end):
        if line.free(at) and line.has(at, t.BOX | t.RURAL_ROUTE):
            _box(line, at)


def _box(line: Line, word: int) -> None:
    start = word
    if line.has(word, t.BOX):
        while line.free(start - 1) and line.has(start - 1, t.BOX_PREFIX) and not line.has(start - 1, t.BREAK):
            start -= 1
        while line.free(start - 1) and line.has(start - 1, t.RURAL_ROUTE | t.ROUTE) and _opens_box(line, start - 1):
            start -= 1  # Star Route Box 65
    first_id = word + 1
    while line.follows(first_id) and line.has(first_id, t.ROUTE | t.NUMBER_SIGN | t.RURAL_ROUTE | t.BOX):
        first_id += 1
    if line.has(word, t.RURAL_ROUTE):
        start -= line.free(word - 1) and line.has(word - 1, t.ROUTE)  # Highway Contract Route
        if line.has(word - 1, t.HOUSE) and not line.has(word - 1, t.BREAK):  # 12 Star Route 4
            return
    numbered = line.follows(first_id) and line.is_id(first_id)
    if not numbered and (start == word or line.has(word, t.RURAL_ROUTE)) and Role.BOX_ID not in line.roles:
        return
    stop = first_id + numbered
    # Postfach 10 20 30; Box 42 D
    while line.follows(stop) and numbered and _continues_box(line, stop):
        stop += 1
    line.give(start, first_id, Role.BOX_WORD)
    line.give(first_id, stop, Role.BOX_ID)
    if line.has(word, t.RURAL_ROUTE) and line.follows(stop) and line.has(stop, t.BOX) and not line.follows(stop + 1):
        line.roles[stop] = Role.BOX_WORD
    if start == 2 and line.free(0) and line.has(0, t.ROUTE) and line.is_id(1):  # Route 1 Box 81
        line.roles[:2] = [Role.BOX_WORD, Role.BOX_ID]


def _opens_box(line: Line, at: int) -> bool:
    return not line.has(at, t.BREAK) and not line.any(0, at, t.HOUSE)


def _continues_box(line: Line, at: int) -> bool:
    if line.has(at, t.LETTER):
        return not line.has(at, t.DIRECTION | t.BOX_PREFIX)
    return line.has(at, t.HOUSE) and (not line.follows(at + 1) or line.has(at + 1, t.HOUSE))


def read_units(line: Line) -> None:
    for at in range(line.end):
        if not line.free(at):
            continue
        if line.has(at, t.FLOOR) and _floor_comes_after(line, at):
            line.roles[at - 1 : at + 1] = [Role.FLOOR_ID, Role.UNIT_WORD]
            if line.free(at - 2) and line.has(at - 2, t.UNIT):
                line.roles[at - 2] = Role.UNIT_WORD
        elif line.has(at, t.UNIT):
            _unit(line, at)
        elif line.has(at, t.HASH | t.NUMBER_SIGN) and _signs_a_unit(line, at):
            if line.has(at, t.NUMBER_SIGN):
                _unit(line, at)
            else:
                line.roles[at] = Role.UNIT_ID


def _floor_comes_after(line: Line, at: int) -> bool:
    if not line.free(at - 1) or line.has(at - 1, t.BREAK):
        return False
    if line.has(at - 1, t.ORDINAL | t.LONE_UNIT):
        return True
    return line.has(at - 1, t.HOUSE) and not (line.follows(at + 1) and (line.is_id(at + 1) or at == 1))


def _signs_a_unit(line: Line, at: int) -> bool:
    """No. 4 is a flat when the house has a number too, and #4 unless it opens the street or numbers a route."""
    if line.has(at - 1, t.ROUTE) and line.follows(at) and not line.any(0, at - 1, t.TYPE):
        return False
    if line.has(at - 1, t.RECIPIENT) and line.follows(at):  # Account # 12
        return False
    numbered = any(line.has(other, t.HOUSE) for other in range(line.end) if other != at and other != at + 1)
    return numbered or (line.has(at, t.HASH) and (at > 0 or line.end <= 2))


def _unit(line: Line, word: int) -> None:
    first_id = word + 1
    if line.has(word, t.BUILDING) and line.has(first_id, t.UNIT) and not line.opens(word):
        return  # Harbor Tower Ste 1400
    while line.follows(first_id) and line.has(first_id, t.NUMBER_SIGN | t.UNIT):
        first_id += 1
    if not line.follows(first_id):
        return
    worded = line.has(first_id, t.PAIR | t.LONE_UNIT | t.NUMBER_WORD) and not line.has(word, t.BUILDING | t.SAINT)
    if not (line.is_id(first_id) or (worded and not line.has(first_id, t.TYPE | t.PARTICLE))):
        return
    if word == 1 and line.has(0, t.HOUSE) and line.follows(first_id + 1) and line.has(first_id + 1, t.TYPE):
        return  # 12 Lot 5 Road
    stop = first_id + 1
    after_street = line.any(0, word, t.HOUSE)
    if after_street and line.follows(stop) and line.is_id(stop) and not line.has(stop + 1, t.FLOOR):
        ends_phrase = not line.follows(stop + 1)
        stop += ends_phrase or not line.has(stop, t.DIRECTION | t.BOX_PREFIX)  # Apt 20 C
    elif after_street and line.follows(stop) and line.has(stop, t.SPELLED_POINT) and not line.follows(stop + 1):
        stop += not (line.has_locality and stop + 1 == line.end and line.needs_city)  # Unit 2 East
    line.give(word, first_id, Role.UNIT_WORD)
    line.give(first_id, stop, Role.FLOOR_ID if line.has(word, t.FLOOR) else Role.UNIT_ID)
