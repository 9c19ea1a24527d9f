"""Matching by rules that a user wrote. Fuzzy grouping is one such rule."""
