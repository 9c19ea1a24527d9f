"""The street and its house number."""

from qkb.addresses import traits as t
from qkb.addresses.line import Line, Role

_ANY_TYPE = t.TYPE | t.FEATURE


def read_street(line: Line) -> None:
    """The house number is the anchor: the one that opens a street with a type is likelier than one that ends any."""
    numbers = [at for at in range(line.end) if line.free(at) and _may_be_house(line, at)]
    opening = [(at, start) for at in numbers if (start := _street_after(line, at)) is not None]
    closing = [at for at in numbers if _street_before(line, at)]
    english = any(line.any(first + 1, line.phrase_end(first), t.TYPE) for _, first in opening)
    for at in () if english else closing:
        start = line.phrase_start(at - 1)
        if (_is_continental(line, start, at) and not line.any(0, start + 1, t.HOUSE)) or line.has(at - 1, t.ENDING):
            return _street_then_number(line, at)
    if len(opening) > 1 and line.opens(opening[0][0]) and _names_a_building(line, opening[0][1], opening[1][0]):
        del opening[0]  # One Harbor Plaza, 55 Larch St
    for at, start in opening:
        if line.any(start, _run_end(line, start), t.TYPE | t.ROUTE | t.LEADING_TYPE):
            return _number_then_street(line, at, start)
    if Role.BOX_ID in line.roles and line.has(line.end, t.AMERICAN) and not line.has(0, t.HOUSE):
        return None  # beside a post box, a number without a street's type is the addressee's own
    if opening and not (closing and line.continental and closing[0] <= opening[0][0]):
        return _number_then_street(line, *opening[0])
    if closing:
        return _street_then_number(line, closing[-1] if line.has(closing[0] - 1, t.LEADING_TYPE) else closing[0])
    return _street_alone(line)


def _names_a_building(line: Line, start: int, next_number: int) -> bool:
    stop = _run_end(line, start)
    return stop <= next_number and line.has(stop - 1, t.BUILDING)


def _may_be_house(line: Line, at: int) -> bool:
    if line.has(at, t.NUMBER_WORD | t.HASH):
        return line.opens(at) and not line.has(at, t.NUMBER_SIGN)
    if line.has(at, t.LETTERED_HOUSE):
        return line.opens(at) and line.follows(at + 1) and line.follows(at + 2) and not line.has(at + 1, t.HOUSE)
    if line.has(at, t.FOREIGN_ORDINAL) and _is_ordinal(line, at):
        return False
    in_a_name = line.has(at - 1, t.LEADING_TYPE) and line.opens(at - 1) and line.follows(at + 2)  # Via 20 Settembre 3
    numbers_a_route = line.has(at - 1, t.ROUTE) and not line.opens(at)
    return line.has(at, t.HOUSE) and not numbers_a_route and not (in_a_name and not line.has(at - 1, t.TYPE | t.BREAK))


def _is_ordinal(line: Line, at: int) -> bool:
    """2e Lindelaan 4, and 1120 10e Rue."""
    stop = line.phrase_end(at)
    dutch = line.any(at + 1, stop, t.GLUED | t.ENDING) and line.any(at + 2, stop, t.HOUSE)
    return dutch or (line.has(at - 1, t.HOUSE) and line.has(at + 1, t.LEADING_TYPE)) or line.has(at + 1, t.QUARTER)


def _run_end(line: Line, start: int) -> int:
    """The end of the phrase, or the next number in it that could open another street."""
    stop = line.phrase_end(start)
    for at in range(start + 2, stop - 2):
        in_a_name = line.has(at - 1, t.ROUTE | t.DIRECTION | t.PARTICLE | t.LEADING_TYPE)
        type_comes_later = line.any(at + 2, stop, t.TYPE) and not line.any(start, at, t.TYPE)
        if line.has(at, t.HOUSE) and (line.has(at - 1, t.BUILDING) or (type_comes_later and not in_a_name)):
            return at
    return stop


