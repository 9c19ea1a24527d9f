"""Steps that choose and order rows."""
