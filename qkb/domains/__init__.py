"""Users' domains: the values that a column may hold, and what stands for them."""
