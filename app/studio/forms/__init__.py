"""Forms, generated from the settings that each step declares."""
