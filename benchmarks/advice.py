"""How often following the advice leads from bad settings to par."""

import itertools
from collections import Counter

import tui_explorer
from tests.unseen_levels import bad_settings, follow_advice, unseen_level
from tui_explorer.storage.catalogue import COURSE

CASES = 300


def main():
    needed = Counter()
    for seed in itertools.count():
        level = (
            tui_explorer.load_level(COURSE[seed // 2 % len(COURSE)])
            if seed % 2
            else unseen_level(2000 + seed, 400)
        )
        runs = follow_advice(level, bad_settings(seed))
        if runs[-1].diagnosis:
            needed["failed"] += 1
            print(f"  {level.id} {bad_settings(seed)}: {runs[-1].diagnosis}", flush=True)
        elif runs[1:]:
            needed[len(runs) - 1] += 1
        if needed.total() == CASES:
            break
    print(f"Of {CASES} settings that fell short, par came after this many pieces of advice: {dict(needed)}")
