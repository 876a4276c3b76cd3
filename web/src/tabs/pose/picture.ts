/** Shapes over the viewport, in the window's pixels. They stay the same size at any distance. */
import type { Vector2 } from "three";
import type { Tab } from "../../shell/tab";

const NAMESPACE = "http://www.w3.org/2000/svg";

export function shape(tag: string, attributes: Record<string, string | number> = {}): SVGElement {
  const element = document.createElementNS(NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

export function polyline(points: Vector2[], look: string): SVGElement {
  return shape("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" "), class: look });
}

export class Picture {
  private readonly element = shape("svg", { class: "pose-picture" });

  constructor(tab: Tab) {
    tab.overlay.append(this.element);
    new ResizeObserver(() => {
      const { left, top, width, height } = tab.overlay.getBoundingClientRect();
      this.element.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    }).observe(tab.overlay);
  }

  /** Later layers are drawn over earlier ones. */
  layer(): SVGElement {
    return this.element.appendChild(shape("g"));
  }
}
