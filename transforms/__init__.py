"""Steps, one module each in a folder per palette group, and what they are written in."""
