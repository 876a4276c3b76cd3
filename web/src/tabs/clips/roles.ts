/** Which joint has which role, with the skeleton drawn over the body to check it by. */
import { type ModelFacts, type RecipeState, spoken } from "../../project/types";
import { colours } from "../../shell/colours";
import { section, toggle } from "../../shell/controls";
import { fill, h } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import type { Body } from "../../view/figure";
import { Bones, Dots } from "../../view/marks";
import { pointOf } from "../../view/pose";
import type { Player } from "./player";

function sideColour(role: string | undefined): string {
  if (!role) return colours.grey;
  return role.startsWith("left") ? colours.blue : role.startsWith("right") ? colours.accent : colours.green;
}

export function rolesSection(tab: Tab, player: Player): HTMLElement {
  const known: { body?: Body; facts?: ModelFacts; recipe?: RecipeState } = {};
  const menus = h("div.stack.roles");
  let shown = "";

  const menu = (role: string, joint: string | null, names: string[], { roles, fixed }: RecipeState) => {
    const inferred = h("option", { value: "" }, role in roles ? "Infer it" : (joint ?? "None"));
    const choice = h("select", { ariaLabel: spoken(role), disabled: fixed }, inferred);
    choice.append(h("hr"), ...names.map((name) => h("option", { value: name }, name)));
    choice.value = roles[role] ?? "";
    choice.classList.toggle("set", role in roles);
    choice.onchange = () => tab.call("set_role", { role, joint: choice.value || null });
    const swatch = h("i.swatch", { style: { background: sideColour(role) } });
    return h("label.field", {}, h("span.grow", {}, swatch, spoken(role)), choice);
  };
  const learn = (news: typeof known) => {
    const { body, facts, recipe } = Object.assign(known, news);
    const state = JSON.stringify([body?.names, facts?.roles, recipe?.roles, recipe?.fixed]);
    if (!body || !facts || !recipe || state === shown) return;
    shown = state;
    fill(menus, ...Object.entries(facts.roles).map(([role, joint]) => menu(role, joint, body.names, recipe)));
  };
  tab.onShared<Body>("project.body", (body) => learn({ body }));
  tab.onShared<ModelFacts>("project.model", (facts) => learn({ facts }));
  tab.onShared<RecipeState>("project.recipe", (recipe) => learn({ recipe }));

  const roleOf = (name: string) => Object.entries(known.facts?.roles ?? {}).find(([, joint]) => joint === name)?.[0];
  return section("Joint roles", skeletonSwitch(tab, player, roleOf), menus);
}

function skeletonSwitch(tab: Tab, player: Player, roleOf: (joint: string) => string | undefined): HTMLElement {
  const { stage } = tab;
  const bones = new Bones(colours.white, 0.008);
  const dots = new Dots(colours.grey);
  const label = h("div.pinned", { hidden: true });
  const draw = () => {
    const { pose, figure } = player;
    bones.visible = dots.visible = shown.on;
    stage.redraw();
    if (!pose || !figure || !shown.on) return;
    bones.set(pose.positions, figure.body.parents);
    dots.set(pose.positions, (joint) => {
      const role = roleOf(figure.body.names[joint]);
      return { colour: sideColour(role), radius: figure.body.height * (role ? 0.014 : 0.006) };
    });
  };
  const shown = toggle("Show the skeleton", false, draw, { keys: "K" });
  stage.scene.add(bones, dots);
  tab.overlay.append(label);
  tab.shortcut({ keys: "K", label: "Skeleton", run: shown.flip, hint: true });
  player.posed.listen(draw);
  stage.hovered.listen((event) => {
    const { pose, figure } = player;
    const joints =
      pose && figure && shown.on ? figure.body.names.map((_, joint) => pointOf(pose.positions, joint)) : [];
    const joint = stage.pick(event, joints);
    label.hidden = joint < 0;
    if (joint < 0 || !figure) return;
    const role = roleOf(figure.body.names[joint]);
    label.textContent = figure.body.names[joint] + (role ? ` · ${spoken(role).toLowerCase()}` : "");
    stage.pin(label, joints[joint].setY(joints[joint].y + 0.03 * figure.body.height));
  });
  return shown.element;
}
