"""One file for each kind of mission: its keys, and the state of an attempt at it."""

from typing import Any

from tui_explorer.missions.kinds import bait, blind, call, coach, drive, duel, repair, tune
from tui_explorer.missions.mission import Attempt, Spec

KINDS: dict[str, tuple[type[Spec], type[Attempt[Any]]]] = {
    "drive": (Spec, drive.Drive),
    "blind": (Spec, blind.Blind),
    "call": (call.CallSpec, call.Call),
    "tune": (tune.TuneSpec, tune.Tune),
    "coach": (coach.CoachSpec, coach.Coach),
    "bait": (bait.BaitSpec, bait.Bait),
    "repair": (repair.RepairSpec, repair.Repair),
    "duel": (duel.DuelSpec, duel.Duel),
}
