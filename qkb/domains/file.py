"""Opens and saves domains, with all that they extend."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from qkb import stored
from qkb.domains.built_in import BUILT_IN, built_in
from qkb.domains.model import Domain
from qkb.errors import OnefoldError, did_you_mean
from qkb.words import Words

_DEEPEST = 20


@dataclass(frozen=True)
class DomainFile:
    path: Path | None  # None for a built-in domain
    own: Domain  # what the file itself says, which is what edits change
    bases: tuple["DomainFile", ...] = ()

    @classmethod
    def open(cls, name: str, folder: Path, words: Words, through: tuple[Path, ...] = ()) -> Self:
        """`name` is that of a built-in domain, or a path from `folder`."""
        if name in BUILT_IN:
            return cls(None, built_in(name, words))
        if "\0" in name:
            raise OnefoldError(f"{name!r} cannot be the name of a file.")
        path = (folder / Path(name).expanduser()).resolve()
        if path in through or len(through) > _DEEPEST:
            chain = " → ".join(file.name for file in (*through, path))
            raise OnefoldError(f"These domains extend each other in a circle, or over {_DEEPEST} deep: {chain}.")
        if not path.suffix and not path.exists():
            raise OnefoldError(f'There is no domain file or built-in domain "{name}". {did_you_mean(name, BUILT_IN)}')
        return cls(path, stored.load(path, Domain, "domain")).with_bases(words, through)

    @classmethod
    def open_or_new(cls, path: Path, words: Words) -> Self:
        return cls.open(str(path.resolve()), Path(), words) if path.exists() else cls(path.resolve(), Domain())

    def with_bases(self, words: Words, through: tuple[Path, ...] = ()) -> Self:
        assert self.path
        bases = tuple(
            self.open(name, self.path.parent, words, (*through, self.path)) for name in self.own.extends if name
        )
        return replace(self, bases=bases)

    def edited(self, own: Domain) -> Self:
        return replace(self, own=own)

    @cached_property
    def whole(self) -> Domain:
        whole = self.own
        for base in reversed(self.bases):
            whole = whole.upon(base.whole)
        return whole

    def part(self, part: str, words: Words) -> "DomainFile | None":
        """The domain of one part of a composite domain, if it has one."""
        if part not in self.own.parts:
            return next(base for base in reversed(self.bases) if part in base.whole.parts).part(part, words)
        assert self.path
        return self.open(self.own.parts[part], self.path.parent, words) if self.own.parts[part] else None

    def save(self) -> None:
        assert self.path
        content = self.own.model_dump(exclude_defaults=True)
        content["rules"] = [{"name": rule["name"], **rule} for rule in content.get("rules", ())] or None
        stored.save(self.path, content)

    def files(self) -> Iterator[Path]:
        yield from filter(None, [self.path])
        for base in self.bases:
            yield from base.files()


def files_behind(name: str, folder: Path) -> list[Path]:
    """Every file that a domain is made of, as far as they can be read."""
    found: list[Path] = []
    with suppress(OnefoldError):
        domain = DomainFile.open(name, folder, Words(folder))
        found += domain.files()
        for part in filter(None, (domain.part(part, Words(folder)) for part in domain.whole.parts)):
            found += part.files()
    return found
