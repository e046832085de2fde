"""The screen for each kind of mission."""

from typing import Any

from tui_explorer.missions.mission import Mission
from tui_explorer.ui.screens.missions import bait, call, repair, tune, walking
from tui_explorer.ui.screens.missions.base import MissionScreen

SCREENS: dict[str, type[MissionScreen[Any]]] = {
    "drive": walking.DriveScreen,
    "blind": walking.BlindScreen,
    "coach": walking.CoachScreen,
    "duel": walking.DuelScreen,
    "call": call.CallScreen,
    "tune": tune.TuneScreen,
    "repair": repair.RepairScreen,
    "bait": bait.BaitScreen,
}


def screen_for(mission: Mission[Any]) -> MissionScreen[Any]:
    return SCREENS[mission.kind](mission, screen_for)
