"""An address, from one line or from a column for each part."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from qkb.addresses.column import STREET_FIRST
from qkb.base import KnowledgeBase
from qkb.cleansing.fields import Cleansed, Source, cleanse_value, kept, unread
from qkb.content import Content
from qkb.definition import Hints, by_country, per_distinct
from qkb.definitions.address import Address
from qkb.text import either, first_of, joined, patch, squeeze, tidy

_UNIT_FIRST = ("GB", "IE", "GG", "IM", "JE", "AU", "NZ")
_STREET_FIRST_WORDS = r"(?i)(?:stra(?:ss|ß)e|str\.?|straat|weg|platz|gasse|laan|plein|gracht)$|^(?:via|calle|rua) "
_LOCALITY = {"CITY": "city", "REGION": "state", "POSTCODE": "postcode", "COUNTRY": "country"}


def cleanse_place(
    typed: Mapping[Content, pl.Series], knowledge: KnowledgeBase, hints: Mapping[Content, Hints], home: str | None
) -> Cleansed:
    """`home` is the country that the user gave for rows which show none."""
    address = Address.shared(knowledge.words)
    nothing = (some := next(iter(typed.values()))).clear(len(some))
    country = cleanse_value("COUNTRY", knowledge["country"], typed.get("country", nothing), Hints())
    named = either(country.sources["COUNTRY"].problem.is_null(), country.standard["COUNTRY"])
    region, postcode = typed.get("region", nothing), typed.get("postcode", nothing)
    countries = first_of(named, address.reader.implied_country(region, postcode, hints.get("region", Hints(home))))

    line = _line(typed, nothing, countries.fill_null(home) if home else countries)
    read = by_country(line, countries, hints.get("address", Hints(home)), partial(_fields, address))
    countries = first_of(countries, read["MATCH_COUNTRY"], pl.repeat(home, len(line), dtype=pl.String, eager=True))

    standard = {part.upper(): read[part] for part in ("number", "street", "unit", "po_box")}
    matching = {name.removeprefix("MATCH_"): read[name] for name in read.columns if name.startswith("MATCH_")}
    sources = {"ADDRESS": Source(line, read["problem"])}
    own_columns = {"COUNTRY": country}
    for part in ("city", "region", "postcode"):
        if part in typed:
            name = part.upper()
            own_columns[name] = cleanse_value(name, knowledge[part], typed[part], hints[part], countries)
    extra = []
    for name, part in _LOCALITY.items():
        standard[name] = read[part]
        if own := own_columns.get(name):
            # What the line holds beyond the row's own town, such as a district, stays in the line.
            extra.append(either(squeeze(read[part]) != squeeze(own.standard[name]), read[part]))
            standard[name] = first_of(own.standard[name], read[part])
            matching[name] = first_of(own.matching[name], matching[name])
            sources |= own.sources if name.lower() in typed else {}
    for fields in (standard, matching):
        fields["COUNTRY"] = first_of(fields["COUNTRY"], countries)
    delivery = first_of(read["whole"], joined(_delivery(read, countries), *extra, separator=", "))
    lined = not typed.keys().isdisjoint(("address", "po_box", "house_number", "unit"))
    if not lined:
        shown = [name for name in _LOCALITY if name.lower() in typed or name == "COUNTRY"]
        del sources["ADDRESS"]
        return Cleansed({name: standard[name] for name in shown}, {name: matching[name] for name in shown}, sources)
    return Cleansed({"ADDRESS": delivery, **standard}, matching, sources)


def _line(typed: Mapping[Content, pl.Series], nothing: pl.Series, countries: pl.Series) -> pl.Series:
    """The parts as one line, in the order in which the country writes them."""
    street = typed.get("address", nothing)
    number, unit, box = (per_distinct(typed.get(part, nothing), tidy) for part in ("house_number", "unit", "po_box"))
    if number.count():
        first, later = street.str.splitn("\n", 2).struct.unnest()
        has_it = _holds(" " + first.str.replace_all(",", " ") + " ", " " + number + " ")
        number = either(has_it, None, number)
        first = either(_street_first(first, countries), joined(first, number), joined(number, first))
        street = joined(first, later, separator="\n")
    unit = patch(unit, unit.str.contains(r"^(?:\pL?-?\d[^ ]*|\pL)$"), lambda bare: "#" + bare)
    box = patch(box, box.str.contains(r"^\d"), lambda bare: "PO Box " + bare)
    return joined(street, unit, box, separator="\n").str.replace_all("\n", ", ", literal=True)


def _holds(texts: pl.Series, pieces: pl.Series) -> pl.Series:
    return pl.select(pl.lit(texts).str.contains(pl.lit(pieces), literal=True)).to_series()


def _street_first(street: pl.Series, countries: pl.Series) -> pl.Series:
    return countries.is_in(STREET_FIRST).fill_null(street.str.contains(_STREET_FIRST_WORDS))


def _delivery(read: pl.DataFrame, countries: pl.Series) -> pl.Series:
    number, street, unit = read["number", "street", "unit"]
    street_first = _street_first(street, countries) | (countries.is_null() & read["street_first"])
    house = either(street_first, joined(street, number), joined(number, street))
    after = either(street_first, joined(house, unit, separator=", "), joined(house, unit))
    housed = either(countries.is_in(_UNIT_FIRST), joined(unit, house, separator=", "), after)
    return joined(read["recipient"], read["building"], housed, read["po_box"], separator=", ")


def _fields(address: Address, lines: pl.Series, hints: Hints) -> pl.DataFrame:
    """`whole` is a line that is not to be put together from its parts: it has none, or is in another script."""
    addresses = address.read(lines, hints)
    standard, parts = addresses.standard(), addresses.standard_parts()
    problem = unread(address, lines, standard, hints)
    in_parts = pl.lit(standard.is_not_null() & ~addresses.tokens.foreign)
    return parts.select(
        pl.when(in_parts).then(pl.all()).name.keep(),
        whole=first_of(either(addresses.tokens.foreign, standard), kept(lines, problem)),
        street_first=_holds(standard, parts["street"] + " " + parts["number"]),
        problem=problem,
    ).hstack(addresses.match_fields().select(pl.all().name.prefix("MATCH_")))
