"""The domain editor, discovery, and the review of corrections."""
