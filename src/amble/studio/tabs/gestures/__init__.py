"""The Gestures tab: show two postures, pick a move, and tune the timing at the sensor."""

from amble.studio.tabs.gestures.tab import GesturesTab
from amble.studio.workspace import Workspace


def open_tab(workspace: Workspace) -> GesturesTab:
    return GesturesTab(workspace)
