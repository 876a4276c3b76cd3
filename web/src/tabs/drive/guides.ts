/** What the search sees, drawn around the hero, with a legend that switches each part. */
import { type Object3D, SplineCurve, Vector2 } from "three";
import { colours } from "../../shell/colours";
import { h, setText } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import { Bones, Dots, FloorMarks } from "../../view/marks";
import type { Candidate, Frame, State, Trajectory } from "./types";

const VELOCITY_SECONDS = 0.2;

function inPairs(points: Float32Array): number[] {
  return Array.from({ length: points.length / 3 }, (_, point) => (point % 2 ? point - 1 : -1));
}

export class Guides {
  private readonly wanted: FloorMarks;
  private readonly matched: FloorMarks;
  private readonly candidate: FloorMarks;
  private readonly contacts: FloorMarks;
  private readonly probes = new Dots(colours.pink);
  private readonly misfits = new Bones(colours.pink, 0.008);
  private readonly points = new Dots(colours.pink);
  private readonly vectors = new Bones(colours.pink);
  private readonly playing = h("div.playing", { role: "status", ariaLabel: "Playing" });
  private frame: Frame | null = null;
  private size = 1;

  constructor(private readonly tab: Tab) {
    const { ground } = tab.stage;
    this.wanted = new FloorMarks(colours.blue, 0.9, ground);
    this.matched = new FloorMarks(colours.accent, 0.9, ground);
    this.candidate = new FloorMarks(colours.violet, 0.9, ground);
    this.contacts = new FloorMarks(colours.green, 0.8, ground);
    const legend = h(
      "div.legend",
      { role: "group", ariaLabel: "Guides" },
      this.entry("Wanted", colours.blue, true, this.wanted),
      this.entry("Matched", colours.accent, true, this.matched),
      this.entry("Contacts", colours.green, true, this.contacts),
      this.entry("Features", colours.pink, false, this.points, this.vectors, this.probes, this.misfits),
    );
    tab.overlay.prepend(h("div.corner", {}, legend, this.playing));
    tab.stage.scene.add(this.candidate);
    // Where they coincide, the narrower mark must lie on the wider.
    this.matched.renderOrder = this.candidate.renderOrder = 1;
    tab.on<State>("state", ({ size }) => (this.size = size));
    tab.on<Frame>("frame", (frame) => (this.frame = frame));
    tab.stage.drawing.listen(() => this.frame && this.draw(this.frame));
  }

  showCandidate(candidate: Candidate | null): void {
    this.trajectory(this.candidate, candidate?.trajectory ?? null, 0.8);
  }

  private entry(name: string, colour: string, on: boolean, ...marks: Object3D[]): HTMLElement {
    const element = h("button", {}, h("i.swatch", { style: { background: colour } }), name);
    const set = (visible: boolean) => {
      for (const mark of marks) Object.assign(mark, { visible, name });
      element.ariaPressed = `${visible}`;
      this.tab.stage.redraw();
    };
    element.onclick = () => set(!marks[0].visible);
    this.tab.stage.scene.add(...marks);
    set(on);
    return element;
  }

  private draw({ hero }: Frame): void {
    const { size } = this;
    this.trajectory(this.wanted, hero.wanted, 1.35);
    this.trajectory(this.matched, hero.matched, 0.8);
    this.contacts.erase();
    for (let at = 0; at < hero.planted.length; at += 3) {
      this.contacts.disc(hero.planted[at], hero.planted[at + 2], 0.12 * size, 0.1 * size);
    }
    this.contacts.finish();
    const { points, vectors } = hero.features;
    this.points.set(points, () => ({ radius: 0.03 * size }));
    const ends = vectors.map((value, at) => (at % 6 < 3 ? value : vectors[at - 3] + VELOCITY_SECONDS * value));
    this.vectors.set(ends, inPairs(ends));
    this.probes.set(hero.probes, (point) => ({
      radius: 0.02 * size,
      colour: point % 2 ? colours.accent : colours.blue,
    }));
    this.misfits.set(hero.probes, inPairs(hero.probes));
    const source = [
      hero.clip,
      `${hero.seconds.toFixed(1)} s`,
      hero.mirrored && "mirrored",
      hero.action?.held && "held",
    ];
    setText(this.playing, hero.clip === null ? "Poses from the network" : source.filter(Boolean).join(" · "));
  }

  private trajectory(marks: FloorMarks, trajectory: Trajectory | null, boldness: number): void {
    marks.erase();
    if (trajectory) {
      const scale = boldness * this.size;
      const at = (values: Float32Array, index: number) => new Vector2().fromArray(values, 2 * index);
      const points = Array.from({ length: trajectory.points.length / 2 }, (_, index) => at(trajectory.points, index));
      const curve = new SplineCurve(points).getPoints(8 * points.length);
      marks.line(
        curve.flatMap(({ x, y }) => [x, y]),
        0.025 * scale,
      );
      for (const [index, { x, y }] of points.entries()) {
        const facing = at(trajectory.facings, index).normalize();
        marks.arrow(x, y, facing.x, facing.y, 0.12 * scale);
      }
    }
    marks.finish();
  }
}
