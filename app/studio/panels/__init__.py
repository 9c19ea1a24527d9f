"""What a step adds to its generated form: a module named after its type, with a `Panel`."""
