"""The calls that every tab on the project has."""

from amble.errors import AmbleError
from amble.formats.folders import MOTION_SUFFIXES
from amble.studio.project.project import Project
from amble.studio.tab import Tab, call, slow_call


class ProjectTab(Tab):
    project: Project

    def prepare(self) -> None:
        self.project = self.workspace.shared(Project)
        self.use_history(self.project.history)

    @call
    def add_files(self, names: list[str]) -> None:
        """`names` are uploads. An ASF skeleton or a glTF buffer among them is read through the file beside it."""
        paths = [path for path in map(self.workspace.writable, names) if path.suffix.lower() in MOTION_SUFFIXES]
        if not paths:
            raise AmbleError(f"None of these files holds motion. amble reads {', '.join(MOTION_SUFFIXES)}.")
        self.project.add_sources(paths)

    @call
    def skip_bad_files(self) -> None:
        self.project.edit("skipping bad files", {"skip_bad": True})

    @call
    def save_recipe(self, overwrite: bool = False) -> str | None:
        path = self.project.save(overwrite=overwrite)
        return None if path is None else str(path)

    @call
    def reload_recipe(self) -> None:
        self.project.reload()

    @slow_call
    def export_model(self) -> str:
        path = self.workspace.unused("model.amble")
        self.project.baked.model.save(path)
        return str(path)
