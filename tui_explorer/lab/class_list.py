"""Reading a class list from Canvas, Moodle or a plain CSV file."""

import csv
import hashlib
import io
import re
import unicodedata
from pathlib import Path

from tui_explorer import files
from tui_explorer.errors import ExplorerError, located
from tui_explorer.lab.roster import Layout, Person, Roster, clean_login
from tui_explorer.text import plain

MOST_PEOPLE, MOST_TITLE_ROWS = 2000, 20
HEADINGS = {  # the first that a sheet has is used
    "name": ("student", "fullname", "name", "studentname"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
    "login": ("sisloginid", "login", "loginid", "username", "netid"),
    "email": ("emailaddress", "email"),
    "section": ("section", "sections", "group", "groups"),
    "canvas": ("id",),
    "moodle": ("identifier",),
    "canvas's own": ("sisloginid", "sisuserid"),
}


def folded(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def columns_of(heading: list[str]) -> dict[str, int]:
    titles = [folded(each) for each in heading]
    found = {
        role: [titles.index(each) for each in names if each in titles] for role, names in HEADINGS.items()
    }
    return {role: places[0] for role, places in found.items() if places}


def site_id(site: str, layout: Layout, person: Person) -> str:
    """The number by which the site names this person's files."""
    row, column = person.rows.get(site), columns_of(layout.heading).get(site)
    return "" if row is None or column is None else re.sub(r"\D", "", row[column])


def read_class_list(path: Path) -> Roster:
    text = files.read_text(path)
    with located(path):
        delimiter, heading, rows = _table(text)
        columns = columns_of(heading)
        site = (
            "moodle"
            if "moodle" in columns
            else "canvas"
            if {"canvas", "canvas's own"} <= columns.keys()
            else ""
        )
        if len(rows) > MOST_PEOPLE:
            raise ExplorerError(
                f"it has {len(rows):,} rows, and the limit is {MOST_PEOPLE:,}", "Split the class."
            )
        people, lines, preamble = list[Person](), dict[str, int](), []
        for line, row in rows:
            with located(f"line {line}"):
                if any(map(str.strip, row[len(heading) :])):
                    cure = 'Put a name that has a comma in "quotes".'
                    raise ExplorerError("it has more cells than there are headings", cure)
                row = [*row, *[""] * len(heading)][: len(heading)]
                cells = {role: _tidy(row[place]) for role, place in columns.items()}
                if site == "canvas" and not cells["canvas"] and not cells.get("login"):
                    preamble.append(row)
                elif site != "canvas" or cells.get("name") not in ("Student, Test", "Test Student"):
                    people.append(person := _person(cells, {site: row} if site else {}))
                    for key in filter(None, (person.login, site and cells[site] and f"number {cells[site]}")):
                        if lines.setdefault(key, line) != line:
                            problem = f"{person.name} ({key}) is on line {lines[key]} too"
                            raise ExplorerError(
                                problem, "List each once, with a login or email of their own."
                            )
        if not people:
            raise ExplorerError("it lists nobody", "Put a row for each student under the headings.")
    return Roster(people=people, layouts={site: Layout(heading, delimiter, preamble)} if site else {})


def _table(text: str) -> tuple[str, list[str], list[tuple[int, list[str]]]]:
    """The delimiter, the headings, and the rows below them with their line numbers."""
    readings = []
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
        except csv.Error as error:
            raise ExplorerError(f"this is not CSV ({error})", "Save it as CSV UTF-8.") from None
        for place, (_, row) in enumerate(rows[:MOST_TITLE_ROWS]):
            if not columns_of(row).keys().isdisjoint(("name", "last", "login", "email")):
                readings.append((len(columns_of(row)), delimiter, row, rows[place + 1 :]))
    if not readings:
        raise ExplorerError("no row has the headings", "Begin with a row such as: name,login,section")
    return max(readings, key=lambda reading: reading[0])[1:]


def _tidy(cell: str) -> str:
    """Some scripts have unseen joining and direction marks, which a terminal cannot be trusted with."""
    return plain(
        "".join(char for char in unicodedata.normalize("NFC", cell) if unicodedata.category(char) != "Cf")
    )


def _person(cells: dict[str, str], rows: dict[str, list[str]]) -> Person:
    name = cells.get("name") or " ".join(filter(None, (cells.get("first"), cells.get("last"))))
    lacks_login = not (
        rows or cells.keys().isdisjoint(("login", "email")) or cells.get("login") or cells.get("email")
    )
    if lacks_login or not any(map(str.isalnum, "".join(cells.values()))):
        raise ExplorerError(
            f"'{name}' has no login", "Fill one in, or remove the row if it is not a student."
        )
    if not (typed := cells.get("login") or cells.get("email") or (name and _login_from(name))):
        raise ExplorerError("it has neither a name nor a login", "Fill one in, or remove the row.")
    with located(f"login '{typed}'"):
        return Person(clean_login(typed), plain(name or typed, limit=80), cells.get("section", ""), rows=rows)


def _login_from(name: str) -> str:
    """Such as "zoe.smith". A name with no Latin letters gets a number of its own."""
    last, _, first = name.rpartition(",") if "," in name else (name, "", "")
    letters = unicodedata.normalize("NFKD", f"{first} {last}".casefold()).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", letters.replace("'", ""))
    return ".".join(words)[:64] or f"s{int.from_bytes(hashlib.sha256(name.encode()).digest()) % 10**8:08}"
