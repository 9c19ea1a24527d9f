"""Corrects values against domains, and discovers domains in data."""
