/** Draws the points, and finds the ones under the pointer. */
import { Box2, Vector2 } from "three";
import { fill, h, setText } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import { Picture, polyline, shape } from "./picture";
import type { Puppet } from "./puppet";

const RADIUS = { main: 8, small: 4.5, fine: 3 };
const REACH_PIXELS = 4;

export class Handles {
  readonly picture: Picture;
  private readonly layer: SVGElement;
  private readonly label = h("div.pinned.pose-label", { hidden: true });

  constructor(
    private readonly tab: Tab,
    private readonly puppet: Puppet,
  ) {
    this.picture = new Picture(tab);
    this.layer = this.picture.layer();
    tab.overlay.append(this.label);
    tab.stage.drawing.listen(() => this.draw());
    puppet.changed.listen(() => this.draw());
  }

  /** The point whose centre is nearest to the pointer, of those that it is on; or -1. */
  at({ clientX, clientY }: MouseEvent): number {
    const pointer = new Vector2(clientX, clientY);
    let found = { point: -1, gap: Infinity };
    for (const point of this.puppet.shown) {
      const gap = this.onScreen(point)?.distanceTo(pointer) ?? Infinity;
      if (gap < this.radius(point) + REACH_PIXELS && gap < found.gap - 1) found = { point, gap };
    }
    return found.point;
  }

  within(corners: Vector2[]): number[] {
    const box = new Box2().setFromPoints(corners);
    return this.puppet.shown.filter((point) => box.containsPoint(this.onScreen(point) ?? new Vector2(Infinity, 0)));
  }

  /** Shows a point's name, or with -1 none. */
  name(point: number): void {
    this.label.hidden = point < 0;
    if (point < 0) return;
    setText(this.label, this.puppet.points[point].name);
    this.tab.stage.pin(this.label, this.puppet.place(point));
  }

  private radius(point: number): number {
    return RADIUS[this.puppet.points[point].kind ?? "fine"];
  }

  private onScreen(point: number): Vector2 | null {
    return this.tab.stage.toScreen(this.puppet.place(point));
  }

  private draw(): void {
    const { shown, points, pose, selected } = this.puppet;
    const links: SVGElement[] = [];
    const dots: SVGElement[] = [];
    for (const point of shown) {
      const { name, kind, parent } = points[point];
      const at = this.onScreen(point);
      if (!at || !pose) continue;
      const above = shown.includes(parent) && this.onScreen(parent);
      if (above) links.push(polyline([above, at], "link"));
      const state = pose.locked.includes(point) ? "locked" : pose.active.includes(point) ? "active" : "adapting";
      const look = ["point", kind, state, selected.includes(point) ? "selected" : ""].join(" ").trim();
      const radius = this.radius(point);
      // A lock is a square, so that it does not show by colour alone.
      const box = { x: at.x - radius, y: at.y - radius, width: 2 * radius, height: 2 * radius };
      dots.unshift(shape("rect", { ...box, rx: state === "locked" ? 1 : radius, class: look, "aria-label": name }));
    }
    fill(this.layer, ...links, ...dots);
  }
}
