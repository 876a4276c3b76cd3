import { button, row } from "./controls";
import { type Child, fill, h } from "./dom";
import type { Tab } from "./tab";

/** A card over the viewport. Any of its buttons closes it. */
export function question(tab: Tab, closeLabel = "Not now") {
  const cover = h("div.cover");
  const close = () => cover.remove();
  const ask = (title: string, content: Node | string, ...choices: Child[]) => {
    const buttons = row(...choices, button(closeLabel, close));
    buttons.onclick = close;
    fill(cover, h("div.card", { role: "alert" }, h("h1", {}, title), h("div.content", {}, content), buttons));
    tab.overlay.append(cover);
  };
  return { ask, close };
}
