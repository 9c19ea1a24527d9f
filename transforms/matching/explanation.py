"""Why two rows are in one cluster, or why they are not."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import networkx as nx
import polars as pl

from transforms.matching.automatic.explaining import RULE
from transforms.matching.clustering import Clustering
from transforms.matching.links import DECIDED, LINK, SOURCE, Comparison
from transforms.matching.memory.decisions import Decision, chain_between
from transforms.matching.resolution import DECISION
from transforms.table import ROW

_NOT_ENOUGH = (
    "They are alike, but not enough for the caution that is set, or the other rows of their clusters disagree."
)


@dataclass(frozen=True)
class Hop:
    """A link between two rows, by their keys."""

    left: str
    right: str
    rule: str
    score: float


@dataclass(frozen=True)
class Explanation:
    keys: tuple[str, str]
    ids: tuple[int, int]
    path: list[Hop]  # the fewest links from one to the other. If they are apart, it was cut.
    reasons: list[str]  # what keeps them apart
    decisions: list[Decision]  # that join or part them
    comparisons: list[Comparison]  # of the two rows themselves

    @property
    def together(self) -> bool:
        return self.ids[0] == self.ids[1]

    @property
    def headline(self) -> str:
        a, b = self.keys
        if self.together:
            how = "" if len(self.path) < 2 else f", through {', '.join(hop.right for hop in self.path[:-1])}"
            return f"{a} and {b} are together in cluster {self.ids[0]}{how}."
        return f"{a} and {b} are apart, in clusters {self.ids[0]} and {self.ids[1]}."


def explain(clustering: Clustering, a: str, b: str) -> Explanation:
    Decision.same(a, b).check()
    ends, resolution = clustering.rows_of(a, b), clustering.resolution
    near = (
        resolution.graph.around(ends).rename({"left": ROW}).union(clustering.context.table(pl.DataFrame({ROW: ends})))
    )
    members = clustering.members.join(near, [ROW], "semi").join(clustering.keys, [ROW]).collect()
    ours, theirs = (members.row(by_predicate=pl.col(ROW) == row, named=True) for row in ends)
    together = ours["id"] == theirs["id"]
    links = resolution.graph.links.join(near.rename({ROW: "left"}), ["left"], "semi").collect()
    path = _path(clustering, links, members.filter(pl.col("id") == ours["id"]) if together else members, ends)
    standing = clustering.constraints.decisions if clustering.constraints else []
    if together:
        joining = (chain_between(standing, hop.left, hop.right) for hop in path if hop.rule == DECISION)
        decisions, reasons = list(dict.fromkeys(each for chain in joining for each in chain)), []
    else:
        sides = [set(members.filter(pl.col("id") == row["id"])["key"]) for row in (ours, theirs)]
        decisions = [each for each in standing if each.parts(*sides)]
        reasons = _reasons(clustering, members, ours, theirs, bool(path), bool(decisions))
    comparisons = resolution.matcher.compare(*ends)
    if not (together or reasons):
        likely = sum(each.weight or 0 for each in comparisons if each.rule == RULE) > 0
        reasons = [_NOT_ENOUGH if likely else "They do not match, and no other rows link them."]
    return Explanation((a, b), (ours["id"], theirs["id"]), path, reasons, decisions, comparisons)


def _path(clustering: Clustering, links: pl.DataFrame, members: pl.DataFrame, ends: list[int]) -> list[Hop]:
    """Twins have no pairs, so a row leaves by its group under a rule and enters by the next row's group."""
    keys, resolution = dict(members.select(ROW, "key").iter_rows()), clustering.resolution
    graph: nx.DiGraph[Any] = nx.DiGraph()
    graph.add_nodes_from(ends)
    for left, right, rule, score, twin in links.select(*LINK).sort("rule", "left", "right").iter_rows():
        ours, theirs = (rule, left), (rule, left if twin else right)
        for row, group in ((left, ours), (right, theirs)):
            if row in keys:
                graph.add_edges_from([(row, ("out", group)), (("in", group), row)])
        if not (twin and resolution.policy.across and rule != DECIDED):
            graph.add_edges_from([(("out", ours), ("in", theirs)), (("out", theirs), ("in", ours))], score=score)
    if not nx.has_path(graph, *ends):
        return []
    nodes, names = nx.shortest_path(graph, *ends), [DECISION, *resolution.matches.rules]
    return [
        Hop(keys[left], keys[right], names[out[1][0] - DECIDED], round(graph.edges[out, into]["score"], 4))
        for (left, right), out, into in zip(pairwise(nodes[::3]), nodes[1::3], nodes[2::3], strict=True)
    ]


def _reasons(
    clustering: Clustering,
    members: pl.DataFrame,
    ours: dict[str, Any],
    theirs: dict[str, Any],
    cut: bool,
    decided: bool,
) -> list[str]:
    graph, setup = clustering.resolution.graph, clustering.setup
    both = members.filter(pl.col("id").is_in([ours["id"], theirs["id"]])).select(ROW, "id")
    among = pl.col(ROW).is_in(both[ROW].implode())
    facts = graph.facts.filter(among).collect().join(both, on=ROW)
    reasons = ["A decision keeps them apart."] * decided
    for trait, name in graph.traits.items():
        if facts.drop_nulls(trait).select(pl.min_horizontal(pl.col("id", trait).n_unique()) > 1).item():
            reasons.append(f"No cluster may hold two values of {name}, and theirs differ.")
    if setup.scope != "all":
        placed = clustering.task.rows.select(ROW, SOURCE).filter(among).collect().join(both, on=ROW)
        sources = placed.filter(pl.col(ROW).is_in([ours[ROW], theirs[ROW]]))[SOURCE].n_unique()
        if setup.scope == "within" and sources > 1:
            reasons.append("They come from different sources, and only rows of one source may match.")
        elif setup.scope != "within" and sources == 1:
            reasons.append("They come from one source, and only rows of different sources may match.")
        elif setup.scope == "one_to_one" and placed.unique([SOURCE, "id"])[SOURCE].is_duplicated().any():
            reasons.append("Together their clusters would hold two rows of one source.")
    reasons += [
        f"{row['key']} fits more than one cluster, so it joined none." for row in (ours, theirs) if row["undecided"]
    ]
    if reasons or not cut:
        return reasons
    wanted = {"canonical": "the canonical row", "all_pairs": "every other"}.get(setup.mode)
    if wanted:
        return [f"They are linked, but in one cluster not every member would match {wanted}."]
    return ["They are linked only through rows that are kept apart."]
