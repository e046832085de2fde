"""One short file for each algorithm. Start reading at q_learning.py.

Every file here is imported, so that it can register itself.
"""

import pkgutil
from importlib import import_module

from tui_explorer.algorithms.registry import ALGORITHMS, EXPLORATIONS

__all__ = ["ALGORITHMS", "EXPLORATIONS"]

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
