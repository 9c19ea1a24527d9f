"""Rules: what they demand, which rows break them, and how those are cleansed."""
