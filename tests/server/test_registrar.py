from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.room import Roll
from tui_explorer.server.registrar import Registrar


def test_a_failed_write_of_the_board_is_logged_once_and_retried(tmp_path, caplog):
    registrar = Registrar(classroom := Classroom.at(tmp_path), "two-hours")
    (obstacle := tmp_path / "roll.json").mkdir()
    for _ in range(3):
        registrar.publish({})
    assert len(caplog.records) == 1
    obstacle.rmdir()
    registrar.publish({})
    assert classroom.load(Roll).is_live
