"""Deriving, saving and looking into rules."""
