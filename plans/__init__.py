"""Plans: their model and file, how they are checked and run, and jobs."""
