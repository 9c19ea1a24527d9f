"""What a domain learns when a person approves or rejects verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

from qkb.domains import edits
from qkb.domains.file import DomainFile
from qkb.domains.model import Domain, Implication, Status


class Verdict(NamedTuple):
    """A row of the Correct step's `values`."""

    source: str
    value: str | None
    status: Status
    confidence: float | None
    proposal: str | None
    condition: str | None  # of the implication that gave it


def approved(domain: Domain, verdicts: Sequence[Verdict], whole: Domain) -> Domain:
    """A change becomes a known error, and any other value a leading one. What `whole` settles already is left."""
    leaders = {value: leading for value, standing, leading in whole.spellings() if standing != "invalid"}
    open_ = [v for v in verdicts if v.confidence != 1 or v.status not in ("Correct", "Corrected")]
    errors = {v.source: leaders.get(v.proposal) or v.proposal for v in open_ if v.proposal}
    accepted = [v.value for v in open_ if not v.proposal and v.value]
    return edits.with_errors(edits.with_leading(domain, accepted), errors)


def rejected(domain: Domain, verdicts: Sequence[Verdict]) -> Domain:
    """A change is never proposed again. Any other value becomes invalid."""
    parted = edits.with_different(domain, [(v.source.strip(), v.proposal) for v in verdicts if v.proposal])
    return edits.with_invalid(parted, [v.source for v in verdicts if not v.proposal and v.source])


def implications_taught(composite: DomainFile, part: str, verdicts: Sequence[Verdict], approve: bool) -> Domain:
    """An approved change is made from now on. After a rejected one, the value is allowed."""
    known = {implied.condition: implied for implied in reversed(composite.whole.implies) if part in implied.then}
    taught: dict[str, Implication] = {}
    for verdict in verdicts:
        if old := taught.get(verdict.condition or "") or known.get(verdict.condition or ""):
            value = verdict.source if verdict.status == "Corrected" else verdict.value or ""
            others = [replaced for replaced in old.replaces if replaced != value]
            allowed = old.then[part] if approve else [*old.then[part], value]
            replaces = [*others, value] if approve else others
            taught[old.condition] = Implication(when=old.when, then={part: allowed}, replaces=replaces)
    return edits.with_implications(composite.own, taught.values())
