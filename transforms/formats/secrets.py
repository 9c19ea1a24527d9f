"""Database passwords. They live in the system's keyring or in the environment, never in a plan or a message."""

import os
import re

from qkb.errors import OnefoldError

SERVICE = "Onefold"
_IN_ADDRESS = re.compile(r"(?i)^[^/]*//[^/:@]*:.+@|(?:[?&;]|%3B)\w*(?:password|passwd|pwd|secret|token)(?:=|%3D)")


def holds_password(url: str) -> bool:
    return _IN_ADDRESS.search(url) is not None


def account(url: str) -> str:
    """A password is kept for one user at one server, so that no plan can send it to another."""
    from sqlalchemy import make_url

    address = make_url(url)
    place = f"{address.get_backend_name()}://{address.username or ''}@{address.host or ''}:{address.port or ''}"
    # Options can name another host.
    return f"{place}?{url.partition('?')[2]}" if address.query else place


def password_for(url: str, variable: str | None) -> str | None:
    """None if there is none to be had: many servers need none."""
    if variable:
        if variable not in os.environ:
            raise OnefoldError(f"The environment variable {variable} is not set. Set it to the database's password.")
        return os.environ[variable]
    import keyring

    try:
        return keyring.get_password(SERVICE, account(url))
    except keyring.errors.KeyringError:
        return None


def keep_password(url: str, password: str) -> None:
    import keyring

    try:
        keyring.set_password(SERVICE, account(url), password)
    except keyring.errors.KeyringError as error:
        raise OnefoldError(
            "This computer has no keyring that Onefold can use. "
            'Put the password in an environment variable, and name that under "Password variable".'
        ) from error
