"""Make small dirty tables of several kinds, with the truth about which rows are the same.

    make_sets.py FOLDER [--seed N]

Writes FOLDER/KIND/records.csv and truth.csv. Everything in them is invented. A `source` column means that each source
is free of duplicates.
"""

import argparse
import csv
import itertools
import random
import string
from collections.abc import Callable, Iterator
from pathlib import Path

Rows = Iterator[tuple[int, dict[str, object]]]
GERMAN_GIVEN = [
    "Michael",
    "Thomas",
    "Andreas",
    "Peter",
    "Wolfgang",
    "Klaus",
    "Stefan",
    "Uwe",
    "Frank",
    "Hans",
    "Martin",
    "Christian",
    "Werner",
    "Dieter",
    "Bernd",
    "Horst",
    "Gerhard",
    "Manfred",
    "Helmut",
    "Walter",
    "Karl",
    "Heinz",
    "Ursula",
    "Monika",
    "Petra",
    "Sabine",
    "Renate",
    "Helga",
    "Karin",
    "Brigitte",
    "Ingrid",
    "Erika",
    "Andrea",
    "Gisela",
    "Claudia",
    "Susanne",
    "Gabriele",
    "Christa",
    "Christine",
    "Anna",
    "Birgit",
    "Maria",
    "Marion",
    "Martina",
    "Angelika",
    "Heike",
    "Elke",
    "Julia",
    "Jan",
    "Jens",
    "Jürgen",
    "Jörg",
    "Günter",
    "Gertrud",
    "Gerda",
    "Hildegard",
    "Inge",
    "Ilse",
    "Irmgard",
    "Katrin",
    "Kerstin",
    "Lukas",
    "Markus",
    "Matthias",
    "Nicole",
]
GERMAN_FAMILY = [
    "Müller",
    "Schmidt",
    "Schneider",
    "Fischer",
    "Weber",
    "Meyer",
    "Wagner",
    "Becker",
    "Schulz",
    "Hoffmann",
    "Schäfer",
    "Koch",
    "Bauer",
    "Richter",
    "Klein",
    "Wolf",
    "Schröder",
    "Neumann",
    "Schwarz",
    "Zimmermann",
    "Braun",
    "Krüger",
    "Hofmann",
    "Hartmann",
    "Lange",
    "Schmitt",
    "Werner",
    "Schmitz",
    "Krause",
    "Meier",
    "Lehmann",
    "Schmid",
    "Schulze",
    "Maier",
    "Köhler",
    "Herrmann",
    "König",
    "Walter",
    "Mayer",
    "Huber",
    "Kaiser",
    "Fuchs",
    "Peters",
    "Lang",
    "Scholz",
    "Möller",
]


