"""The Drive tab: steer the runtime's character, rewind it, and see why each search chose as it did."""

from amble.studio.tabs.drive.tab import DriveTab
from amble.studio.workspace import Workspace


def open_tab(workspace: Workspace) -> DriveTab:
    return DriveTab(workspace)
