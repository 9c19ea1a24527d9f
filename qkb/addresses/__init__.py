"""How addresses are taken apart: words get traits, and each distinct pattern of traits is read once."""
