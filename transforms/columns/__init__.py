"""Steps that change columns."""
