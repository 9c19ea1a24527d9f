"""Editors of their own for marked settings: a module named after the mark, with a `Custom`."""
