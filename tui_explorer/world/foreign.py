"""Which import reads a file that is no level. It only words a message: the user still names the format."""

import re
from pathlib import Path

from tui_explorer import files
from tui_explorer.errors import ExplorerError


def likely_format(path: Path) -> str:
    if path.suffix.lower() == ".npz" and path.is_file():
        return "mdptoolbox"
    try:
        text = files.read_text(path)[:100_000].strip()
    except ExplorerError:
        return ""
    if re.match(r"type\s+\w+\s+height", text, re.IGNORECASE):
        return "movingai"
    if re.search(r'^[ \t]*grid[ \t]*:\s*"""', text, re.MULTILINE | re.IGNORECASE):
        return "cs188"
    if text.startswith("%") and re.fullmatch(r"[%P.oG1-4\s]+", text, re.IGNORECASE):
        return "pacman"
    if (
        text.count("A") == text.count("B") == 1
        and "S" not in text
        and "=" not in text
        and re.search("[#█]", text)
    ):
        return "cs50"
    if re.fullmatch(r"[-−\d.,;\s\[\]]+", text) and re.search(r"\d", text):
        return "matrix" if re.search(r"[-−]1", text) else "digits"
    return ""
