import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers import grid, play, random_game
from tui_explorer import ExplorerError, load_level
from tui_explorer.planning.solver import Solver
from tui_explorer.storage import scorebook
from tui_explorer.storage.scorebook import Scorebook

WRITER = """
import sys
from pathlib import Path
from tui_explorer import load_level
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.world.game import Game
book, level = Scorebook(Path(sys.argv[1])), load_level("first-steps")
for seed in range(int(sys.argv[2])):
    print(book.add(Game(level, seed, [1, 1, 2, 1, 1, 0, 1, 1]), "play"), flush=True)
"""


@pytest.fixture
def book(home):
    return Scorebook(home.scorebook)


def writer(book, games):
    return subprocess.Popen([sys.executable, "-c", WRITER, book.path, str(games)], stdout=subprocess.PIPE)


def test_reading_creates_nothing(book, home):
    assert book.entries() == []
    assert not home.data.exists()


def test_a_game_replays_after_its_level_is_edited(book, tmp_path):
    (path := tmp_path / "mine.toml").write_text('slip = 0.5\nmap = "S..X\\n...G"')
    game = random_game(load_level(path), seed=3)
    game_id = book.add(game, "play")
    path.write_text('map = "SG"')
    assert book.replay(game_id).moves == game.moves
    assert book.entries(load_level(path)) == []


def test_medals_go_by_skill(book):
    level = load_level("cliff")
    for moves in ("U" + "R" * 11 + "D", "LU" + "R" * 11 + "D", "RU" + "R" * 11 + "D", "L" * 200):
        book.add(play(level, moves), "play")
    assert [entry.medal for entry in book.rated_entries()] == ["gold", "silver", "bronze", ""]


def test_a_wasted_move_rules_out_gold_and_help_rules_out_any_medal(book):
    level = grid("S.G", "step_reward = 0")
    for moves, helped in (("RR", False), ("URR", False), ("RR", True)):
        book.add(play(level, moves), "play", helped)
    assert [entry.medal for entry in book.rated_entries()] == ["gold", "silver", ""]


def test_listing_solves_each_level_once(book, monkeypatch):
    for level in [grid("S.G"), grid("S..G")] * 3:
        book.add(play(level, "RRR"), "play")
    solved = []
    monkeypatch.setattr(scorebook, "Solver", lambda level, progress: solved.append(level) or Solver(level))
    assert [entry.par for entry in book.rated_entries()] == [9, 8] * 3
    assert len(solved) == 2


def test_a_locked_scorebook_is_blamed_on_the_lock(book, monkeypatch):
    monkeypatch.setattr(scorebook, "BUSY_SECONDS", 0)
    book.add(game := play(grid("SG"), "R"), "play")
    with closing(sqlite3.connect(book.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(ExplorerError, match="Another program is using it"):
            book.add(game, "play")
    assert book.add(game, "play") == 2


def test_two_processes_write_at_once(book):
    writers = [writer(book, 40) for _ in range(2)]
    assert [len(each.communicate()[0].split()) for each in writers] == [40, 40]
    assert len(book.entries()) == 80


def test_kill_9_loses_no_finished_game(book):
    with writer(book, 10_000) as process:
        told = [int(process.stdout.readline()) for _ in range(25)]
        process.kill()
        told += map(int, process.stdout.read().split())
    assert {entry.id for entry in book.entries()} >= set(told)


@pytest.mark.parametrize("damage", ["garbage", "inside", "foreign", "newer"])
def test_a_file_that_cannot_be_used_is_left_as_it_is(book, damage):
    book.add(play(grid("SG"), "R"), "play")
    data = book.path.read_bytes()
    if damage in ("garbage", "inside"):
        book.path.write_bytes(b"hello" * 999 if damage == "garbage" else data[:-4096] + b"\xff" * 4096)
    else:
        with closing(sqlite3.connect(book.path)) as db:
            db.execute("PRAGMA application_id = 7" if damage == "foreign" else "PRAGMA user_version = 99")
    before = book.path.read_bytes()
    with pytest.raises(ExplorerError, match=r"scores\.sqlite"):
        Scorebook(book.path).add(play(grid("SG"), "R"), "play")
    assert book.path.read_bytes() == before


def test_text_stays_text_in_sql(book):
    level = grid("SG")
    level.id = "x'); DROP TABLE games; --"
    book.add(play(level, "R"), "play")
    assert book.entries()[0].level_id == level.id
