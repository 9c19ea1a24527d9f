"""The word lists that a project can extend, and what a line of each looks like."""

from typing import Literal, NamedTuple

# pairs: `leading = variant, variant`. words: any number to a line, between commas. values: one to a line.
Layout = Literal["pairs", "words", "values"]


class WordList(NamedTuple):
    group: str
    title: str
    layout: Layout
    example: str


_GROUPS: dict[str, dict[str, tuple[str, Layout, str]]] = {
    "General": {
        "abbreviations": ("Abbreviations", "pairs", "Stainless Steel = SS, Inox"),
        "noise": ("Noise words", "words", "obsolete"),
        "placeholders": ("Placeholders", "values", "ask sales"),
        "casing": ("Capitals", "words", "iPhone"),
        "headings": ("Column headings", "pairs", "phone = direct line"),
        "everyday": ("Everyday words", "words", "escalated"),
        "look_alikes": ("Look-alikes", "pairs", "gross = grass"),
    },
    "People": {
        "nicknames": ("Nicknames", "pairs", "Giuseppe = Beppe, Pino"),
        "nicknames_unrelated": ("Not nicknames", "pairs", "Edward = Ted"),
        "given_names": ("Given names", "pairs", "female = Tovah, Orlaith"),
        "family_names": ("Family names", "words", "Ostrel"),
        "family_names_first": ("Family names written first", "words", "Kovács"),
        "name_titles": ("Titles", "pairs", "Cllr = Councillor"),
        "name_credentials": ("Degrees and honours", "pairs", "CEng = C Eng"),
        "name_particles": ("Particles", "words", "ap"),
        "name_casing": ("Capitals in names", "words", "MacAulay"),
        "placeholders_name": ("Placeholder names", "values", "Cash Customer"),
        "job_words": ("Job abbreviations", "pairs", "Quantity Surveyor = QS"),
        "job_roles": ("Job roles", "words", "Sommelier"),
    },
    "Organizations": {
        "legal_forms": ("Legal forms", "pairs", "CIC = Community Interest Company"),
        "organization_abbreviations": ("Abbreviations in firms", "pairs", "Joinery = Jnry"),
        "organization_noise": ("Noise words in firms", "words", "branch"),
        "organization_endings": ("Endings of firms", "words", "Europe"),
        "organization_words": ("Words that mark a firm", "words", "Joinery"),
        "placeholders_organization": ("Placeholder firms", "values", "House Account"),
    },
    "Places": {
        "street_types": ("Street types", "pairs", "Gdwy = Guideway"),
        "units": ("Flats and suites", "pairs", "Berth = Bth"),
        "place_words": ("Abbreviations in places", "pairs", "Market = Mkt"),
        "cities": ("Towns", "words", "Much Wenlock"),
        "city_names": ("Other names of towns", "pairs", "Philadelphia = Philly"),
        "region_names": ("Other names of regions", "pairs", "US-CA = Cali"),
        "country_names": ("Other names of countries", "pairs", "GB = Blighty"),
        "placeholders_place": ("Placeholder addresses", "values", "collects in person"),
    },
    "Contact details and dates": {
        "email_domains": ("Misspelt mail domains", "pairs", "example.org = exmaple.org"),
        "placeholders_email": ("Placeholder e-mail addresses", "values", "frontdesk@"),
        "placeholders_phone": ("Placeholder phone numbers", "values", "415-555-0100"),
        "placeholders_url": ("Placeholder web addresses", "values", "coming soon"),
        "placeholders_date": ("Placeholder dates", "values", "1970-01-01"),
        "placeholders_identifier": ("Placeholder identifiers", "values", "TEMP"),
    },
}
LISTS = {name: WordList(group, *about) for group, lists in _GROUPS.items() for name, about in lists.items()}
