"""Exact answers from the rules. They measure the learner, which cannot import them."""
