"""The match engine: candidates, compare, decide, cluster."""
