"""Finding values in free text."""
