"""An e-mail address."""

import re
from typing import ClassVar

import polars as pl

from qkb.definition import Definition, Hints
from qkb.placeholders import listed_placeholders, placeholder_problem, without_placeholders
from qkb.text import best_score, blank_to_null, first_reason, patch, tidy

_PLAIN = r"^[A-Za-z0-9_][A-Za-z0-9._+-]*@[A-Za-z0-9.-]*[A-Za-z]$"
_ATOM = r"[\pL\pN\pM!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[\pL\pN](?:[\pL\pN\pM-]*[\pL\pN\pM])?"
_DOMAIN = rf"@(?:{_LABEL}\.)+(?:[\pL\pM]{{2,}}|xn--[a-z0-9-]+)$"
_VALID = rf"^{_ATOM}(?:\.{_ATOM})*{_DOMAIN}"
LONGEST = 254


class Email(Definition):
    title = "E-mail address"
    parts = ("mailbox", "domain")
    ignores: ClassVar = {
        95: "case, spaces and a display name",
        85: "a +tag, and the full stops that Gmail ignores",
        80: "misspellings of well-known domains",
        75: "punctuation in the mailbox",
        65: "the domain's ending",
        55: "the domain",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        address = self._bare(values).str.to_lowercase()
        return best_score((address.str.contains(_VALID), 1), (address.str.contains(r"^\S+@\S+$"), 0.7))

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        valid = self._bare(values).set(self.standardize(values, hints).is_null(), None)
        return valid.str.splitn("@", 2).struct.rename_fields(self.parts).struct.unnest()

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        address = self._address(values)
        return address.set(~(address.str.contains(_VALID) & (address.str.len_chars() <= LONGEST)), None)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame({"EMAIL": _delivered_to(self._address(values)).str.to_uppercase()})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        code = self._address(values)
        if sensitivity < 90:
            code = _delivered_to(code)
        if sensitivity >= 85:
            return code
        mailbox, domain = code.str.splitn("@", 2).struct.unnest()
        known = {typed.lower(): meant.lower() for typed, meant in self.words.mapping("email_domains").items()}
        domain = domain.replace(known)
        if sensitivity < 80:
            mailbox = mailbox.str.replace_all(r"[._-]", "")
        if sensitivity < 70:
            domain = domain.str.replace(r"(?:\.(?:co|com|org|ac|gov|net))?\.[^.]+$", "")
        return blank_to_null(mailbox + ("@" if sensitivity < 60 else ("@" + domain).fill_null("")))

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        address = self._address(values)
        signs = address.str.count_matches("@", literal=True)
        reason = first_reason(
            (signs == 0, "Has no @"),
            (signs > 1, "Has more than one @"),
            (address.str.contains(" ", literal=True), "Has a space inside"),
            (address.str.starts_with("@"), "Has nothing before the @"),
            (~address.str.contains(_DOMAIN), "What follows the @ is not a domain"),
            (~address.str.contains(_VALID), "What precedes the @ is not a mailbox"),
            (address.str.len_chars() > LONGEST, f"Longer than {LONGEST} characters"),
        )
        return reason.fill_null(placeholder_problem(values, address))

    def _address(self, values: pl.Series) -> pl.Series:
        address = self._bare(values).str.to_lowercase()
        listed = [entry.lower() for entry in listed_placeholders(self.words, "email")]
        mailboxes = "|".join(re.escape(entry) for entry in listed if entry.endswith("@"))
        return address.set(address.is_in(listed) | address.str.contains(f"^(?:{mailboxes})"), None)

    def _bare(self, values: pl.Series) -> pl.Series:
        return patch(values, ~values.str.contains(_PLAIN), lambda odd: without_placeholders(_unwrap(odd), self.words))


def _unwrap(typed: pl.Series) -> pl.Series:
    """Without a display name, a link's prefix, or the punctuation of the sentence it stood in."""
    text = tidy(typed.str.normalize("NFKC"))
    text = text.str.extract(r"^[^<>@]*<([^<>]+)>[ ,;.]*$").fill_null(text)
    text = text.str.replace(r"^(\S+@\S+) \([^()@]*\)$", "$1").str.replace_all(r" ?@ ?", "@")
    return text.str.replace_all(r"""^(?:[ "'<(\[]|(?i:mailto:|smtp:))+|[ "'>)\],;.]+$""", "")


def _delivered_to(addresses: pl.Series) -> pl.Series:
    def without_stops(gmail: pl.Series) -> pl.Series:
        return gmail.str.replace_all(".", "", literal=True).str.head(-len("gmailcom")) + "gmail.com"

    def untagged(tagged: pl.Series) -> pl.Series:
        return tagged.str.replace(r"^([^+@]+)\+[^@]*@", "$1@").str.replace(r"@googlemail\.com$", "@gmail.com")

    addresses = patch(addresses, addresses.str.contains_any(["+", "@googlemail"]), untagged)
    return patch(addresses, addresses.str.contains(r"\.[^@]*@gmail\.com$"), without_stops)
