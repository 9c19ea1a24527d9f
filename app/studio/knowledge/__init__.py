"""The knowledge base's window: a playground, and the word lists."""
