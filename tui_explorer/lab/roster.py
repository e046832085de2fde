"""The people of a class."""

import hashlib
import re

from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import Lab

LOGIN = re.compile(r"[a-z0-9][a-z0-9._+'@-]{0,63}")
RESERVED = ("agent", "par")  # rows of the class board
MOODS = (
    "Bold Brave Brisk Calm Deft Eager Fair Glad Keen Kind Lucky Merry Neat Quick Sunny Swift Wise Witty Zesty"
)
ANIMALS = (
    "Bat Bear Bee Crab Crow Deer Dove Eel Elk Fox Frog Hare Hawk Lynx Mole Moth Newt Otter Owl Puma Seal Wren"
)


class Person(Struct, frozen=True, omit_defaults=True):
    login: str
    name: str = ""  # empty for someone who is on no list
    section: str = ""
    alias: str = ""
    first_login: str = ""  # if it has been corrected since
    rows: dict[str, list[str]] = {}  # as each course site exported them
    extensions: dict[str, float] = {}  # by lab id

    @property
    def key(self) -> str:
        """What their own maps are made from."""
        return self.first_login or self.login

    def due(self, lab: Lab) -> float | None:
        return lab.due and max(lab.due, self.extensions.get(lab.id, 0.0))


class Layout(Struct, frozen=True):
    """A course site's sheet without its students. It takes marks back only in the same shape."""

    heading: list[str]
    delimiter: str = ","
    preamble: list[list[str]] = []  # such as Canvas's Points Possible


class Roster(Struct, frozen=True):
    format: int = 1
    people: list[Person] = []
    layouts: dict[str, Layout] = {}  # by site
    shows_names: bool = False

    def person(self, login: str) -> Person:
        return next((each for each in self.people if each.login == login), Person(login))

    def with_person(self, login: str, person: Person | None) -> "Roster":
        """With this person in the place of that login, or with nobody there."""
        people = [person if each.login == login else each for each in self.people]
        if all(each.login != login for each in self.people):
            people.append(person)
        return Roster(self.format, [each for each in people if each], self.layouts, self.shows_names)

    def on_boards(self, person: Person) -> str:
        """Someone who is on no list has chosen their login, and it serves as their alias."""
        return (person.name if self.shows_names else person.alias) or person.login


def clean_login(typed: str) -> str:
    login = typed.lower()
    if not (typed.isascii() and LOGIN.fullmatch(login)) or login in RESERVED:
        cure = "Use up to 64 letters, digits, dots, dashes or underscores, or an email address."
        raise ExplorerError("that name cannot be used", cure)
    return login


def name_words(name: str) -> frozenset[str]:
    """The same for "Lee, Ann" and "ann lee"."""
    return frozenset(re.findall(r"\w+", name.casefold()))


def new_alias(secret: bytes, taken: set[str]) -> str:
    number = int.from_bytes(hashlib.sha256(secret).digest())
    moods, animals = MOODS.split(), ANIMALS.split()
    aliases = [f"{mood} {animal}" for mood in moods for animal in animals]
    free = [each for each in aliases if each not in taken]
    return free[number % len(free)] if free else f"{aliases[number % len(aliases)]} {len(taken)}"
