"""Which part each word of a name plays, decided from what kind of word it is.

A million names have only a few thousand shapes, so this runs once per shape and never per name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag, auto
from functools import lru_cache
from itertools import groupby


class Is(IntFlag):
    """What a word may be. Bishop is both a title and a family name."""

    COMMA = auto()
    AND = auto()
    OPENS = auto()  # a bracket or a quotation
    CLOSES = auto()
    BORN = auto()  # née, or c/o: what follows is no part of the name
    TITLE = auto()
    GENERATION = auto()
    CREDENTIAL = auto()
    PARTICLE = auto()
    INITIAL = auto()
    GIVEN = auto()
    MOSTLY_GIVEN = auto()
    FEMALE = auto()
    FAMILY = auto()
    PAIRED_FAMILY = auto()
    LEADING_FAMILY = auto()
    PATRONYMIC = auto()
    EAST_ASIAN = auto()
    UPPER = auto()
    LOWER = auto()


class Role(IntEnum):
    """In the order in which a standard name has them."""

    TITLE = auto()
    GIVEN = auto()
    MIDDLE = auto()
    NICKNAME = auto()
    LATE_PARTICLE = auto()  # typed after the given name: Berg, Jan van der
    PARTICLE = auto()
    FAMILY = auto()
    GENERATION = auto()
    CREDENTIAL = auto()
    REMARK = auto()  # née Brill
    ASIDE = auto()  # in brackets, at the end
    PUNCTUATION = auto()


@dataclass(eq=False)
class Word:
    kind: int
    role: Role = Role.PUNCTUATION

    def may_be(self, kinds: Is) -> bool:
        return bool(self.kind & kinds._value_)


Grammar = Callable[[list[Word]], None]
_SUFFIX = Is.GENERATION | Is.CREDENTIAL
_NAME = Is.GIVEN | Is.FAMILY


@lru_cache(maxsize=50_000)
def roles_of(shape: tuple[int, ...], grammar: Grammar) -> list[int]:
    words = [Word(kind) for kind in shape]
    grammar(words)
    return [word.role.value for word in words]


def full_name(words: list[Word], *, guess_order: bool = True) -> None:
    """With `guess_order`, a family name is also found in front when neither a comma nor capitals say so."""
    first, *others = _phrases(words) or [[]]
    others = [phrase for place, phrase in enumerate(others) if not _is_affix(phrase, first, len(others) - place > 1)]
    rest = [word for phrase in others for word in phrase]
    titled = _take_titles(first, keep=1)
    if rest and len(first) > 1 and first[0].may_be(Is.MOSTLY_GIVEN) and not first[0].may_be(Is.PARTICLE):
        if first[-1].may_be(Is.INITIAL) and not first[-1].may_be(Is.GENERATION):  # John R, Brill: meant as a full stop
            first, rest = first + rest, []
        elif not all(word.may_be(Is.GIVEN | Is.INITIAL) for word in rest):  # John Brill, Director
            _cast(words[words.index(rest[0]) - 1 :], Role.REMARK)
            rest = []
    if rest:
        _take_suffixes(first, keep=1)
        _take_titles(rest, keep=0)
        _family_first(first, rest)
    elif first:
        _take_suffixes(first, keep=2)
        _without_comma(first, titled, guess_order)


def full_name_as_typed(words: list[Word]) -> None:
    full_name(words, guess_order=False)


def full_name_in_parts(words: list[Word]) -> None:
    """A woman's birth name before her married name is a second family name, as in Orla Brill Varnum."""
    full_name(words)
    names = [word for word in words if word.role in (Role.GIVEN, Role.MIDDLE, Role.PARTICLE, Role.FAMILY)]
    if [word.role for word in names[-2:]] == [Role.MIDDLE, Role.FAMILY] and names[0].may_be(Is.FEMALE):
        before = names[-2]
        if before.may_be(Is.FAMILY) and not before.may_be(Is.GIVEN | Is.INITIAL):
            before.role = Role.FAMILY


def given_names(words: list[Word]) -> None:
    names = [word for phrase in _phrases(words) for word in phrase]
    _take_titles(names, keep=1)
    while len(names) > 1 and names[-1].may_be(Is.GENERATION) and not names[-1].may_be(Is.INITIAL):
        names.pop().role = Role.GENERATION
    _given_and_middle(names)


