"""The compiled update loop, runs of it, and the exact solver that measures them."""