def _street_after(line: Line, number: int) -> int | None:
    """Where the street starts, if one follows this number."""
    start = number + 1
    second_half = t.FRACTION | t.NUMBER_SUFFIX | (t.LETTERED_HOUSE if line.has(number, t.LETTERED_HOUSE) else 0)
    if line.follows(start) and line.has(start, second_half) and line.free(start + 1):
        start += 1
    elif line.follows(start) and line.has(start, t.LETTER) and not line.has(start, t.DIRECTION):
        named = line.has(start + 1, t.LEADING_TYPE) and line.follows(start + 2) and line.continental
        is_the_name = line.has(start + 1, t.FEATURE) and not line.follows(start + 2)
        named = named or not (is_the_name or line.has(start + 1, t.TYPE | t.LETTER | t.HOUSE | t.ROUTE | t.PARTICLE))
        is_the_type = line.continental and line.has(start, t.LEADING_TYPE) and not line.has(start + 1, t.LEADING_TYPE)
        start += line.free(start + 1) and named and not is_the_type  # 400 A South Boulevard, but 613 K Street
    if not line.free(start):
        return None
    if line.has(start - 1, t.BREAK):  # 12, rue de la Paix
        named = line.any(start, line.phrase_end(start), _ANY_TYPE | t.LEADING_TYPE)
        return start if line.opens(number) and named and not line.has(start, t.HOUSE) else None
    if line.has(start, t.HOUSE) and not line.has(start + 1, t.TYPE | t.DIRECTION | t.LEADING_TYPE):
        numbered_name = line.opens(number) and line.follows(start + 2) and number == 0  # 100 7 Mile Rd
        return start if numbered_name else None
    return None if line.is_id(start) and not line.follows(start + 1) else start


def _street_before(line: Line, number: int) -> bool:
    if not line.free(number - 1) or line.has(number, t.NUMBER_WORD) or line.has(number - 1, t.HOUSE):
        return False
    return not line.has(number - 1, t.BREAK) or not line.follows(number + 1) or line.is_id(number + 1)


def _is_continental(line: Line, start: int, number: int) -> bool:
    by_words = line.has(start, t.LEADING_TYPE) or line.has(number - 1, t.GLUED | t.ENDING)
    return by_words or (line.continental and not line.follows(number + 1))


def _street_then_number(line: Line, number: int) -> None:
    start, stop = line.phrase_start(number - 1), number
    if stop - start > 1 and line.has(stop - 1, t.NUMBER_SIGN):
        stop -= 1
        line.roles[stop] = Role.NUMBER_SIGN
    # Only a firm's legal form shows where its name ends and the street's begins.
    start = max((at + 1 for at in range(start + 1, stop - 1) if line.has(at, t.RECIPIENT)), default=start)
    last = number + 1
    if line.follows(last) and line.has(last, t.LETTER | t.NUMBER_SUFFIX | t.FRACTION):
        last += 1
    line.give(number, last, Role.NUMBER)
    english = line.has(stop - 1, t.TYPE) and not line.has(stop - 1, t.ENDING)
    line.continental = line.continental or not english
    _name_street(line, start, stop)
    if line.roles[start] == Role.LEADING_TYPE:
        line.roles[start] = Role.IBERIAN_TYPE


def _number_then_street(line: Line, number: int, start: int) -> None:
    stop = _street_end(line, start)
    line.give(number, start, Role.NUMBER)
    if line.free(number - 1) and line.has(number - 1, t.NUMBER_SIGN):
        line.roles[number - 1] = Role.NUMBER_SIGN
    _name_street(line, start, stop)


def _street_alone(line: Line) -> None:
    phrases = line.phrases()
    if len(phrases) == 1 and line.needs_city and _is_only_a_town(line, *phrases[0]):
        return line.give(*phrases[0], Role.CITY)
    if len(phrases) > 1 and line.needs_city and phrases[-1][1] == line.end:
        start, stop = phrases[-1]
        holds_the_street = line.has_locality and not line.any(0, start, t.TYPE | t.LEADING_TYPE | t.BOX)
        holds_the_street &= any(line.has(at, t.TYPE) and not line.has(at, t.SAINT) for at in range(start + 1, stop))
        if not (line.has(stop - 1, t.TYPE) or holds_the_street):  # Rose Cottage, Church Lane Fakenham
            phrases.pop()
    elif line.has_locality and line.needs_city:
        phrases = [(start, stop) for start, stop in phrases if line.any(start + 1, stop, t.TYPE | t.HOUSE)]
    for start, stop in phrases:
        typed = line.any(start + 1, stop, t.TYPE) or line.has(start, t.LEADING_TYPE)
        if typed or line.any(start, stop, t.ROUTE) or line.has(stop - 1, t.GLUED | t.ENDING):
            return _name_street(line, start, _street_end(line, start))
    plain = [(start, stop) for start, stop in phrases if not line.any(start, stop, t.BUILDING | t.RECIPIENT)]
    if plain and Role.BOX_WORD not in line.roles and not line.is_id(plain[-1][1] - 1):
        _name_street(line, *plain[-1])
    return None


def _is_only_a_town(line: Line, start: int, stop: int) -> bool:
    return line.town_size(stop) == stop - start or line.any(start, stop, t.QUARTER)


