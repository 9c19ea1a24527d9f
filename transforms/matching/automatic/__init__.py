"""Matching with no rules: the weights of the evidence are learned from the rows themselves."""
