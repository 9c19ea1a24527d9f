"""One module per kind of value, named as plans name it."""
