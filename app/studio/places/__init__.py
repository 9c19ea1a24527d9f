"""The parts of the forms that read and write: where a table is, and how a file is read."""
