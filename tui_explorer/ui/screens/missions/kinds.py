"""The screen for each kind of mission."""

from typing import Any

from tui_explorer.missions.mission import Mission
from tui_explorer.ui.screens.missions import walking, watching
from tui_explorer.ui.screens.missions.base import MissionScreen

SCREENS: dict[str, type[MissionScreen[Any]]] = {
    "drive": walking.DriveScreen,
    "blind": walking.BlindScreen,
    "coach": walking.CoachScreen,
    "duel": walking.DuelScreen,
    "call": watching.CallScreen,
    "tune": watching.TuneScreen,
    "repair": watching.RepairScreen,
    "bait": watching.BaitScreen,
}


def screen_for(mission: Mission[Any]) -> MissionScreen[Any]:
    return SCREENS[mission.kind](mission, screen_for)
