"""Looking into results, for the studio's workers: clusters to review, the impact of an edit, and a cell's history."""