def family_names(words: list[Word]) -> None:
    first, *others = _phrases(words) or [[]]
    for phrase in others:
        if all(word.may_be(Is.PARTICLE) for word in phrase):
            _cast(phrase, Role.LATE_PARTICLE)
        elif all(word.may_be(_SUFFIX) for word in phrase):
            _cast_suffixes(phrase)
        else:
            first += phrase
    _take_suffixes(first, keep=1)
    _family(first)


def _phrases(words: list[Word]) -> list[list[Word]]:
    """The runs of words between commas, once asides and a maiden name are set apart."""
    live: list[Word] = []
    closers = [place for place, word in enumerate(words) if word.may_be(Is.CLOSES)]
    place = 0
    while place < len(words):
        word, end = words[place], place + 1
        if word.may_be(Is.OPENS) and closers and closers[-1] >= place:
            end = next(at for at in range(place, len(words)) if words[at].may_be(Is.CLOSES)) + 1
            if end - place == len(words):
                live += words
            else:
                _cast(words[place:end], Role.NICKNAME if end < len(words) else Role.ASIDE)
        elif word.may_be(Is.BORN) and len(live) > 1 and end < len(words):
            _cast(words[place:], Role.REMARK)
            break
        else:
            live.append(word)
        place = end
    return [list(run) for is_comma, run in groupby(live, lambda word: word.may_be(Is.COMMA)) if not is_comma]


def _is_affix(phrase: list[Word], first: list[Word], more_follow: bool) -> bool:
    """Casts a phrase after a comma if it holds only suffixes or titles. In "Brill, JD" those are initials."""
    names = [word for word in first if not word.may_be(Is.PARTICLE | Is.GENERATION)]
    certain = any(word.may_be(Is.GENERATION) and not word.may_be(Is.INITIAL | _NAME) for word in phrase)
    if all(word.may_be(_SUFFIX) for word in phrase) and (len(names) > 1 or more_follow or certain):
        _cast_suffixes(phrase)
    elif all(word.may_be(Is.TITLE) and not word.may_be(Is.GIVEN) for word in phrase):
        _cast(phrase, Role.TITLE)
    elif len(names) > 1 and names[0].may_be(Is.GIVEN) and _stands_out(phrase, names) and not phrase[0].may_be(Is.GIVEN):
        _cast(phrase, Role.CREDENTIAL)
    else:
        return False
    return True


def _take_titles(names: list[Word], keep: int) -> bool:
    taken = 0
    for place, word in enumerate(names):
        left = len(names) - place - 1
        joins_titles = place > 0 and left > 0 and word.may_be(Is.AND) and names[place + 1].may_be(Is.TITLE)
        needs = keep + 1 if word.may_be(Is.GIVEN) else keep if word.may_be(Is.FAMILY) else 0
        if not joins_titles and not (word.may_be(Is.TITLE) and left >= needs):
            break
        taken += 1
    _cast(names[:taken], Role.TITLE)
    del names[:taken]
    return taken > 0


def _take_suffixes(names: list[Word], keep: int) -> None:
    """Leaves `keep` words, or one before a plain Jr. Do and Ma are degrees only in capitals, after a family name."""
    while len(names) > 1:
        last, before, enough = names[-1], names[-2], len(names) > keep
        if last.may_be(Is.GENERATION):
            is_suffix = enough or not last.may_be(Is.INITIAL | _NAME)
        elif last.may_be(_NAME):
            is_suffix = enough and last.may_be(Is.UPPER) and before.may_be(Is.FAMILY) and not before.may_be(Is.GIVEN)
        else:
            is_suffix = enough
        if not (is_suffix and last.may_be(_SUFFIX)) or (before.may_be(Is.PARTICLE) and last.may_be(_NAME)):
            return
        _cast_suffixes([names.pop()])


def _family_first(family: list[Word], rest: list[Word]) -> None:
    while len(rest) > 1 and not rest[-1].may_be(Is.INITIAL | _NAME) and rest[-1].may_be(_SUFFIX | Is.TITLE):
        last = rest.pop()
        _cast_suffixes([last]) if last.may_be(_SUFFIX) else _cast([last], Role.TITLE)
    start = len(rest)
    while start > 1 and rest[start - 1].may_be(Is.PARTICLE) and not rest[start - 1].may_be(Is.INITIAL):
        start -= 1
    late = rest[start:]
    if len(late) == 1 and late[0].may_be(_NAME) and not late[0].may_be(Is.LOWER):  # Nguyen, Thi Van
        start = len(rest)
    _cast(rest[start:], Role.LATE_PARTICLE)
    _given_and_middle(rest[:start])
    _family(family)