def _street_end(line: Line, start: int) -> int:
    """Without a comma, the street may run straight into a flat's number, a building or the town."""
    stop = line.phrase_end(start)
    town_follows = stop == line.end and line.needs_city
    listed = t.words_in(line.traits[stop - 1], t.CITY_WORDS) if town_follows else 0
    named_before = line.has_locality and stop - listed > _first_name(line, start, stop)
    if listed and (named_before or _type_end(line, start, stop - listed, False)):
        stop, town_follows = stop - listed, False
    end = _type_end(line, start, stop, town_follows)
    if end is None:
        if town_follows and line.has_locality and _runs_into_town(line, start, stop):
            stop = max(town_start(line, stop), _first_name(line, start, stop) + 1)
        end = next((at for at in range(start + 1, stop) if _opens_bare_unit(line, start, at)), stop)
        return _past_directions(line, end, stop, False) if end == stop else end
    end = _past_directions(line, end, stop, town_follows)
    rest = range(end, stop)
    if rest and not any(line.is_id(at) or line.has(at, t.LONE_UNIT | t.BUILDING | t.ORDINAL) for at in rest):
        all_types = all(line.has(at, _ANY_TYPE | t.DIRECTION) for at in rest)
        if (len(rest) == 1 or all_types) if not town_follows else (all_types and not line.has_locality):
            return stop  # Mill Road Extension
    return end


def _runs_into_town(line: Line, start: int, stop: int) -> bool:
    """For a street without a type. A comma after it shows no town, unless the last word is listed as one."""
    if line.has(stop - 1, t.HAS_DIGIT):
        return False
    long = stop - start > 2 and not line.has(stop - 1, t.FEATURE)
    return long or line.has(stop - 1, t.TOWN) or not line.has(stop - 1, t.BREAK)


def _first_name(line: Line, start: int, stop: int) -> int:
    return start + (line.has(start, t.DIRECTION) and start + 1 < stop)


def _type_end(line: Line, start: int, stop: int, town_follows: bool) -> int | None:
    """Just after the street's type, or after the number of a route."""
    if stop <= start:
        return None
    first = _first_name(line, start, stop)
    end = None
    for at in range(first, stop):
        if at + 1 < stop and _numbers_route(line, first, at) and (end is None or end == at):
            end = at + 2 + (line.has(at + 1, t.NUMBER_SIGN) and at + 2 < stop)
            return end + (end < stop and line.has(end, t.ROUTE) and not line.is_id(end + 1))  # Highway 71 Business
        if end is not None and line.is_id(at):
            break
        if line.has(at, t.TYPE) and at > start:
            saint = line.has(at, t.SAINT) and not line.has(at + 1, t.DIRECTION | t.HAS_DIGIT) and not line.has_locality
            opens_name = at == first and at + 1 < stop and (saint or line.has(at + 1, t.PARTICLE))
            may_be_town = town_follows and (line.has(at, t.SAINT) or (line.has_locality and at == stop - 1))
            in_town = may_be_town and end is not None and (end - 1 > first or (at + 1 == stop and at > end))
            if not opens_name and not in_town:
                end = at + 1
    if end is not None and line.has(start, t.LEADING_TYPE) and line.has(end - 1, t.SAINT) and end < stop:
        return None  # Rue St Denis
    return end


def _numbers_route(line: Line, first: int, at: int) -> bool:
    """Highway 62, County Road GV and Avenue W, but not the flat in Oak Road 2."""
    named = line.is_id(at + 1) or (line.has(at + 1, t.PAIR) and not line.has(at + 1, _ANY_TYPE | t.PARTICLE | t.ROUTE))
    if not named or (line.has(at + 2, t.TYPE) and line.follows(at + 2) and not line.has(at + 2, t.SAINT)):
        return False
    if line.has(at, t.TYPE | t.ROAD) and (at == first or (line.has(at, t.ROAD) and line.has(at - 1, t.ROUTE_OWNER))):
        may_be_named = line.has(at - 1, t.DIRECTION | t.ROUTE_OWNER)  # West St 4, County Road N
        return not (may_be_named and (line.has(at + 1, t.DIRECTION) or line.has(at, t.SAINT)))
    return line.has(at, t.ROUTE) and not line.has(at + 1, t.DIRECTION)


def _opens_bare_unit(line: Line, start: int, at: int) -> bool:
    """The 608 of "203 N Wabash 608", but not the numbers of "654 N 800 E" or "Rue du 8 Mai 1945"."""
    if not line.has(at, t.HAS_DIGIT | t.LONE_UNIT) or line.has(at, t.ORDINAL) or line.any(start, at, t.HOUSE):
        return False
    if line.has(at, t.LONE_UNIT):
        return not line.follows(at + 1) and line.has(at - 1, t.ORDINAL)
    return at > _first_name(line, start, at + 1) and not line.has(at - 1, t.PARTICLE | t.LEADING_TYPE | t.NUMBER_SIGN)


