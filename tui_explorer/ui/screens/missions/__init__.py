"""The campaign's screens: the list, one screen for each kind of mission, and the contest."""