def _without_comma(names: list[Word], titled: bool, guess_order: bool) -> None:
    if len(names) == 1:
        [word] = names
        is_given = word.may_be(Is.MOSTLY_GIVEN) or (not titled and word.may_be(Is.GIVEN) and not word.may_be(Is.FAMILY))
        word.role = Role.GIVEN if is_given else Role.FAMILY
    elif leading := _capitals_in_front(names) or (guess_order and _family_in_front(names)):
        _family(names[:leading])
        _given_and_middle(names[leading:])
    else:
        start = _family_start(names, titled)
        _given_and_middle(names[:start])
        _family(names[start:])


def _capitals_in_front(names: list[Word]) -> int:
    """How many words DUPONT Jean has in capitals."""
    count = next((place for place, word in enumerate(names) if not word.may_be(Is.UPPER)), 0)
    marked = count and not any(word.may_be(Is.INITIAL | Is.MOSTLY_GIVEN) for word in names[:count])
    return count if marked and names[count].may_be(Is.GIVEN) and _stands_out(names[:count], names[count:]) else 0


def _family_in_front(names: list[Word]) -> bool:
    first, second, last = names[0], names[1], names[-1]
    if first.may_be(Is.EAST_ASIAN) or (len(names) == 3 and last.may_be(Is.PATRONYMIC)):
        return True
    if first.may_be(Is.LEADING_FAMILY) and not last.may_be(Is.LEADING_FAMILY | Is.INITIAL):
        return True
    if first.may_be(Is.GIVEN | Is.INITIAL | Is.PARTICLE) or any(word.may_be(Is.AND) for word in names):
        return False
    if last.may_be(Is.INITIAL):  # Brill J, Brill John R
        return first.may_be(Is.FAMILY) or len(names) > 2
    return first.may_be(Is.FAMILY) and second.may_be(Is.MOSTLY_GIVEN) and last.may_be(Is.GIVEN)


def _family_start(names: list[Word], titled: bool) -> int:
    first, last = names[0], len(names) - 1
    if first.may_be(Is.PARTICLE) and not first.may_be(Is.INITIAL):
        sure = first.may_be(Is.LOWER) and not names[-1].may_be(Is.LOWER)
        if all(word.may_be(Is.PARTICLE) for word in names[:-1]) and (
            titled
            or sure
            or (last > 1 and not first.may_be(Is.MOSTLY_GIVEN) and not names[1].may_be(_NAME))
            or not first.may_be(_NAME)
        ):
            return 0
    after_couple = max((place + 2 for place, word in enumerate(names) if word.may_be(Is.AND)), default=1)
    # In Nguyen Van An, Van is a middle name.
    eastern = first.may_be(Is.LEADING_FAMILY)
    particles = (place for place in range(after_couple, last) if names[place].may_be(Is.PARTICLE) and not eastern)
    start = next(particles, last)
    own = next((place for place in range(start, last) if not names[place].may_be(Is.PARTICLE)), last)
    if own <= last - 2 and names[own].may_be(Is.GIVEN) and names[own + 1].may_be(Is.PAIRED_FAMILY):
        second = names[own + 2]
        if second.may_be(Is.PAIRED_FAMILY if second is names[-1] else Is.PARTICLE):
            return own + 1  # María del Carmen Ruiz Gómez
    before = names[start - 1]
    if start > after_couple and before.may_be(Is.PAIRED_FAMILY) and not before.may_be(Is.GIVEN):
        return start - 1 if names[-1].may_be(Is.PAIRED_FAMILY) or names[start].may_be(Is.INITIAL) else start
    return start


def _given_and_middle(names: list[Word]) -> None:
    """A couple's names are all given names, so that John and Mary are not taken for John."""
    given = len(names) if any(word.may_be(Is.AND) for word in names) else 1
    _cast(names[:given], Role.GIVEN)
    _cast(names[given:], Role.MIDDLE)


def _family(names: list[Word]) -> None:
    for word in names:
        word.role = Role.PARTICLE if word.may_be(Is.PARTICLE) and word is not names[-1] else Role.FAMILY


def _stands_out(capitals: list[Word], others: list[Word]) -> bool:
    in_capitals = all(word.may_be(Is.UPPER) for word in capitals)
    return in_capitals and any(not word.may_be(Is.UPPER | Is.INITIAL) for word in others)


def _cast(words: Sequence[Word], role: Role) -> None:
    for word in words:
        word.role = role


def _cast_suffixes(words: Sequence[Word]) -> None:
    for word in words:
        word.role = Role.GENERATION if word.may_be(Is.GENERATION) else Role.CREDENTIAL
