"""A database's address in parts, for forms. It never holds a password."""

from typing import NamedTuple, Self
from urllib.parse import quote, unquote

KINDS = {
    "sqlite": "SQLite", "postgresql": "PostgreSQL", "mysql": "MySQL", "mariadb": "MariaDB", "mssql": "SQL Server",
    "oracle": "Oracle", "hana": "SAP HANA",
}  # fmt: skip


class Address(NamedTuple):
    kind: str = "postgresql"
    user: str = ""
    server: str = ""  # with its port
    name: str = ""  # of the database, or of its file
    options: str = ""

    @classmethod
    def of(cls, url: str) -> Self:
        kind, _, rest = url.strip().partition("://")
        rest, _, options = rest.partition("?")
        place, _, name = rest.partition("/")
        login, _, server = place.rpartition("@")
        user = unquote(login.partition(":")[0])
        return cls("postgresql" if kind == "postgres" else kind, user, server, unquote(name), options)

    def __str__(self) -> str:
        user = f"{quote(self.user, safe='${}')}@" if self.user else ""
        name = self.name.replace("%", "%25").replace("?", "%3F")
        return f"{self.kind}://{user}{self.server}/{name}{'?' * bool(self.options)}{self.options}"

    @property
    def title(self) -> str:
        return KINDS.get(self.kind.partition("+")[0], self.kind)
