"""Steps that find and merge duplicates."""
