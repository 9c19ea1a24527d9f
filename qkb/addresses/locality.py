"""The end of an address: country, postcode and region, and the town where a postcode opens it."""

from qkb.addresses import traits as t
from qkb.addresses.line import Line, Role

_DIGITS = t.FOUR_DIGITS | t.FIVE_DIGITS
_ANY_POSTCODE = _DIGITS | t.POSTCODE | t.POSTCODE_LEADS
_TAKES_A_NUMBER = t.UNIT | t.BOX | t.NUMBER_SIGN | t.ROUTE | t.RURAL_ROUTE
_IN_A_STREET = t.TYPE | t.FEATURE | t.DIRECTION | t.UNIT | t.LONE_UNIT | t.ROUTE


def read_locality(line: Line) -> None:
    _country(line)
    if _leading_postcode(line):
        return None
    _closing_postcode(line)
    if Role.COUNTRY not in line.roles and line.has_locality and not line.has(line.end - 1, t.REGION | t.PAIR):
        _country(line)  # London, England, SW1A 1AA
    _region(line)
    if Role.POSTCODE not in line.roles and line.has_locality:
        _closing_postcode(line)  # Parkes 2600 ACT
    if Role.POSTCODE not in line.roles:
        for at in range(line.end - 2, 2, -1):  # 21 Larch Road SW2 4JE, London
            if line.has(at, t.POSTCODE) and line.has(at, t.POSTCODE_END) and not line.has(at - 2, _TAKES_A_NUMBER):
                return line.give(at - 1, at + 1, Role.POSTCODE)
    return None


def _country(line: Line) -> None:
    last = line.end - 1
    size = t.words_in(line.traits[last], t.COUNTRY_WORDS)
    start = line.end - size
    if not size or t.words_in(line.traits[last], t.REGION_WORDS) > size:  # New Mexico
        return
    before = start - 1
    after_postcode = before > 0 and line.has(before, _ANY_POSTCODE) and not line.has(before - 1, t.UNIT | t.BOX)
    if line.has(last, t.REGION | _IN_A_STREET) and not line.has(last, t.HOME):
        # DE is Germany after a German address, and Delaware after an American one.
        after_region = line.has(before, t.REGION_CODE) and not line.has(before, _IN_A_STREET) and before > 0
        found = after_postcode or after_region or _leading_postcode_at(line, start) is not None
        found = found or (line.any(0, start, t.BREAK) and _street_comes_first(line))
    elif start == 0:
        found = not line.has(last, t.PAIR)
    elif line.has(before, t.BREAK) or after_postcode:
        found = True
    else:
        apart = line.any(0, before, t.BREAK | t.TYPE | _ANY_POSTCODE) and not line.any(last, line.end, t.TYPE)
        after_town = line.any(1, before, t.BREAK | t.TYPE | _ANY_POSTCODE) and apart
        found = (after_town or size > 1) and not line.has(before, t.PARTICLE | t.TOWN_OPENER | t.DIRECTION | t.HOUSE)
        found = found and t.words_in(line.traits[last], t.CITY_WORDS) <= size
    if found:
        line.cut(start, Role.COUNTRY)


def _street_comes_first(line: Line) -> bool:
    stop = line.phrase_end(0)
    numbered = line.has(stop - 1, t.HOUSE) or (line.has(stop - 1, t.LETTER) and line.has(stop - 2, t.HOUSE))
    english = line.any(0, stop, t.TYPE | t.ROUTE | t.UNIT | t.BOX) and not line.any(0, stop, t.ENDING)
    return numbered and not line.has(0, t.HOUSE) and not english


def _leading_postcode_at(line: Line, end: int) -> tuple[int, int] | None:
    """Where the postcode is in "Lindenweg 7, 10115 Berlin"."""
    stop = end - 1
    while stop > 0 and not line.has(stop - 1, _ANY_POSTCODE):
        stop -= 1
    start = stop - 1 - line.has(stop - 1, t.POSTCODE_END)
    if start < 0 or stop == 0 or line.has(stop - 1, t.POSTCODE):
        return None
    if any(line.has(at, t.HAS_DIGIT) and not line.any(stop, at, t.CEDEX) for at in range(stop, end - 1)):
        return None
    if line.has(end - 1, _ANY_POSTCODE) or (line.has(start - 1, t.DIRECTION) and line.has(stop, t.DIRECTION)):
        return None  # 2901 East 3300 South
    if line.has(start - 1, t.REGION) and not line.has(start - 1, t.BREAK | t.HAS_DIGIT) and line.has(0, t.HOUSE):
        return None
    english_street = any(
        (line.has(at, t.TYPE | t.ROUTE) and not line.has(at, t.SAINT))
        or (line.has(at, t.SAINT) and (at == end - 1 or at > stop + 1))
        for at in range(stop, end)
    )
    if english_street or (line.has(stop, t.LEADING_TYPE) and stop + 1 < end):
        return None
    if start == 0:
        dutch = line.has(stop - 1, t.POSTCODE_LEADS) and not line.has(stop - 1, t.DIRECTION | t.PARTICLE | t.SAINT)
        return (
            (start, stop) if dutch or line.continental or (line.has_locality and Role.COUNTRY in line.roles) else None
        )
    has_its_number = line.has(start - 1, t.FLOOR) and line.has(start - 2, t.ORDINAL | t.HOUSE)  # 3ème étage
    if line.has(start - 1, _TAKES_A_NUMBER) and not line.has(start - 1, t.BREAK) and not has_its_number:
        return None
    foreign_street = line.any(0, start, t.GLUED | t.ENDING) or any(
        line.has(at, t.LEADING_TYPE) and (line.opens(at) or line.has(at - 1, t.HOUSE | t.NUMBER_SUFFIX))
        for at in range(start - 1)
    )
    numbered = any(line.has(at, t.HOUSE) and not line.has(at - 1, t.UNIT | t.HASH) for at in range(start))
    if line.has(start - 1, t.REGION_CODE) and not line.has(start - 1, t.BREAK):
        return None
    if line.any(0, start, t.TYPE) and not foreign_street and not line.continental:
        return None
    abroad = foreign_street or line.continental or Role.COUNTRY in line.roles
    too_long_for_a_house = line.has(start, t.FIVE_DIGITS) and start > 1 and abroad
    set_apart = line.has(start - 1, t.BREAK) or numbered
    telltale = line.has(stop - 1, t.POSTCODE_LEADS) or line.any(stop, end, t.CEDEX) or line.continental
    return (start, stop) if too_long_for_a_house or (set_apart and (numbered or foreign_street or telltale)) else None


