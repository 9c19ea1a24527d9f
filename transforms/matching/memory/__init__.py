"""What a cluster step remembers from run to run: people's decisions, and each row's id."""
