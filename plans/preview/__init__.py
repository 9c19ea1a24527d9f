"""Previews: each step's data, worked out in child processes and kept as Arrow files. They never have effects."""
