"""Looks at a table: each column, keys, dependencies, and references to other tables."""
