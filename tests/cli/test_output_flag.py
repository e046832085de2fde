import pytest

from tests.helpers import cli, refusal

GENERATE = ("generate", "maze", "--size", 5)


@pytest.fixture(params=["generate", "import", "scores"])
def command(request, tmp_path):
    (maze := tmp_path / "mäze.txt").write_text("A B")
    return {
        "generate": (GENERATE, "out.toml"),
        "import": (("import", maze, "--from", "cs50"), "out.toml"),
        "scores": (("scores", "--csv"), "out.csv"),
    }[request.param]


def test_the_file_holds_what_would_be_printed_and_may_be_written_again(command, tmp_path):
    arguments, name = command
    for _ in range(2):
        result = cli(*arguments, "--output", tmp_path / name)
        assert (result.exit_code, result.stdout) == (0, "")
        assert (tmp_path / name).read_bytes() == cli(*arguments).stdout_bytes


@pytest.mark.parametrize(("name", "text"), [("essay.txt", "Dear"), ("lab.toml", '[[level]]\nid = "cliff"')])
def test_a_file_of_another_kind_is_kept(command, tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    assert "a file of another kind" in refusal(*command[0], "--output", path)
    assert path.read_text() == text


def test_a_level_that_powershell_spoiled_is_replaced(tmp_path):
    (path := tmp_path / "maze.toml").write_text(cli(*GENERATE).stdout, encoding="utf-16")
    cli(*GENERATE, "--output", path)
    assert cli("check", path).exit_code == 0
