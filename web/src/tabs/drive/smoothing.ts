/** The server's 60 Hz never quite beats with the display, so poses are drawn about a frame late, and interpolated. */
import { Quaternion } from "three";
import type { Pose } from "../../view/pose";
import type { Frame, Standing } from "./types";

export type Figures = { hero: Standing } & Pick<Frame, "rivals" | "crowd">;

const FPS = 60;
const KEPT = 6;
const FRAMES_LATE = 0.75;
const CATCH_UP_SECONDS = 0.3;

export class Smoother {
  private frames: Frame[] = [];
  /** In frame numbers. */
  private clock = 0;

  add(frame: Frame, paused: boolean): void {
    const gap = frame.number - (this.frames.at(-1)?.number ?? -Infinity);
    if (paused || gap < 0 || gap > KEPT) this.frames = [];
    if (gap === 0) this.frames.pop();
    this.frames = [...this.frames.slice(1 - KEPT), frame];
  }

  /** Returns whether the figures have moved. */
  advance(dt: number): boolean {
    const { frames, clock } = this;
    if (!frames.length) return false;
    const newest = frames[frames.length - 1].number;
    const free = clock + dt * FPS;
    const pulled = free + (newest - FRAMES_LATE - free) * Math.min(dt / CATCH_UP_SECONDS, 1);
    this.clock = Math.min(Math.max(pulled, frames[0].number), newest);
    return this.clock !== clock;
  }

  figures(): Figures | null {
    const { frames, clock } = this;
    const later = frames.findIndex(({ number }) => number >= clock);
    if (later <= 0) return frames.at(later) ?? null;
    const [from, to] = [frames[later - 1], frames[later]];
    const amount = (clock - from.number) / (to.number - from.number);
    const standing = (a: Standing | null | undefined, b: Standing): Standing => {
      if (!a) return b;
      const partner = b.partner && standing(a.partner, b.partner);
      return { ...b, ...between(a, b, amount), root: mix(a.root, b.root, amount), partner };
    };
    return {
      hero: standing(from.hero, to.hero),
      rivals: Object.fromEntries(Object.entries(to.rivals).map(([key, own]) => [key, standing(from.rivals[key], own)])),
      crowd: from.crowd && to.crowd ? between(from.crowd, to.crowd, amount) : to.crowd,
    };
  }
}

function mix(from: Float32Array, to: Float32Array, amount: number): Float32Array {
  return from.map((value, at) => value + amount * (to[at] - value));
}

function between(from: Pose, to: Pose, amount: number): Pose {
  if (from.positions.length !== to.positions.length) return to;
  const rotations = new Float32Array(to.rotations.length);
  const [a, b] = [from.rotations as unknown as number[], to.rotations as unknown as number[]];
  for (let at = 0; at < rotations.length; at += 4)
    Quaternion.slerpFlat(rotations as unknown as number[], at, a, at, b, at, amount);
  return { positions: mix(from.positions, to.positions, amount), rotations };
}
