"""Changes to a domain. Each gives a new one, in which a value has one standing."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from qkb.domains.model import Domain, Implication


def without(domain: Domain, values: Collection[str]) -> Domain:
    """A leading value takes its synonyms and errors with it."""
    gone = set(values)
    return domain.model_copy(
        update={
            "values": {
                leading: [synonym for synonym in synonyms if synonym not in gone]
                for leading, synonyms in domain.values.items()
                if leading not in gone
            },
            "errors": {error: meant for error, meant in domain.errors.items() if not gone & {error, meant}},
            "invalid": [value for value in domain.invalid if value not in gone],
        }
    )


def with_synonyms(domain: Domain, groups: Mapping[str, Sequence[str]]) -> Domain:
    """Each key leads its group, whatever its members were. A former leader brings its own spellings along."""
    leader = {member: leading for leading, members in groups.items() for member in members if member not in groups}
    rest = without(domain, leader.keys() | (groups.keys() - domain.values.keys()))
    values = rest.values | {leading: rest.values.get(leading, []) for leading in groups}
    for member, leading in leader.items():
        followers = [old for old in domain.values.get(member, ()) if old not in leader and old not in groups]
        values[leading] += [member, *followers]
    errors = {error: leader.get(meant, meant) for error, meant in domain.errors.items()}
    errors = {error: meant for error, meant in errors.items() if error not in leader and error not in groups}
    return _unrejected(rest.model_copy(update={"values": values, "errors": errors}), leader)


def with_leading(domain: Domain, values: Iterable[str]) -> Domain:
    """Each stands for itself."""
    return with_synonyms(domain, dict.fromkeys(values, ()))


def with_errors(domain: Domain, errors: Mapping[str, str]) -> Domain:
    """From each error to what was meant."""
    moved = with_synonyms(domain, _by_leader(errors))
    values = {leading: [s for s in synonyms if s not in errors] for leading, synonyms in moved.values.items()}
    mistaken = {error: meant for error, meant in errors.items() if error not in values}
    return moved.model_copy(update={"values": values, "errors": moved.errors | mistaken})


def with_invalid(domain: Domain, values: Sequence[str]) -> Domain:
    rest = without(domain, values)
    return rest.model_copy(update={"invalid": [*rest.invalid, *dict.fromkeys(values)]})


def with_different(domain: Domain, pairs: Iterable[tuple[str, str]]) -> Domain:
    """Each value is no spelling of the leading value beside it, however alike they look."""
    different = dict(domain.different)
    for value, leading in pairs:
        different[value] = list(dict.fromkeys([*different.get(value, ()), leading]))
    mistaken = [value for value, _, leading in domain.spellings() if leading in different.get(value, ())]
    return without(domain, mistaken).model_copy(update={"different": different})


def with_implications(domain: Domain, implications: Iterable[Implication]) -> Domain:
    """Each replaces the one that has its condition and speaks of the same part."""
    by_subject = {(implied.condition, *implied.then): implied for implied in (*domain.implies, *implications)}
    return domain.model_copy(update={"implies": list(by_subject.values())})


def _by_leader(leaders: Mapping[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for member, leading in leaders.items():
        groups.setdefault(leading, []).append(member)
    return groups


def _unrejected(domain: Domain, leaders: Mapping[str, str]) -> Domain:
    left = {value: [x for x in others if x != leaders.get(value)] for value, others in domain.different.items()}
    return domain.model_copy(update={"different": {value: others for value, others in left.items() if others}})
