"""Steps that check values against rules and domains."""
