"""`onefold launcher`."""


def launcher() -> None:
    """Add the studio to your desktop's applications."""
    from app.launcher import install

    print(f"Added {install()}. Delete it to remove the launcher.")
