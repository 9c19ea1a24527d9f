"""Windows that look into results: the review of matches, the impact of an edit, and a cell's history."""
