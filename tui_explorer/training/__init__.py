"""One agent's learning: its settings, their defaults, and the loop that every algorithm shares."""
