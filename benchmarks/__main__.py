import os
import sys
import tempfile
from importlib import import_module

NAMES = ("speed", "defaults", "app")

with tempfile.TemporaryDirectory() as home:
    os.environ["TUI_EXPLORER_HOME"] = home
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        import_module(f"benchmarks.{name}").main()
