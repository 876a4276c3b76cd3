/** Saving the recipe, adding files, and what to do when either goes wrong. For the half of a `ProjectTab`. */
import { button, row, section } from "../shell/controls";
import { h, setText } from "../shell/dom";
import { toast } from "../shell/notices";
import { question } from "../shell/question";
import type { Tab } from "../shell/tab";
import type { RecipeState } from "./types";

function reportProblems(tab: Tab): void {
  const { ask, close } = question(tab);
  tab.onShared<RecipeState>("project.recipe", ({ baking, problem, can_undo }) => {
    if (baking || !problem) return close();
    ask(
      "This does not bake",
      problem,
      can_undo && button("Undo the change", () => tab.call("undo"), { primary: true }),
      problem.includes("--skip-bad") && button("Skip bad files", () => tab.call("skip_bad_files")),
    );
  });
}

export function recipeSection(tab: Tab): HTMLElement {
  const conflict = question(tab);
  let file = "";
  const save = async (overwrite = false) => {
    const path = await tab.call<string | null>("save_recipe", { overwrite });
    if (path) return toast(`Saved ${path}`);
    conflict.ask(
      `${file} has changed on disk`,
      "Something else wrote to it after the studio read it. If you load theirs, Undo brings yours back.",
      button("Load theirs", () => tab.call("reload_recipe"), { primary: true }),
      button("Overwrite it", () => save(true)),
    );
  };
  const status = h("p.note", { role: "status", ariaLabel: "Recipe" });
  const saveButton = button("Save", save);
  const exportButton = button("Export model", async () => toast(`Wrote ${await tab.call<string>("export_model")}`));
  const addButton = button("Add files", () => tab.addFiles());

  tab.onShared<RecipeState>("project.recipe", (recipe) => {
    const { unsaved, baking, problem } = recipe;
    file = recipe.file;
    setText(status, `${file} · ${baking ? "baking…" : problem ? "does not bake" : unsaved ? "unsaved" : "no changes"}`);
    saveButton.classList.toggle("primary", unsaved);
    exportButton.disabled = baking || problem !== null;
  });
  reportProblems(tab);
  tab.acceptFiles("Drop clips or folders to bake them", (names) => tab.call("add_files", { names }));
  tab.shortcut({ keys: "Ctrl+S", label: "Save the recipe", run: save });
  const element = section("Recipe", status, row(saveButton, addButton, exportButton));
  element.classList.add("foot");
  return element;
}