def _past_directions(line: Line, end: int, stop: int, town_follows: bool) -> int:
    """`stop` is the end of the phrase, or where a listed town starts in it."""
    if not (line.free(end) and line.has(end, t.DIRECTION)) or (end == stop and line.follows(stop)):
        return end
    more = line.follows(end + 1)
    if line.has(end, t.LETTER) and more and line.has(end + 1, t.LETTER) and line.has(end + 1, t.DIRECTION):
        return end + 2  # N E
    if line.has(end - 1, t.BREAK):
        return end + (line.has(end, t.PAIR) or (not more and end + 1 < line.end))
    opens_town = town_follows and line.has(end, t.SPELLED_POINT) and more and not line.is_id(end + 1)
    return end + (not opens_town or line.has(end + 1, t.SPELLED_POINT))


def town_start(line: Line, stop: int) -> int:
    """Where a town's name is likeliest to start, judging from its last word back."""
    if listed := t.words_in(line.traits[stop - 1], t.CITY_WORDS):
        return stop - listed
    start = stop - 1 - line.has(stop - 1, t.TOWN_CLOSER)
    return start - line.has(start - 1, t.TOWN_OPENER | t.SPELLED_POINT)


def _name_street(line: Line, start: int, stop: int) -> None:
    """Tells the name from the directions and the type."""
    line.give(start, stop, Role.NAME)
    typed = line.any(start + 1, stop, t.TYPE) and not line.any(start + 1, stop - 1, t.SAINT)
    ends_in_type = typed and line.has(stop - 1, _ANY_TYPE | t.DIRECTION)
    if line.has(start, t.LEADING_TYPE) and stop - start > 1 and not ends_in_type:
        line.roles[start] = Role.LEADING_TYPE
        if stop - start > 2 and line.has(stop - 1, t.DIRECTION) and not line.has(stop - 2, t.PARTICLE):
            line.roles[stop - 1] = Role.DIRECTION
    elif line.has(stop - 1, t.ENDING) and stop - start > 1 and (line.continental or not line.has(stop - 1, t.TYPE)):
        line.roles[stop - 1] = Role.ENDING
    elif line.has(stop - 1, t.GLUED) and not line.has(stop - 1, _ANY_TYPE) and (line.continental or stop - start == 1):
        line.roles[stop - 1] = Role.GLUED
    elif not line.continental or line.has(stop - 1, t.TYPE):
        start = _name_english_street(line, start, stop)
    for at in range(start + 1, stop):
        if line.roles[at] == Role.NAME and line.has(at, t.PARTICLE) and at + 1 < stop:
            line.roles[at] = Role.PARTICLE if line.roles[at + 1] != Role.TYPE else Role.NAME


def _name_english_street(line: Line, start: int, stop: int) -> int:
    """Gives where the name itself starts."""
    last = stop
    while stop - start > 2 and last - stop < 2 and line.has(stop - 1, t.DIRECTION):
        if last > stop and not (line.has(stop - 1, t.LETTER) and line.has(stop, t.LETTER)):
            break
        stop -= 1
    if stop - start == 2 and last == stop and line.has(stop - 1, t.DIRECTION) and not line.any(start, stop, t.TYPE):
        stop -= not line.has(start, t.DIRECTION)  # Broadway E
    line.give(stop, last, Role.DIRECTION)
    is_the_name = not line.has(stop - 1, t.TYPE) and line.has(stop - 2, t.PARTICLE | t.DIRECTION)  # The Glade
    if stop - start == 2 and line.has(start, t.ARTICLE) and line.has(stop - 1, t.TYPE):
        line.roles[stop - 1] = Role.ROUTE  # The Crescent is never cut short
    elif stop - start > 1 and line.has(stop - 1, _ANY_TYPE) and not is_the_name:
        stop -= 1
        line.roles[stop] = Role.TYPE
    if stop - start > 1 and line.has(start, t.DIRECTION):
        both_letters = all(line.has(at, t.LETTER) and line.has(at, t.DIRECTION) for at in (start, start + 1))
        width = 1 + (both_letters and stop - start > 2)
        line.give(start, start + width, Role.DIRECTION)
        start += width
    for at in range(start, stop - 1):
        if line.has(at, t.ROUTE | t.TYPE) and (line.is_id(at + 1) or line.has(at + 1, t.ROUTE)):
            line.roles[at] = Role.ROUTE
    return start
