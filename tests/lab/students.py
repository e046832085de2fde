"""Scripted students, who work through the same objects as the screens do."""

from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.play.coursework import Enrolment
from tui_explorer.play.pace import FULL_SPEED
from tui_explorer.play.player import Player
from tui_explorer.play.race import perfect_opponent
from tui_explorer.play.session import Session
from tui_explorer.server.accounts import Accounts
from tui_explorer.server.registrar import Registrar
from tui_explorer.storage.home import Home
from tui_explorer.text import slug
from tui_explorer.world.game import read_moves
from tui_explorer.world.options import Options

SKILL = '[[level]]\nid = "first-steps"\n[[level.task]]\nkind = "skill"\nwithin = 0\n'


def write(folder, name, text):
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / name).write_bytes(text.encode())
    return str(path)


def serve(folder, source=None, tell=lambda news: None):
    """The server's bookkeeping, with no network."""
    (registrar := Registrar(Classroom.at(folder), source and str(source), tell)).publish({})
    return registrar


def on_server(folder, login, lab=""):
    if login not in (classroom := Classroom.at(folder)).names():
        Accounts(classroom).create(login, "no password")
    return Player(classroom.home(login), enrolment=Enrolment.on_server(classroom, login, lab))


def at_home(folder, lab, name, hand_in=None):
    home = Home.at(folder / "homes" / slug(name))
    return Player(home, enrolment=Enrolment.at_home(read_lab(str(lab)), name, home, hand_in))


def session_of(player, place=0, seed=1):
    return Session(player, player.enrolment.lab.levels[place].level(), seed)


def play(player, place=0, moves="", seed=1):
    """These moves, and then perfect ones."""
    session = session_of(player, place, seed)
    for action in read_moves(session.level, moves):
        session.move(action)
    while not session.game.over:
        session.move(perfect_opponent(session.solver).choose(session.game))
    session.results.rate(session.game)
    player.writes.flush()
    return player


def train(player, place=0, **options):
    session_of(player, place).train(Options.of(**options), FULL_SPEED).wait()
    player.writes.flush()
    return player


def right_answer(question):
    return question.best[0] if question.kind == "greedy" else f"{question.solution()[0]:f}"
