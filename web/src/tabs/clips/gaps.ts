import { button, note } from "../../shell/controls";
import { h } from "../../shell/dom";
import { question } from "../../shell/question";
import type { Tab } from "../../shell/tab";

/** Asks what motion the clips lack. */
export function gapsButton(tab: Tab): HTMLElement {
  const { ask } = question(tab, "Close");
  return button("What is missing?", async () => {
    const gaps = await tab.call<{ finding: string; cure: string }[]>("gaps");
    const entries = gaps.map(({ finding, cure }) => h("div", {}, h("p", {}, finding), note(cure)));
    if (gaps.length) ask("Motion that these clips lack", h("div.stack", {}, ...entries));
    else ask("Nothing is missing", "The clips stand, start, stop, turn, reverse and strafe.");
  });
}
