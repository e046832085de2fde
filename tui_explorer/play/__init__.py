"""The state of play, in plain objects that tests drive without a screen."""
