import pytest

from tui_explorer.algorithms import ALGORITHMS


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text):
        (path := tmp_path / "mine.py").write_text(text, newline="")
        return path

    yield write
    ALGORITHMS.pop("mine.py", None)
