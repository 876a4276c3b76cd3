/** Placing a prop, for an action that makes a contact. */
import type { Vector3 } from "three";
import { button, note, row, select, slider } from "../../shell/controls";
import { fill, h, setText } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import { Props } from "./props";
import type { Contact, Frame, Offers, State } from "./types";

// In body sizes. A shorter drag is a click, which leaves the heading to the character.
const SHORTEST_DRAG = 0.15;
const HIGHEST = 2.4;
const ERRANDS = { walking: "Walking there.", acting: "Making the contact.", blocked: "Gave up: it got no nearer." };

export class Placing {
  readonly element = h("div.stack", { role: "group", ariaLabel: "Props", hidden: true });
  private readonly preview = new Props(0.5);
  private readonly place = button("Place", () => this.arm(!this.armed), { keys: "G" });
  private readonly heights = new Map<string, number>();
  private chosen: Contact | null = null;
  private size = 1;

  constructor(private readonly tab: Tab) {
    const { stage } = tab;
    const status = Object.assign(note(""), { role: "status", ariaLabel: "Errand" });
    const clear = button("Clear props", () => tab.call("clear_props"));
    const choices = h("div.stack");
    fill(this.element, choices, row(this.place, clear), status);
    stage.scene.add(this.preview);
    stage.hovered.listen((event) => this.armed && this.show(stage.floorAt(event), null));
    stage.toolChanged.listen(() => {
      this.place.ariaPressed = `${this.armed}`;
      this.show(null, null);
    });
    tab.on<State>("state", ({ size }) => (this.size = size));
    tab.on<Offers>("offers", ({ contacts }) => {
      this.element.hidden = !contacts.length;
      this.offer(choices, contacts, contacts.find(({ action }) => action === this.chosen?.action) ?? contacts.at(0));
    });
    tab.on<Frame>("frame", ({ hero: { errand, action, props } }) => {
      const doing = errand === "acting" && action?.held ? "Holding. Move to leave." : errand && ERRANDS[errand];
      setText(status, this.armed ? "Click the ground. Drag for a heading." : (doing ?? ""));
      if (clear.disabled !== !props.length) clear.disabled = !props.length;
    });
    tab.shortcut({ keys: "G", label: "Place a prop, and go to it", run: () => this.arm(!this.armed) });
  }

  private get armed(): boolean {
    return this.tab.stage.tool === this.tool;
  }

  private get height(): number {
    return this.chosen ? (this.heights.get(this.chosen.action) ?? this.chosen.height) : 0;
  }

  private offer(element: HTMLElement, contacts: Contact[], chosen: Contact | undefined): void {
    this.chosen = chosen ?? null;
    if (!chosen) {
      this.arm(false);
      return;
    }
    const names = contacts.map(({ action }) => action);
    const menu = select("Prop for", names, (name) => this.offer(element, contacts, contacts[names.indexOf(name)]));
    const range = { min: 0, max: HIGHEST * this.size, step: 0.01, value: this.height, unit: " m" };
    menu.set(chosen.action);
    fill(element, menu.element, slider("Height", range, (height) => this.heights.set(chosen.action, height)).element);
  }

  private arm(on: boolean): void {
    if (on ? this.chosen : this.armed) this.tab.stage.useTool(on ? this.tool : null);
  }

  private show(at: Vector3 | null, heading: number | null): void {
    const { chosen, height } = this;
    const props = at && chosen ? [{ top: [at.x, at.y + height, at.z], heading, width: chosen.width }] : [];
    this.preview.set(props, this.tab.stage.ground);
    this.tab.stage.redraw();
  }

  private readonly tool = (start: PointerEvent) => {
    const at = this.tab.stage.floorAt(start);
    if (!at) return null;
    let heading: number | null = null;
    const move = (event: PointerEvent) => {
      const way = this.tab.stage.floorAt(event)?.sub(at).setY(0);
      if (way) heading = way.length() < SHORTEST_DRAG * this.size ? null : Math.atan2(way.x, way.z);
      this.show(at, heading);
    };
    const end = () => {
      this.arm(false);
      const placing = { action: this.chosen?.action, at: [at.x, at.z], height: this.height, heading };
      void this.tab.call("place", { placing });
    };
    return { move, end };
  };
}
