"""People's names: what their words are, which part each plays, and what a nickname stands for."""
