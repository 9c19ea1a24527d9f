"""The quality knowledge base: what Onefold knows about each kind of value."""
