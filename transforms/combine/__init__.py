"""Steps that combine and reshape tables."""
