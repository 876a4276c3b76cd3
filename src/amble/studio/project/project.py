"""The recipe under edit, and the newest model that it has baked to."""

import threading
from contextlib import suppress
from pathlib import Path

from amble.errors import AmbleError
from amble.matching.database import KIND
from amble.matching.model import Model
from amble.matching.recipe_editing import RecipeChangedError, RecipeFile
from amble.matching.recipe_reading import check_recipe, recipe_path
from amble.studio.history import History
from amble.studio.problems import explain
from amble.studio.project.baked import Baked, Settings
from amble.studio.project.description import describe, model_body
from amble.studio.project.sources import as_source, bake, find_mesh, source_paths
from amble.studio.workspace import Workspace


class Project:
    """Get it with `workspace.shared(Project)`. After an edit, a thread bakes again and replaces `baked`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        given = workspace.given
        self._file = RecipeFile.open(given.recipes[0] if given.recipes else workspace.unused("recipe.toml"))
        self._folder = self._file.path.parent.resolve()
        settings = self._opening_settings(self._file)
        self.given_models = {path: Model.load(path) for path in given.of_kind(KIND)}
        exact_first = sorted(self.given_models, key=lambda path: self.given_models[path].database.learned)
        self.model_file = exact_first[0] if exact_first and not settings.get("sources") else None
        """Set where there are no clips to bake from, so that only weights can change."""
        self.history = History(settings)
        self._saved = settings
        self._problem: str | None = None
        self._baking = False
        self._files_changed = False
        self._lock = threading.RLock()
        self._adopt(self._first_bake(settings), None)
        self.history.listen(self._edited)
        self._show_recipe()

    @property
    def settings(self) -> Settings:
        return self.history.state

    @property
    def fixed(self) -> bool:
        """Whether the model came without its clips."""
        return self._is_fixed(self.settings)

    def edit(self, label: str, changes: Settings, *, merge: str | None = None) -> None:
        """Replace these top-level keys of the recipe. One that is left empty is removed."""
        if self.fixed and set(changes) != {"weights"}:
            raise AmbleError("This model was opened without its clips. Open its clips or its recipe to change them.")
        settings = {key: value for key, value in (self.settings | changes).items() if value or key not in changes}
        self.history.commit(label, check_recipe(settings).model_dump(exclude_unset=True), merge=merge)

    def add_sources(self, paths: list[Path]) -> None:
        """The first files replace the built-in actor or a lone model, and with no recipe, the edits made to it."""
        kept = self.settings if self.settings.get("sources") or self._workspace.given.recipes else {}
        sources = dict.fromkeys([*kept.get("sources", ()), *(as_source(path, self._folder) for path in paths)])
        # A file that is dropped again has the same name and new content.
        self._files_changed = True
        self.history.commit("adding files", kept | {"sources": list(sources)})

    def save(self, *, overwrite: bool) -> Path | None:
        """Returns None, and writes nothing, if the file has changed on disk."""
        try:
            self._file = self._file.save(self.settings, overwrite=overwrite)
        except RecipeChangedError:
            return None
        self._saved = self.settings
        self._show_recipe()
        return self._file.path

    def reload(self) -> None:
        """Take the recipe that is on disk. Undo brings the edits back."""
        file = RecipeFile.open(self._file.path)
        self._file, self._saved = file, self._opening_settings(file)
        self.history.commit("reloading the recipe", self._saved)

    def _opening_settings(self, file: RecipeFile) -> Settings:
        """Motion that was named beside a recipe takes the place of the recipe's own, as in `amble bake`."""
        settings = file.settings
        named = [as_source(path, self._folder) for path in self._workspace.given.motion]
        self._overridden: list[str] = settings.get("sources", []) if named else []
        return settings if self._overridden or not named else settings | {"sources": named}

    def _is_fixed(self, settings: Settings) -> bool:
        return self.model_file is not None and not settings.get("sources")

    def _first_bake(self, settings: Settings) -> Baked:
        """One bad file in a folder should not keep the studio shut. The page says what was left out."""
        try:
            return self._bake(settings)
        except AmbleError as error:
            with suppress(AmbleError):
                self._problem = str(error)
                return self._bake(settings | {"skip_bad": True})
            raise

    def _bake(self, settings: Settings) -> Baked:
        if self.model_file and self._is_fixed(settings):
            model = self.given_models[self.model_file]
            as_given = Baked(model, find_mesh(model.database, [self.model_file]), settings | {"weights": {}})
            return as_given.reweighed(settings) or as_given
        own = [name for name in settings.get("sources", ()) if name not in self._overridden]
        paths = [*(self._workspace.given.motion if self._overridden else ()), *source_paths(own, self._folder)]
        with self._workspace.job("Baking") as progress:
            database = bake(paths, settings, self._folder, self._workspace.folder / "cache", progress)
        onto = [recipe_path(self._folder, settings["onto"])] if settings.get("onto") else []
        return Baked(Model.from_database(database), find_mesh(database, [*onto, *paths]), settings)

    def _adopt(self, baked: Baked, before: Baked | None) -> None:
        if before is None or _looks(before) != _looks(baked):
            self._workspace.topics.publish("project.body", model_body(baked.model, baked.mesh))
        facts = describe(baked.model)
        self.baked = baked
        self._workspace.topics.publish("project.model", facts)

    def _edited(self) -> None:
        with self._lock:
            if not self._baking:
                self._baking = True
                threading.Thread(target=self._catch_up, daemon=True).start()
            self._show_recipe()

    def _catch_up(self) -> None:
        """Edits that come during a bake are baked together after it."""
        while True:
            settings = self.settings
            must_bake, self._files_changed = self._files_changed, False
            try:
                reweighed = None if must_bake else self.baked.reweighed(settings)
                self._adopt(reweighed or self._bake(settings), self.baked)
                self._problem = None
            except Exception as error:
                self._problem = explain(error)
            with self._lock:
                if self.settings is settings and not self._files_changed:
                    self._baking = False
                    self._show_recipe()
                    return

    def _show_recipe(self) -> None:
        with self._lock:
            state = {
                "file": self._file.path.name,
                "unsaved": self.settings != self._saved,
                "can_undo": self.history.undo_label is not None,
                "baking": self._baking,
                "problem": self._problem,
                "fixed": self.fixed,
                "weights": self.settings.get("weights", {}),
                "roles": self.settings.get("roles", {}),
            }
            self._workspace.topics.publish("project.recipe", state)


def _looks(baked: Baked) -> tuple[object, ...]:
    skeleton = baked.database.skeleton
    return baked.mesh, skeleton.names, skeleton.offsets.tobytes(), skeleton.rest_rotations.tobytes()
