/** The player that src/amble/studio/notebook.py puts in a notebook. */
import { followDrag, h } from "../shell/dom";
import { type Bone, Picture, type Point, type View } from "./picture";

interface Data {
  fps: number;
  size: number;
  bones: Bone[];
  path: number[];
  /** Base64 of float32 metres. */
  hips: string;
  /** Base64 of int16 steps of `unit` from the hips. */
  joints: string;
  unit: number;
}

const data: Data = JSON.parse(document.querySelector("script")?.textContent ?? "");
const decode = (text: string) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
const hips = new Float32Array(decode(data.hips));
const around = new Int16Array(decode(data.joints));
const frames = hips.length / 3;
const jointCount = around.length / hips.length;

const canvas = h("canvas", { style: { flex: "1", "min-height": "0", width: "100%", "touch-action": "none" } });
const play = h("button", { style: { width: "56px" }, onclick: () => setPlaying(!playing) });
const scrubber = h("input", { type: "range", ariaLabel: "Frame", max: `${frames - 1}`, value: "0" });
const clock = h("span", { role: "timer" });
const bar = h("div", {}, play, scrubber, clock);
bar.style.cssText = "display: flex; align-items: center; gap: 10px; padding: 6px 10px";
scrubber.style.cssText = "flex: 1; accent-color: #ffb454";
document.body.style.cssText = `display: flex; flex-direction: column; height: 100vh; margin: 0; color-scheme: dark;
  background: #1c1f25; color: #c5cbd5; font: 12px system-ui, sans-serif; font-variant-numeric: tabular-nums`;
document.body.append(canvas, bar);

const view: View = { target: [0, 0, 0], distance: 4.6 * data.size, yaw: 0.9, pitch: 0.25 };
const picture = new Picture(canvas.getContext("2d") as CanvasRenderingContext2D, view);
let playing = false;
let inView = true;
let startedAt = 0;

function draw(): void {
  const frame = scrubber.valueAsNumber;
  const joints = Array.from({ length: jointCount }, (_, joint) => {
    const at = 3 * (frame * jointCount + joint);
    return [0, 1, 2].map((axis) => hips[3 * frame + axis] + data.unit * around[at + axis]) as Point;
  });
  // The camera follows the hips of the surrounding second, which do not sway.
  const reach = Math.min(Math.round(data.fps / 2), frame, frames - 1 - frame);
  const near = Array.from({ length: 2 * reach + 1 }, (_, index) => frame - reach + index);
  view.target = [0, 1, 2].map((axis) => near.reduce((sum, at) => sum + hips[3 * at + axis], 0) / near.length) as Point;
  picture.draw(joints, data.bones, data.path);
  clock.textContent = `${(frame / data.fps).toFixed(2)} s`;
}

function setPlaying(on: boolean): void {
  playing = on;
  play.textContent = on ? "Pause" : "Play";
  startedAt = performance.now() - (1000 * scrubber.valueAsNumber) / data.fps;
}

function animate(now: number): void {
  requestAnimationFrame(animate);
  const frame = Math.floor((Math.max(now - startedAt, 0) * data.fps) / 1000) % frames;
  if (!playing || !inView || frame === scrubber.valueAsNumber) return;
  scrubber.valueAsNumber = frame;
  draw();
}

scrubber.oninput = () => {
  setPlaying(false);
  draw();
};
canvas.onpointerdown = (start) => {
  const { yaw, pitch } = view;
  followDrag(start, ({ clientX, clientY }) => {
    view.yaw = yaw - 0.008 * (clientX - start.clientX);
    view.pitch = Math.min(Math.max(pitch + 0.008 * (clientY - start.clientY), 0), 1.5);
    draw();
  });
};
new IntersectionObserver((entries) => (inView = entries.some((entry) => entry.isIntersecting))).observe(canvas);
new ResizeObserver(() => {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  draw();
}).observe(canvas);
setPlaying(frames > 1 && !matchMedia("(prefers-reduced-motion)").matches);
requestAnimationFrame(animate);
