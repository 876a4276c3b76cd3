/** What a timeline shows, and the drawing of its ruler and curves. Everything is in frames. */

export interface Range {
  start: number;
  /** One past the last frame. */
  stop: number;
  label: string;
  colour: string;
  selected?: boolean;
  click?(): void;
}

export interface Marker {
  frame: number;
  label: string;
  colour: string;
  selected?: boolean;
  click?(): void;
  /** Makes it draggable, and gets the frame where it is let go. */
  move?(frame: number): void;
}

export interface Lane {
  label: string;
  ranges?: Range[];
  markers?: Marker[];
  /** One value a frame, from 0 to `max` (1 unless given). */
  curve?: { values: ArrayLike<number>; colour: string; max?: number };
}

/** The frames that are in view. */
export interface Window {
  start: number;
  stop: number;
}

export const RULER_PIXELS = 24;
export const LANE_PIXELS = 22;
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600];

export function speedLane(speeds: Float32Array): Lane {
  const fastest = speeds.reduce((most, speed) => Math.max(most, speed), 0);
  return {
    label: `Speed, to ${fastest.toFixed(1)} m/s`,
    curve: { values: speeds, colour: "#5cb8ff88", max: Math.max(fastest, 1) },
  };
}

export function contactLanes(contacts: { leg: string; values: Float32Array }[]): Lane[] {
  return contacts.map(({ leg, values }) => ({
    label: `Contact, ${leg.replaceAll("_", " ")}`,
    curve: { values, colour: "#62d69b88", max: 1.6 },
  }));
}

export function drawLanes(canvas: HTMLCanvasElement, lanes: Lane[], view: Window, fps: number): void {
  const width = canvas.clientWidth;
  const height = RULER_PIXELS + lanes.length * LANE_PIXELS;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen || !width) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const pixelsAFrame = width / (view.stop - view.start);
  const step = TICK_SECONDS.find((seconds) => seconds * fps * pixelsAFrame > 64) ?? 3600;
  pen.font = "10px Inter, sans-serif";
  for (let tick = Math.ceil(view.start / fps / step); tick * step * fps < view.stop; tick++) {
    const x = Math.round((tick * step * fps - view.start) * pixelsAFrame);
    pen.fillStyle = "#ffffff14";
    pen.fillRect(x, 6, 1, height);
    pen.fillStyle = "#8d95a3";
    pen.fillText(`${Number((tick * step).toFixed(1))} s`, x + 5, 15);
  }
  for (const [index, { curve }] of lanes.entries()) {
    const top = RULER_PIXELS + index * LANE_PIXELS;
    pen.fillStyle = "#ffffff0d";
    pen.fillRect(0, top, width, 1);
    if (curve) drawCurve(pen, curve, view, width, top + LANE_PIXELS - 3);
  }
}

/** Each column shows the most of the frames under it, so that no spike is lost in a long clip. */
function drawCurve(
  pen: CanvasRenderingContext2D,
  curve: Required<Lane>["curve"],
  view: Window,
  width: number,
  base: number,
) {
  const frameAt = (x: number) => Math.floor(view.start + (x * (view.stop - view.start)) / width);
  pen.fillStyle = curve.colour;
  pen.beginPath();
  for (let x = 0; x < width; x++) {
    let most = 0;
    for (let frame = frameAt(x); frame < Math.max(frameAt(x + 1), frameAt(x) + 1); frame++) {
      most = Math.max(most, curve.values[frame] || 0);
    }
    if (most) pen.rect(x, base, 1, -Math.min(most / (curve.max ?? 1), 1) * (LANE_PIXELS - 7));
  }
  pen.fill();
}
