"""Engines: the implementations of the primitives that steps are written in."""
