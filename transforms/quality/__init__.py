"""Steps that apply the knowledge base."""
