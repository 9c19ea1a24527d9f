"""Steps that read and write tables."""
