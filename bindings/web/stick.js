// Keys, or a finger or mouse dragged over the picture, as one stick.

/** By their place on the keyboard, so that any layout works. @type {Record<string, number[]>} */
const KEYS = {
  ...{ KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] },
  ...{ ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0] },
};
const [WALK, RUN] = [1.2, 3];
/** How far a drag goes for each, in CSS pixels. */
const [DEAD_ZONE, FULL_WALK, FULL_RUN] = [10, 70, 130];

export class Stick {
  /** @type {Set<string>} */
  #held = new Set();
  #running = false;
  /** @type {{id: number, from: number[], to: number[]} | undefined} */
  #drag;

  /** @param {HTMLElement} surface @param {HTMLElement} ring Shown where a drag began. */
  constructor(surface, ring) {
    addEventListener("keydown", (event) => {
      this.#running = event.shiftKey;
      if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
      this.#held.add(event.code);
      event.preventDefault();
    });
    addEventListener("keyup", (event) => {
      this.#running = event.shiftKey;
      this.#held.delete(event.code);
    });
    addEventListener("blur", () => this.#held.clear());
    surface.addEventListener("pointerdown", ({ pointerId: id, clientX: x, clientY: y }) => {
      this.#drag = { id, from: [x, y], to: [x, y] };
      surface.setPointerCapture(id);
      Object.assign(ring.style, { display: "block", left: `${x}px`, top: `${y}px` });
    });
    surface.addEventListener("pointermove", (event) => {
      if (event.pointerId === this.#drag?.id) this.#drag.to = [event.clientX, event.clientY];
    });
    /** @param {PointerEvent} event */
    const lift = (event) => {
      if (event.pointerId !== this.#drag?.id) return;
      this.#drag = undefined;
      ring.style.display = "none";
    };
    surface.addEventListener("pointerup", lift);
    surface.addEventListener("pointercancel", lift);
  }

  /** x and z in a human's m/s, or undefined while nobody steers. */
  get velocity() {
    const drag = this.#drag;
    const keys = [...this.#held].map((code) => KEYS[code]);
    const push = [0, 1].map((axis) => {
      return drag ? drag.to[axis] - drag.from[axis] : keys.reduce((sum, key) => sum + key[axis], 0);
    });
    const length = Math.hypot(...push);
    if (length <= (drag ? DEAD_ZONE : 0)) return undefined;
    const effort = drag ? (length - FULL_WALK) / (FULL_RUN - FULL_WALK) : Number(this.#running);
    const speed = WALK + (RUN - WALK) * Math.min(Math.max(effort, 0), 1);
    return push.map((part) => (part * speed) / length);
  }
}
