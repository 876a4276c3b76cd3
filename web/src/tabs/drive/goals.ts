/** A goal for each of the recipe's own channels. */
import { spoken } from "../../project/types";
import { section, slider, toggle } from "../../shell/controls";
import { fill, h } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import type { Offers, OwnChannel, State } from "./types";

export function goalsSection(tab: Tab): HTMLElement {
  const list = h("div.stack");
  const element = Object.assign(section("Goals", list), { hidden: true });
  let controls: ReturnType<typeof goalControl>[] = [];
  let goals: State["goals"] = [];
  const show = () => {
    for (const { name, set } of controls) set(goals.find(({ channel }) => channel === name)?.values);
  };
  tab.on<Offers>("offers", ({ channels }) => {
    controls = channels.map((channel) => goalControl(tab, channel));
    element.hidden = !controls.length;
    fill(list, ...controls.map(({ element }) => element));
    show();
  });
  tab.on<State>("state", (state) => {
    goals = state.goals;
    show();
  });
  return element;
}

function goalControl(tab: Tab, { name, numbers }: OwnChannel) {
  let values = numbers.map(({ usual }) => usual);
  const send = (on: boolean) => tab.send("set_goal", { channel: name, values: on ? values : null });
  const power = toggle(`Steer ${name.replaceAll("_", " ")}`, false, send);
  const sliders = numbers.map(({ label, least, usual, most }, index) => {
    const step = 10 ** Math.floor(Math.log10(most - least || 1) - 1.7);
    const range = { min: step * Math.floor(least / step), max: step * Math.ceil(most / step), step, value: usual };
    return slider(spoken(label), range, (value) => {
      values[index] = value;
      send(true);
    });
  });
  const rows = h("div.weights", { hidden: true }, ...sliders.map(({ element }) => element));
  const set = (goal: number[] | undefined) => {
    values = goal ?? values;
    power.set(Boolean(goal));
    rows.hidden = !goal;
    for (const [index, control] of sliders.entries()) control.set(values[index]);
  };
  return { name, set, element: h("div.stack", {}, power.element, rows) };
}
