/** Choosing the ground, and the size of its cells and heights. */
import { numberField, segmented } from "../../shell/controls";
import { fill, h } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import type { LaidGround } from "./types";

export function groundControls(tab: Tab): HTMLElement {
  const element = h("div.stack", { title: "Drop a .npy or a 16-bit .png for a height field of your own." });
  tab.on<LaidGround>("ground", ({ names, name, cell, scale, field }) => {
    tab.stage.ground.set(field);
    const choice = segmented("Ground", names, (name) => tab.call("choose_ground", { name }));
    const resize = (change: object) => tab.call("choose_ground", { name, ...change });
    const sizes = h(
      "div.pair",
      {},
      numberField("Cell", "Metres between two heights", cell, (cell) => resize({ cell })),
      numberField("Scale", "What the heights are multiplied by. White is 1", scale, (scale) => resize({ scale })),
    );
    choice.set(name);
    fill(element, choice.element, field && sizes);
  });
  return element;
}
