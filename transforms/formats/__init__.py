"""Tables to and from files and databases: one module for each format, behind the read and write steps."""
