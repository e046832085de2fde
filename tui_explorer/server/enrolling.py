"""Changing who is in a class. Each change is checked whole before any of it is made."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.class_list import site_id
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.roster import Person, Roster, clean_login, name_words, new_alias
from tui_explorer.server.accounts import MOST_ACCOUNTS, Accounts, one_time_record, readable_secret
from tui_explorer.text import plain


class Enrolled(NamedTuple):
    person: Person
    password: str | None  # for a new account


def enrol(classroom: Classroom, listed: Roster) -> list[Enrolled]:
    """Someone is known again by their login, or by the site's number if the login has been corrected."""
    roster, accounts, logins = classroom.load(Roster), Accounts(classroom), set(classroom.names())
    numbers = {
        (site, site_id(site, layout, each)): each
        for site, layout in roster.layouts.items()
        for each in roster.people
    }
    aliases, people, moves = {each.alias for each in roster.people}, list[Person](), dict[str, str]()
    for new in listed.people:
        keys = [
            (site, number)
            for site, layout in listed.layouts.items()
            if (number := site_id(site, layout, new))
        ]
        old = next((numbers[key] for key in keys if key in numbers), roster.person(new.login))
        if old.rows.keys() - new.rows.keys() and old.login in logins:  # another site's list gave the login
            new = replace(new, login=old.login)
        if old.login != new.login and old.login in logins:
            if new.login in logins:
                problem = f"{new.name} has the login {old.login}, and {new.login} is someone else's"
                raise ExplorerError(problem, "Rename or remove one of the two with `tui-explorer student`.")
            moves[old.login] = new.login
        elif new.login not in logins and (namesakes := _namesakes(new, roster, listed)):
            if namesakes[1:] or not listed.layouts:
                problem = f"{new.name} is enrolled already, with another login than {new.login}"
                raise ExplorerError(
                    problem, "Use `tui-explorer student rename`, or list both if they are two people."
                )
            old, new = namesakes[0], replace(new, login=namesakes[0].login)  # one person, on two sites
        aliases.add(alias := old.alias or new_alias(os.urandom(8), aliases))
        kept = {"first_login": old.key if old.key != new.login else "", "extensions": old.extensions}
        people.append(replace(new, alias=alias, rows=old.rows | new.rows, **kept))
    if twice := [login for login, copies in Counter(each.login for each in people).items() if copies > 1]:
        raise ExplorerError(f"two rows could both be {twice[0]}", "Give that login in the right one.")
    newcomers = [
        each.login for each in people if each.login not in logins and each.login not in moves.values()
    ]
    if len(logins) + len(newcomers) > MOST_ACCOUNTS:
        raise ExplorerError(f"a server has room for {MOST_ACCOUNTS:,} names", "Use another --data folder.")
    passwords = {login: readable_secret() for login in newcomers}
    with ThreadPoolExecutor(4) as hashing:
        records = dict(zip(passwords, hashing.map(one_time_record, passwords.values()), strict=True))
    replaced = {*moves, *(each.login for each in people)}
    others = [
        _without_stale_rows(each, roster, listed) for each in roster.people if each.login not in replaced
    ]
    _apply(
        classroom,
        accounts,
        replace(roster, people=people + others, layouts=roster.layouts | listed.layouts),
        records,
        moves,
    )
    return [Enrolled(each, passwords.get(each.login)) for each in people]


def _namesakes(new: Person, roster: Roster, listed: Roster) -> list[Person]:
    """Those who are not on the new list, and whom its site does not know as someone else."""
    logins = {each.login for each in listed.people}
    return [
        each
        for each in roster.people
        if name_words(each.name) == name_words(new.name)
        and each.login not in logins
        and each.rows.keys().isdisjoint(new.rows)
    ]


def _without_stale_rows(person: Person, roster: Roster, listed: Roster) -> Person:
    """A row fits only the headings that it was exported with."""
    stale = [
        site
        for site, layout in listed.layouts.items()
        if roster.layouts.get(site, layout).heading != layout.heading
    ]
    return replace(person, rows={site: row for site, row in person.rows.items() if site not in stale})


def _apply(
    classroom: Classroom, accounts: Accounts, roster: Roster, records: dict[str, str], moves: dict[str, str]
) -> None:
    made, moved = list[str](), dict[str, str]()
    files.make_folder(classroom.folder, 0o700)
    try:
        for old, new in moves.items():
            accounts.move(old, new)
            moved[old] = new
        for login, record in records.items():
            accounts.create(login, record)
            made.append(login)
        classroom.save(roster)
    except BaseException:
        with suppress(ExplorerError):
            for login in made:
                accounts.remove(login)
            for old, new in moved.items():
                accounts.move(new, old)
        raise


def rename(classroom: Classroom, typed: str, login: str | None, name: str | None) -> Person:
    accounts, roster = Accounts(classroom), classroom.load(Roster)
    old = roster.person(accounts.known(typed))
    new = replace(old, login=clean_login(login or old.login), name=plain(name or old.name, limit=80))
    if new.login != old.login and new.login in classroom.names():
        raise ExplorerError(f"the login '{new.login}' is taken", "Choose another.")
    new = replace(new, first_login=old.key if old.key != new.login else "")
    moves = {old.login: new.login} if new.login != old.login else {}
    _apply(classroom, accounts, roster.with_person(old.login, new), {}, moves)
    return new


def extend(classroom: Classroom, typed: str, lab: Lab, until: float) -> Person:
    roster = classroom.load(Roster)
    person = roster.person(Accounts(classroom).known(typed))
    if lab.due is None:
        raise ExplorerError(f"{lab.name} has no deadline", "Give it a `due`, or name another lab.")
    person = replace(person, extensions=person.extensions | {lab.id: until})
    classroom.save(roster.with_person(person.login, person))
    return person


def remove(classroom: Classroom, typed: str) -> None:
    accounts, roster = Accounts(classroom), classroom.load(Roster)
    accounts.remove(login := accounts.known(typed))
    if roster.people:
        classroom.save(roster.with_person(login, None))
