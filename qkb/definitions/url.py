"""A web address."""

from typing import ClassVar

import polars as pl

from qkb.definition import Definition, Hints
from qkb.placeholders import placeholder_problem, without_placeholders
from qkb.text import best_score, blank_to_null, either, first_reason, tidy

_LABEL = r"[\pL\pN](?:[\pL\pN\pM_-]*[\pL\pN\pM])?"
_HOST = rf"^(?:(?:{_LABEL}\.)+(?:[\pL\pM]{{2,}}|xn--[a-z0-9-]+)|(?:[0-9]{{1,3}}\.){{3}}[0-9]{{1,3}})(?::[0-9]{{1,5}})?$"
_PARTS = r"^(?:([A-Za-z][A-Za-z0-9+.-]*)://)?([^/?#]*)(/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?$"
_TRACKING = r"(?:^|&)(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id)=[^&]*"


class Url(Definition):
    title = "Web address"
    parts = ("scheme", "host", "path", "query", "fragment")
    ignores: ClassVar = {
        95: "http or https, the host's case and a closing slash",
        90: "www, case, index pages, #fragments and tracking parameters",
        80: "the query",
        70: "the path",
        55: "the domain's ending",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        address = self.standardize(values, Hints())
        return best_score(
            (address.str.contains(r"^(?:[a-z]+://|www\.)"), 1),
            (address.str.contains(r"^[^/]*\.(?:com|org|net|edu|gov|io|info|biz|co|uk|de|fr|nl|ca|au|eu)(?:/|$)"), 0.9),
            (address.str.contains(r"^[^/]{3,}\.[a-z]{2}(?:/|$)"), 0.5),
            (address.is_not_null(), 0.15),
        )

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        found = self._filled(values).str.extract_groups(_PARTS).struct.unnest()
        valid = found[:, 1].str.to_lowercase().str.contains(_HOST)
        return pl.DataFrame(
            {name: either(valid, blank_to_null(part)) for name, part in zip(self.parts, found, strict=True)}
        )

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        scheme, host, path, query, fragment = self.parse(values, hints)
        site = ((scheme + "://").fill_null("") + host).str.to_lowercase()
        page = path.fill_null("") + ("?" + query).fill_null("") + ("#" + fragment).fill_null("")
        return site + page.replace("/", "")

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame({"URL": self.code(values, 85, hints).str.to_uppercase()})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        code = self.standardize(values, hints).fill_null(self._filled(values))
        code = code.str.replace(r"^https?://", "").str.replace(r"^([^?#]*?)/+($|[?#])", "$1$2")
        if sensitivity < 95:
            page, query = code.str.to_lowercase().str.replace(r"#[^!/].*|#$", "").str.splitn("?", 2).struct.unnest()
            page = page.str.replace_all(r"^www\d?\.|/(?:index|default)\.(?:html?|php|aspx?)$", "")
            query = blank_to_null(query.str.replace_all(_TRACKING, "").str.strip_prefix("&"))
            code = page + ("?" + query).fill_null("") if sensitivity >= 85 else page
        if sensitivity < 75:
            code = code.str.replace(r"^((?:\w+://)?[^/#]+).*", "$1")
        if sensitivity < 60:
            code = code.str.replace(r"(?:\.(?:co|com|org|ac|gov|net))?\.\pL+$", "")
        # Only a value that is no address can be left with nothing.
        return code.replace("", "?")

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        filled = self._filled(values)
        unread = filled.is_not_null() & self.standardize(values, hints).is_null()
        reason = first_reason(
            (unread & filled.str.contains("@", literal=True), "An e-mail address or a login, not a web address"),
            (unread, "Has no valid host name"),
        )
        return reason.fill_null(placeholder_problem(values, filled))

    def _filled(self, values: pl.Series) -> pl.Series:
        return without_placeholders(tidy(values), self.words, "url")
