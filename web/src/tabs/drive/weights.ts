/** A slider for each channel. Its colour is the legend of the costs below it. */
import { type ModelFacts, type RecipeState, spoken } from "../../project/types";
import { seriesColour } from "../../shell/colours";
import { button, type Control, note, section, slider } from "../../shell/controls";
import { fill, h } from "../../shell/dom";
import type { Tab } from "../../shell/tab";

export function weightsSection(tab: Tab): HTMLElement {
  const list = h("div.weights");
  const reset = button("Reset weights", () => tab.call("set_weights", { weights: {} }));
  let sliders = new Map<string, Control<number>>();
  let facts: ModelFacts | null = null;
  let recipe: RecipeState | null = null;

  const make = (name: string, index: number) => {
    const change = (value: number) => tab.send("set_weights", { weights: { [name]: value } });
    const control = slider(spoken(name), { min: 0, max: 4, step: 0.05, value: 1 }, change);
    control.element.style.setProperty("--accent", seriesColour(index));
    return [name, control] as const;
  };
  const show = () => {
    if (!facts || !recipe) return;
    reset.hidden = !Object.keys(recipe.weights).length;
    const names = facts.learned ? [] : facts.channels.map(({ name }) => name);
    if (`${names}` !== `${[...sliders.keys()]}` || !list.childElementCount) {
      sliders = new Map(names.map(make));
      const fixed = facts.learned && note("A learned model keeps the weights that it was trained with.");
      fill(list, ...[...sliders.values()].map(({ element }) => element), fixed);
    }
    for (const { name, weight } of facts.channels) sliders.get(name)?.set(recipe.weights[name] ?? weight);
  };
  tab.onShared<ModelFacts>("project.model", (news) => {
    facts = news;
    show();
  });
  tab.onShared<RecipeState>("project.recipe", (news) => {
    recipe = news;
    show();
  });
  return section("Weights", list, reset);
}
