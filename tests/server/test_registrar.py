from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.room import Roll
from tui_explorer.server.registrar import Registrar


def test_a_failed_write_of_the_board_is_told_once_and_retried(tmp_path):
    registrar = Registrar(classroom := Classroom.at(tmp_path), "two-hours", (told := []).append)
    (obstacle := tmp_path / "roll.json").mkdir()
    for _ in range(3):
        registrar.publish({})
    assert len(told) == 1 and "may not be saved" in told[0]
    obstacle.rmdir()
    registrar.publish({})
    assert classroom.load(Roll).is_live
