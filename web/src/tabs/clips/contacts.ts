/** Marking the moment at which a joint meets a prop, which makes an action that can be played at a place. */
import type { ModelFacts, RecipeState } from "../../project/types";
import { button, note, row, select, textField } from "../../shell/controls";
import { h } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import type { Body } from "../../view/figure";
import type { Player } from "./player";

const USUAL = ["hips", "left_hand", "right_hand", "left_toe", "right_toe"];

export function contactTools(tab: Tab, player: Player): HTMLElement {
  const action = textField("Action", "An action, such as sit");
  const known = { roles: [] as string[], joints: [] as string[] };
  let joint = "";
  const menu = select("Touches with", [], (name) => (joint = name));
  const learn = (news: Partial<typeof known>) => {
    const { roles, joints } = Object.assign(known, news);
    const names = [...new Set([...roles, ...joints])];
    if (!names.includes(joint)) joint = "";
    menu.setOptions(names);
    menu.set(joint || names[0]);
  };
  const mark = async () => {
    const { frame, selection } = tab.timeline;
    if (!player.clip || !action.value.trim()) return action.focus();
    const span = selection && [selection.start, selection.stop];
    await tab.call("mark_contact", {
      name: player.clip.name,
      action: action.value.trim(),
      joint: joint || known.roles[0],
      frame,
      span,
    });
    action.blur();
  };
  action.classList.add("grow");
  action.onkeydown = ({ key }) => key !== "Enter" || void mark();
  const advice = note("At the playhead. A range after it is the hold; one around it is the whole action.");
  const element = h("div.stack", {}, row(action, button("Contact", mark, { keys: "C" })), menu.element, advice);
  tab.onShared<ModelFacts>("project.model", ({ roles }) => learn({ roles: USUAL.filter((role) => roles[role]) }));
  tab.onShared<Body>("project.body", ({ names }) => learn({ joints: names }));
  tab.onShared<RecipeState>("project.recipe", ({ fixed }) => (element.hidden = fixed));
  tab.shortcut({ keys: "C", label: "Contact with a prop", run: mark });
  return element;
}
