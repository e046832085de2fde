"""The Textual app. Screens turn keys into calls on the state of play; views draw it."""

import os

# At Textual's usual 60, a key that follows a frame waits 16 ms for the next. It reads this on import.
os.environ.setdefault("TEXTUAL_FPS", "250")
