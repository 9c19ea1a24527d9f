"""The word lists that a project can extend, and what a line of each looks like."""

from typing import Literal, NamedTuple

# pairs: `leading = variant, variant`. words: any number to a line, between commas. values: one to a line.
Layout = Literal["pairs", "words", "values"]


class WordList(NamedTuple):
    group: str
    title: str
    layout: Layout
    example: str
    purpose: str


_GROUPS: dict[str, dict[str, tuple[str, Layout, str, str]]] = {
    "General": {
        "abbreviations": (
            "Abbreviations", "pairs", "Stainless Steel = SS, Inox",
            "Short forms in text, job titles and firms' names. Match codes take them as the full word.",
        ),
        "noise": (
            "Noise words", "words", "obsolete",
            "Words that say little. Match codes of text, job titles and firms leave them out.",
        ),
        "placeholders": (
            "Placeholders", "values", "ask sales",
            "What people type when they have no value. It gets no match code, so it never matches.",
        ),
        "casing": (
            "Capitals", "words", "iPhone",
            "Words of firms and text that do not simply start with a capital, as they should be written.",
        ),
        "headings": (
            "Column headings", "pairs", "phone = direct line",
            "What a heading says that its column holds: phone, email, given_name, family_name...",
        ),
        "everyday": (
            "Everyday words", "words", "escalated",
            "Words that Extract never takes for part of a name.",
        ),
        "look_alikes": (
            "Look-alikes", "pairs", "gross = grass",
            "Real words that are one slip apart. Correct only suggests such a change.",
        ),
    },
    "People": {
        "nicknames": (
            "Nicknames", "pairs", "Temitope = Tope, Temi",
            "Matching takes a nickname for its formal name. Of several, a match code takes the last.",
        ),
        "nicknames_unrelated": (
            "Not nicknames", "pairs", "Edward = Ted",
            "Names that matching must not take for the formal name beside them.",
        ),
        "given_names": (
            "Given names", "pairs", "female = Tovah, Orlaith",
            "They tell a name's order and its gender: female, male or either.",
        ),
        "family_names": (
            "Family names", "words", "Ostrel",
            "They help to tell the order of a full name.",
        ),
        "family_names_first": (
            "Family names written first", "words", "Kovács",
            "Family names that often stand before the given name, with no comma.",
        ),
        "name_titles": (
            "Titles", "pairs", "Otunba = Otb",
            "Titles before a name, and their standard form.",
        ),
        "name_credentials": (
            "Degrees and honours", "pairs", "CEng = C Eng",
            "Letters after a name, and their standard form.",
        ),
        "name_particles": (
            "Particles", "words", "ap",
            "Small words that belong to the family name after them, such as van.",
        ),
        "name_casing": (
            "Capitals in names", "words", "MacAulay",
            "Names with a capital inside, for when they were typed in one case.",
        ),
        "placeholders_name": (
            "Placeholder names", "values", "Cash Customer",
            "What stands in for a person's name, and gets no match code.",
        ),
        "job_words": (
            "Job abbreviations", "pairs", "Quantity Surveyor = QS",
            "Short forms in job titles. Standardize writes them in full.",
        ),
        "job_roles": (
            "Job roles", "words", "Sommelier",
            "Words that mark a value as a job title.",
        ),
    },
    "Organizations": {
        "legal_forms": (
            "Legal forms", "pairs", "CIC = Community Interest Company",
            "Legal forms and their standard spelling. Matching leaves them out.",
        ),
        "organization_abbreviations": (
            "Abbreviations in firms", "pairs", "Joinery = Jnry",
            "Short forms in firms' names. Match codes take them as the full word.",
        ),
        "organization_noise": (
            "Noise words in firms", "words", "branch",
            "Words that do not tell one firm from another.",
        ),
        "organization_endings": (
            "Endings of firms", "words", "Europe",
            "Last words that match codes leave out from sensitivity 80 down.",
        ),
        "organization_words": (
            "Words that mark a firm", "words", "Joinery",
            "Words that mark a value as an organization rather than a person.",
        ),
        "placeholders_organization": (
            "Placeholder firms", "values", "House Account",
            "What stands in for a firm's name, and gets no match code.",
        ),
    },
    "Places": {
        "street_types": (
            "Street types", "pairs", "Gdwy = Guideway",
            "Words that end a street's name, and their standard short form.",
        ),
        "units": (
            "Flats and suites", "pairs", "Berth = Bth",
            "Words before the number of a flat or a room, and their standard form.",
        ),
        "place_words": (
            "Abbreviations in places", "pairs", "Market = Mkt",
            "Short forms in the names of towns and streets.",
        ),
        "cities": (
            "Towns", "words", "Much Wenlock",
            "They show where a street ends and its town begins, in an address without commas.",
        ),
        "city_names": (
            "Other names of towns", "pairs", "Philadelphia = Philly",
            "Names that count as another town in matching.",
        ),
        "region_names": (
            "Other names of regions", "pairs", "US-CA = Cali",
            "Spellings of a state or region, by its country's code and its own.",
        ),
        "country_names": (
            "Other names of countries", "pairs", "GB = Blighty",
            "Spellings of a country, by its two-letter code.",
        ),
        "placeholders_place": (
            "Placeholder addresses", "values", "collects in person",
            "What stands in for an address, a town or a postcode.",
        ),
    },
    "Contact details and dates": {
        "email_domains": (
            "Misspelt mail domains", "pairs", "example.org = exmaple.org",
            "Misspellings that match codes take for the real domain from sensitivity 80 down.",
        ),
        "placeholders_email": (
            "Placeholder e-mail addresses", "values", "frontdesk@",
            "What stands in for an address. An entry that ends in @ counts at any domain.",
        ),
        "placeholders_phone": (
            "Placeholder phone numbers", "values", "415-555-0100",
            "Numbers that are nobody's own, such as a switchboard's, in any layout.",
        ),
        "placeholders_url": (
            "Placeholder web addresses", "values", "coming soon",
            "What stands in for a web address.",
        ),
        "placeholders_date": (
            "Placeholder dates", "values", "1970-01-01",
            "Dates that mean no date, written year first.",
        ),
        "placeholders_identifier": (
            "Placeholder identifiers", "values", "TEMP",
            "What stands in for an id.",
        ),
    },
}  # fmt: skip
LISTS = {name: WordList(group, *about) for group, lists in _GROUPS.items() for name, about in lists.items()}
