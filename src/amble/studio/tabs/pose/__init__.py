"""The Pose tab: drag a few points, key the poses, and export the clip."""

from amble.studio.tabs.pose.tab import PoseTab
from amble.studio.workspace import Workspace


def open_tab(workspace: Workspace) -> PoseTab:
    return PoseTab(workspace)