def _leading_postcode(line: Line) -> bool:
    found = _leading_postcode_at(line, line.end)
    if not found:
        return False
    start, stop = found
    town_end = line.phrase_end(stop)
    if town_end == line.end and town_end - stop > 1 and line.has(town_end - 1, t.PAIR):
        town_end -= 1  # 00184 Roma RM
    line.cut(town_end, Role.REGION)
    line.cut(stop, Role.CITY)
    line.cut(start, Role.POSTCODE)
    line.continental = True
    return True


def _closing_postcode(line: Line) -> None:
    last = line.end - 1
    stands_alone = line.has(last, t.POSTCODE) or line.has(last - 2, t.BREAK) or last == 1
    numbers_a_unit = line.has(last - 2, _TAKES_A_NUMBER) and not line.has(last - 2, t.BREAK | t.REGION_CODE)
    if line.has(last, t.POSTCODE_END) and stands_alone and not numbers_a_unit:
        line.cut(last - 1, Role.POSTCODE)
        return
    if not line.has(last, _ANY_POSTCODE) or not line.has(last, t.HAS_DIGIT):
        return
    before = last - 1
    if line.has(before, t.REGION) and before > 0 and not line.has(before, _IN_A_STREET):
        found = True
    elif line.has(before, _TAKES_A_NUMBER) and not line.has(before, t.BREAK):
        found = line.has(before, t.REGION_CODE) and before > 0 and not line.has(last, t.FOUR_DIGITS)
    elif line.has(last, t.FOUR_DIGITS | t.POSTCODE_LEADS):
        # Four digits may be a house or a flat, unless a street and a town come before them.
        street_ends = t.TYPE | t.BREAK | t.BOX
        found = line.any(0, before, t.HOUSE) and line.any(0, before, street_ends) and not line.is_id(before)
        found = found and not (line.has(before, t.TYPE | t.DIRECTION) and not line.any(0, before, t.BREAK))
    else:
        found = last > 0 or line.has(last, t.POSTCODE)
    if found:
        line.cut(last, Role.POSTCODE)


def _region(line: Line) -> None:
    last = line.end - 1
    size = t.words_in(line.traits[last], t.REGION_WORDS) if last >= 0 else 0
    has_postcode = Role.POSTCODE in line.roles
    if not size:
        lone_pair = line.has(last, t.PAIR) and line.has(last - 1, t.BREAK) and not line.has(last, _IN_A_STREET)
        if has_postcode and lone_pair and line.any(0, last - 1, t.BREAK):  # São Paulo, SP, 01310-200
            line.cut(last, Role.REGION)
        return
    start = line.end - size
    before = start - 1
    after_comma = line.has(before, t.BREAK)
    after_street = line.any(1, before, t.TYPE | t.BOX) or line.any(0, before, t.BREAK)
    if line.has(last, t.REGION_CODE):
        if line.has(last, t.FLOOR) and line.has(before, t.ORDINAL) and not after_comma:
            found = False  # 6th Fl
        elif line.has(last, _IN_A_STREET):  # 12 Oak Ct; 12 Oak St NE; Hartford CT
            after_town = after_street and not line.has(before, t.TYPE | t.DIRECTION) and not line.is_id(before)
            zip_follows = has_postcode and (not line.has(0, t.HOUSE) or (start > 2 and not line.has(before, t.TYPE)))
            found = after_town or zip_follows or (after_comma and not line.has(before, t.TYPE))
        else:
            worded = before >= 0 and not line.has(before, _TAKES_A_NUMBER | t.HOUSE)
            found = has_postcode or after_comma or (worded and (after_street or start > 2 or not line.has(0, t.HOUSE)))
    else:
        # A name alone after the street is the town's: 250 Broadway, New York.
        town_before = before >= 0 and not line.is_id(before) and not line.has(before, t.TYPE | t.FLOOR | t.DIRECTION)
        if after_comma:
            found = town_before and (after_street or not line.any(0, start, t.HOUSE | t.TYPE))
            named = line.has(before, t.TOWN | t.CITY) and before > 1
            found = found or named or (line.has(last, t.AMERICAN) and not line.has(last, t.ALSO_A_TOWN))
        else:
            placed = after_street or has_postcode or (line.has(before, t.TOWN) and before > 1)
            placed = placed or not line.any(0, start, t.HOUSE | t.LEADING_TYPE)
            found = town_before and placed and not line.has(before, t.TOWN_OPENER | t.PARTICLE)
            found = found and t.words_in(line.traits[last], t.CITY_WORDS) <= size
    if found:
        line.cut(start, Role.REGION)
