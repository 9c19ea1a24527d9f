"""What a word could be in an address. A word has many traits: CT is a street type and a state.

They are plain integers, since an enum's flags are many times slower.
"""

from itertools import count

_bits = (1 << bit for bit in count())

BREAK = next(_bits)  # a comma or a new line follows
FOREIGN = next(_bits)  # in a script that these rules do not cover
LETTER = next(_bits)
PAIR = next(_bits)  # two letters
HAS_DIGIT = next(_bits)
HOUSE = next(_bits)  # 12, 12a, 12-14, 2/18
LETTERED_HOUSE = next(_bits)  # N165, as rural grids number houses
FRACTION = next(_bits)
ORDINAL = next(_bits)
FOREIGN_ORDINAL = next(_bits)  # 2e: second in French and Dutch, or a house
NUMBER_WORD = next(_bits)
HASH = next(_bits)  # #12
FOUR_DIGITS = next(_bits)
FIVE_DIGITS = next(_bits)  # or six
POSTCODE = next(_bits)  # a shape that is little else
POSTCODE_END = next(_bits)  # the second word of one
POSTCODE_LEADS = next(_bits)  # a shape from a country that puts it before the town

TYPE = next(_bits)
FEATURE = next(_bits)  # a type that is also common inside names: Park, Hill
LEADING_TYPE = next(_bits)  # Rue, Via
ENDING = next(_bits)  # Straße or Weg, alone
GLUED = next(_bits)  # Lindenstraße
DIRECTION = next(_bits)
SPELLED_POINT = next(_bits)  # North, South, East, West: they often open a town's name
ROUTE = next(_bits)
ROUTE_OWNER = next(_bits)
ROAD = next(_bits)  # a type that an owner makes a route of: County Road 5
UNIT = next(_bits)
FLOOR = next(_bits)
LONE_UNIT = next(_bits)
NUMBER_SIGN = next(_bits)
NUMBER_SUFFIX = next(_bits)
BOX = next(_bits)
BOX_PREFIX = next(_bits)
RURAL_ROUTE = next(_bits)
BUILDING = next(_bits)
RECIPIENT = next(_bits)
SAINT = next(_bits)
PARTICLE = next(_bits)
ARTICLE = next(_bits)
TOWN_OPENER = next(_bits)
TOWN_CLOSER = next(_bits)
TOWN = next(_bits)  # a listed town of one word, where a town may stand
ALSO_A_TOWN = next(_bits)  # ends a region's name that is a town's too
QUARTER = next(_bits)  # arrondissement
CEDEX = next(_bits)
REGION_CODE = next(_bits)
AMERICAN = next(_bits)  # ends the name or code of a US state
HOME = next(_bits)  # the code of the column's own country

# The last word of a listed name tells how many words the name has, in three bits.
LONGEST_NAME = 7
REGION_WORDS = next(_bits)
COUNTRY_WORDS = REGION_WORDS << 3
CITY_WORDS = COUNTRY_WORDS << 3
REGION, COUNTRY, CITY = (words * LONGEST_NAME for words in (REGION_WORDS, COUNTRY_WORDS, CITY_WORDS))


def words_in(traits: int, kind: int) -> int:
    return traits // kind & LONGEST_NAME