class Maker:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def word(self) -> str:
        starts, vowels = (
            ["b", "c", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "w", "br", "st", "tr", "ch"],
            ["a", "e", "i", "o", "u", "ar", "en", "il", "or", "ou"],
        )
        return "".join(self.rng.choice(starts) + self.rng.choice(vowels) for _ in range(self.rng.randint(2, 3))).title()

    def pool(self, words: int | list[str], skew: float = 1) -> Callable[[], str]:
        """Draws the first words far more often than the last."""
        words = [self.word() for _ in range(words)] if isinstance(words, int) else words
        running = list(itertools.accumulate((rank + 3) ** -skew for rank in range(len(words))))
        return lambda: self.rng.choices(words, cum_weights=running)[0]

    def phrase(self, draw: Callable[[], str], least: int, most: int) -> str:
        return " ".join(draw() for _ in range(self.rng.randint(least, most)))

    def typo(self, text: str, share: float) -> str:
        if len(text) < 3 or not self.chance(share):
            return text
        at, key = self.rng.randrange(len(text) - 1), self.rng.choice(string.ascii_lowercase)
        this, after = text[at], text[at + 1]
        return text[:at] + self.rng.choice([after, key + after, this + key + after, after + this]) + text[at + 2 :]

    def sometimes(self, value: object, share: float) -> object:
        return value if self.chance(share) else ""

    def german_people(self) -> Rows:
        """Nothing but common names and a birth date in parts."""
        rng, given, family = self.rng, self.pool(GERMAN_GIVEN, 0.6), self.pool(GERMAN_FAMILY, 0.7)
        for entity in range(6000):
            row = {"vorname": given(), "nachname": family(), "geburtsjahr": rng.randint(1930, 2005)}
            row |= {"geburtsmonat": rng.randint(1, 12), "geburtstag": rng.randint(1, 28)}
            yield entity, row
            if self.chance(0.12):
                column = rng.choice([*row, "vorname", "nachname"])
                value = row[column]
                slip = (
                    self.typo(value, 1) if isinstance(value, str) else max(1, value + rng.choice([-10, -3, -1, 1, 5]))
                )
                yield entity, row | {column: slip}

    def households(self) -> Rows:
        """Two counts of a few streets, with no birth dates."""
        rng, given, family = self.rng, self.pool(GERMAN_GIVEN + [self.word() for _ in range(200)]), self.pool(600, 0.6)
        streets, entities = self.pool(12), itertools.count()
        for _ in range(170):
            name, number, street = family(), rng.randint(1, 300), streets()
            for first in {given(): None for _ in range(rng.randint(1, 5))}:
                entity, middle = next(entities), rng.choice(string.ascii_uppercase)
                for source in "ab":
                    if self.chance(0.85):
                        row = {"last_name": self.typo(self.typo(name, 0.4), 0.15), "first_name": self.typo(first, 0.4)}
                        row |= {"middle_initial": self.sometimes(middle, 0.6), "house_number": number}
                        yield entity, row | {"street": self.typo(street, 0.1), "source": source}

    def sites(self) -> Rows:
        """Nurseries on several agencies' lists. Chains share a name and a switchboard."""
        rng, words, streets = self.rng, self.pool(3000, 0.5), self.pool(150, 0.6)
        kinds = ["Day Care", "Child Care Center", "Academy", "Head Start", "Learning Center", "Elementary School"]
        chains = [(self.word() + " Social Services", rng.randint(2_000_000, 9_999_999)) for _ in range(25)]
        for entity in range(900):
            own, kind, phone = self.phrase(words, 1, 2), rng.choice(kinds), rng.randint(2_000_000, 9_999_999)
            chain, switchboard = rng.choice(chains) if self.chance(0.3) else ("", phone)
            number, side, street = rng.randint(1, 9000), rng.choice(["North", "South", "East", "West"]), streets()
            area = 60601 + sum(street.encode()) % 40
            for listing in rng.sample(range(8), rng.choice([1, 1, 2, 2, 3, 4, 6])):
                name = rng.choice([f"{own} {kind}", f"{chain} {own}", f"{chain} - {own} {kind}", chain or own])
                line = (
                    f"{number} {rng.choice([side, side[0], side[0] + '.'])} {street} {rng.choice(['St', 'Street', ''])}"
                )
                row = {"list": f"list {listing}", "site name": self.typo(name.strip(" -"), 0.1), "address": line}
                row |= {
                    "zip": self.sometimes(area, 0.6),
                    "phone": self.sometimes(rng.choice([phone, switchboard]), 0.9),
                }
                row |= {"programme": f"type {listing // 2}", "hours": ["half day", "full day", ""][listing % 3]}
                yield entity, row | {"director": self.phrase(words, 2, 2) if listing == 1 else ""}

    def affiliations(self) -> Rows:
        """One column, as authors write where they work."""
        rng, countries = self.rng, self.pool(["USA", "Germany", "Canada", "China", "Italy", "France", "India"])
        forms = ["University of {}", "{} University", "{} Institute of Technology", "{} Research Center", "{} Labs"]
        units = ["Department of Computer Science", "Dept. of Computer Science", "School of Computing", "Database Group"]
        for entity in range(300):
            name, town, country = rng.choice(forms).format(self.phrase(self.word, 1, 2)), self.word(), countries()
            for _ in range(min(50, int(rng.paretovariate(1.2) * 2))):
                spelt = name.replace("University", "Univ.") if self.chance(0.15) else name
                parts = [self.sometimes(rng.choice(units), 0.35), self.typo(spelt, 0.08), self.sometimes(town, 0.6)]
                parts += [self.sometimes(rng.randint(10_000, 99_999), 0.05), self.sometimes(country, 0.5)]
                yield entity, {"affiliation": ", ".join(map(str, filter(None, parts)))}

    def products(self) -> Rows:
        """Two shops. Models of one line differ in little but their code."""
        rng, brands, words, entities = self.rng, self.pool(40), self.pool(1500), itertools.count()
        for _ in range(450):
            brand, line, series = brands(), self.phrase(words, 3, 5).split(), self.word()[:3].upper()
            blurb, price = self.phrase(words, 15, 30).split(), 10 ** rng.uniform(1, 3.3)
            for number in rng.sample(range(10, 999), rng.choice([1, 1, 2, 3, 5])):
                entity, colour = next(entities), rng.choice(["Black", "White", "Silver"])
                cost = price * rng.uniform(0.7, 1.4)
                for source in "ab":
                    code = rng.choice([f"{series}{number}", f"{series}-{number}"]) if self.chance(0.88) else ""
                    said = [word if self.chance(0.7) else words() for word in line if self.chance(0.8)]
                    name = [brand, *said, self.sometimes(colour, 0.6)]
                    name.insert(len(name) if source == "a" else 1, code)
                    about = " ".join(blurb if source == "a" else rng.sample(blurb, 4))
                    row = {"name": " ".join(filter(None, name)), "description": self.sometimes(about, 0.75)}
                    row |= {"price": self.sometimes(f"${cost * rng.uniform(0.8, 1.1):.2f}", 0.5), "source": source}
                    if self.chance(0.85):
                        yield entity, row

    def songs(self) -> Rows:
        """Five catalogues, each with its own habit of packing the artist or album into the title."""
        rng, words, entities = self.rng, self.pool(6000), itertools.count()
        artists = self.pool([self.phrase(self.word, 1, 2) for _ in range(900)], 0.5)
        for _ in range(1200):
            artist, album, year = artists(), self.phrase(words, 1, 4), rng.randint(1965, 2012)
            for track in rng.sample(range(1, 16), rng.choice([1, 1, 2, 3, 6])):
                entity, seconds = next(entities), rng.randint(90, 420)
                title = "Intro" if self.chance(0.01) else self.phrase(words, 1, 5)
                for habit in rng.sample(range(5), rng.choice([1, 1, 1, 2, 2, 3, 4, 5])):
                    packed = [f"{title} ({album})", f"{artist} - {title}", f"{title} - {album}", f"{track:03}-{title}"]
                    length = [f"{seconds // 60}:{seconds % 60:02}", seconds, f"{seconds / 60:.3f}", seconds * 1000]
                    row = {"number": track, "title": self.typo([*packed, title][habit], 0.25)}
                    row |= {"length": self.sometimes(length[habit % 4], 0.9)}
                    row |= {"artist": self.sometimes(self.typo(artist, 0.15), 0 if habit == 1 else 0.95)}
                    row |= {"album": self.sometimes(self.typo(album, 0.15), 0 if habit == 2 else 0.95)}
                    row |= {"year": self.sometimes(f"'{year % 100:02}" if habit == 2 else year, 0.8)}
                    yield entity, row | {"language": rng.choice(["English", "Eng.", "EN", ""])}

    def catalogue(self) -> Rows:
        """One shop's own list, in which a few products were entered twice."""
        rng, brands, words, entities = self.rng, self.pool(30), self.pool(800), itertools.count()
        for _ in range(500):
            brand, line, group, price = brands(), self.phrase(words, 2, 3), rng.randrange(9), 10 ** rng.uniform(0, 2)
            for size in rng.sample([100, 200, 250, 500, 750], rng.choice([1, 1, 2, 3])):
                entity = next(entities)
                for _ in range(rng.choice([1, 1, 1, 1, 2, 3])):
                    name = f"{brand} {self.typo(line, 0.4)} {size}{rng.choice(['g', ' g', ' gr'])}"
                    cost = round(price * size / 100 * rng.choice([1, 1, 1.05]), 2)
                    yield entity, {"product": name, "brand": brand, "group": f"aisle {group}", "price": cost}


KINDS = ("german_people", "households", "sites", "affiliations", "products", "songs", "catalogue")


def make(kind: str, folder: Path, seed: int = 1) -> None:
    maker = Maker(seed)
    rows = list(getattr(maker, kind)())
    maker.rng.shuffle(rows)
    folder.mkdir(parents=True, exist_ok=True)
    records = [["record_id", *rows[0][1]], *([f"r{at}", *row.values()] for at, (_, row) in enumerate(rows))]
    truth = [["record_id", "entity"], *([f"r{at}", entity] for at, (entity, _) in enumerate(rows))]
    for name, lines in (("records.csv", records), ("truth.csv", truth)):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for kind in KINDS:
        make(kind, args.folder / kind, args.seed)
