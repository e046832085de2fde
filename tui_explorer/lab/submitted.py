"""The marks for what was sent in, and whose each file is."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.class_list import site_id
from tui_explorer.lab.copies import find_copies
from tui_explorer.lab.grading import Grader
from tui_explorer.lab.hand_in import Body
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.marks import ABSENT, Mark
from tui_explorer.lab.roster import Person, Roster, name_words
from tui_explorer.lab.standing import no_standing
from tui_explorer.lab.submissions import Submission
from tui_explorer.progress import Progress
from tui_explorer.text import plain, slug


def submitted_marks(
    lab: Lab, submissions: list[Submission], roster: Roster, progress: Progress
) -> list[Mark]:
    """One for each submission, and one for each person on the list who sent none."""
    grader, senders, marks, graded = Grader(lab), Senders(roster), list[Mark](), dict[int, Body]()
    for place, submission in enumerate(submissions):
        progress(place / len(submissions))
        (person, doubt), body = senders.of(submission), submission.content
        try:
            if isinstance(body, ExplorerError):
                raise body
            standing, graded[place] = grader.grade(body, person.due(lab)), body
        except ExplorerError as error:
            standing = no_standing(lab, submission.file, error)
        if submission.is_late:
            standing = replace(standing, late=standing.done)
        if (
            place in graded
            and person in roster.people
            and name_words(standing.name).isdisjoint(name_words(f"{person.name} {person.login}"))
        ):
            standing, doubt = replace(standing, name=person.name), f"the name in it is {standing.name}"
        marks.append(_noted(Mark(person, standing, submission=submission), doubt))

    files_of = Counter(marks[place].person.login for place in graded)
    for place, others in find_copies(lab, graded).items():
        mark = marks[place]
        names = [
            _told_apart(marks[other], mark)
            for other in others
            if marks[other].person.login != mark.person.login
        ]
        marks[place] = mark._replace(copy_of=list(dict.fromkeys(names)))
    for place in graded:
        if (count := files_of[marks[place].person.login]) > 1:
            marks[place] = _noted(
                marks[place], f"{submissions[place].file} is one of {count} files with this name"
            )
    present = {mark.person.login for mark in marks}
    return marks + [
        Mark(each, no_standing(lab, each.name, ABSENT)) for each in roster.people if each.login not in present
    ]


def _noted(mark: Mark, note: str) -> Mark:
    return mark._replace(
        standing=replace(mark.standing, problem="; ".join(filter(None, (mark.standing.problem, note))))
    )


def _told_apart(other: Mark, mark: Mark) -> str:
    return (
        other.submission.file
        if other.submission and other.standing.name == mark.standing.name
        else other.standing.name
    )


class Senders:
    """The site's number tells who sent a file. Failing that a name does, if it fits just one person."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._by_number = {
            (site, site_id(site, layout, each)): each
            for site, layout in roster.layouts.items()
            for each in roster.people
        }
        self._by_name: dict[frozenset[str], list[Person]] = defaultdict(list)
        for each in roster.people:
            for words in {name_words(each.name), name_words(each.login)}:
                self._by_name[words].append(each)

    def of(self, submission: Submission) -> tuple[Person, str]:
        """With what is in doubt, if anything."""
        name, sender = (
            plain(submission.content.name) if isinstance(submission.content, Body) else "",
            submission.sender,
        )
        if sender and sender.site in self._roster.layouts:
            fitting = [person] if (person := self._by_number.get((sender.site, sender.number))) else []
        else:
            fitting = (sender and self._by_name[name_words(sender.name)]) or self._by_name[name_words(name)]
        if len(fitting) == 1:
            return fitting[0], ""
        stranger = (
            Person(f"number {sender.number}", sender.name)
            if sender
            else Person(slug(name) or submission.file, name)
        )
        doubt = f"{len(fitting)} on the class list have this name" if fitting else "not on the class list"
        return stranger, doubt if self._roster.people else ""
