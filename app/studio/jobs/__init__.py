"""Scheduling a plan, the jobs window and the run report."""
