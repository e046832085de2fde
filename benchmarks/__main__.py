import os
import sys
import tempfile
from importlib import import_module

NAMES = (
    "app",
    "first_run",
    "server",
    "grading",
    "solver",
    "loops",
    "learner",
    "defaults",
    "advice",
    "sweeps",
    "features",
    "speed",
)  # JAX last: its threads do not mix with forking

with tempfile.TemporaryDirectory() as home:
    os.environ["TUI_EXPLORER_HOME"] = home
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        import_module(f"benchmarks.{name}").main()
