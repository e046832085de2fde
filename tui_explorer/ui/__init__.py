"""The Textual app. Screens turn keys into calls on the state of play; views draw it."""
