"""Commands. The keys, the footer, the help and the palette are all made from these.

Those that several screens offer are here. Any other is declared by the screen or the part that acts on it.
"""

from typing import NamedTuple

from textual.binding import Binding

KEY_NAMES = {
    "escape": "Esc", "enter": "Enter", "space": "Space", "tab": "Tab", "question_mark": "?", "colon": ":",
    "minus": "-", "plus": "+", "equals_sign": "=", "left_square_bracket": "[", "right_square_bracket": "]",
    "pageup": "PgUp", "pagedown": "PgDn", "home": "Home", "end": "End", "f1": "F1", "backspace": "Bksp",
    "up": "↑", "right": "→", "down": "↓", "left": "←", "comma": ",", "full_stop": ".",
    "exclamation_mark": "!",
}  # fmt: skip
ARROWS = "←↑↓→"  # as a command's keys: its action is given the direction
DIRECTIONS = ("up,k,w", "right,l,d", "down,j,s", "left,h,a")
NEXT, PREVIOUS, ENTER = "right_square_bracket,tab", "left_square_bracket", "enter,space"
MORE, LESS = "plus,equals_sign", "minus"
ALSO_LETTERS = "Also h j k l, or w a s d"


class Command(NamedTuple):
    action: str  # as Textual writes it: "undo", "nudge(-1)", or "training.pause" for a part's
    keys: str  # separated by commas; empty if only the palette has it
    title: str
    help: str
    spoils: bool = False  # it could give away the map or the answer

    @property
    def name(self) -> str:
        return self.action.partition("(")[0].rpartition(".")[2]

    @property
    def key_names(self) -> list[str]:
        return [KEY_NAMES.get(key, key.replace("ctrl+", "^")) for key in self.keys.split(",") if key]

    @property
    def bindings(self) -> list[Binding]:
        if self.keys == ARROWS:
            return [Binding(keys, f"{self.action}({way})") for way, keys in enumerate(DIRECTIONS)]
        return [Binding(self.keys, self.action)] if self.keys else []


def forward(direction: int) -> int:
    """In a list, right and down go on, and left and up go back."""
    return 1 if direction in (1, 2) else -1


MOVE = Command("steering.move", ARROWS, "Move", ALSO_LETTERS)
MOVE_CURSOR = Command("move_cursor", ARROWS, "Cursor", ALSO_LETTERS)
QUIZ = Command("quiz", "z", "Quiz", "Answer questions about the live Q-table", spoils=True)
REPEAT = Command("repeat", "y", "Show command", "Show the command line that repeats this run")
EXPORT = Command("export", "ctrl+e", "Export CSV", "Write the table and the curves for a report", spoils=True)
FIRST = Command("first", "home", "First", "Go to the top")
LAST = Command("last", "end", "Last", "Go to the bottom")

THEME = Command("theme", "ctrl+t", "Theme", "Choose the colours")
ASCII = Command("ascii", "", "ASCII only", "Switch between Unicode and plain ASCII drawing")
PALETTE = Command("palette", "colon,ctrl+p", "Commands", "Search all commands")
HOME = Command("home", "H", "Home", "Missions, the daily map, free play and the workshop")
HELP = Command("help", "question_mark,f1", "Help", "Explain this screen")
BACK = Command("leave", "q,escape", "Back", "Leave this screen")
QUIT = Command("leave", "q", "Quit", "Leave; an unfinished game is kept")
HAND = Command("hand", "exclamation_mark", "Hand", "Raise your hand for the instructor, or take it down")
EVERYWHERE = (HAND, THEME, ASCII, PALETTE, HOME, HELP)
