/** A figure of round-ended strokes on a 2D canvas: a notebook may hold more outputs than WebGL has contexts. */

export type Point = [x: number, y: number, z: number];
export type Bone = [from: number, to: number, radius: number, side: keyof typeof SIDES];

export interface View {
  target: Point;
  distance: number;
  yaw: number;
  pitch: number;
}

const SIDES = { left: "#4c9be0", right: "#f0933a", middle: "#d9d5cd" };
const NEAREST = 0.1;

export class Picture {
  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly view: View,
  ) {}

  draw(joints: Point[], bones: Bone[], path: number[]): void {
    const { pen } = this;
    pen.fillStyle = "#30343c";
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    pen.lineCap = "round";
    this.floor();
    for (let at = 0; at + 3 < path.length; at += 2) {
      this.stroke([path[at], 0, path[at + 1]], [path[at + 2], 0, path[at + 3]], 0.012, "#62d69b");
    }
    const shadow = ([x, y, z]: Point): Point => [x + 0.35 * y, 0, z - 0.45 * y];
    for (const [from, to, radius] of bones)
      this.stroke(shadow(joints[from]), shadow(joints[to]), 0.7 * radius, "#262930");
    const depth = ([from, to]: Bone) => this.project(joints[from])[2] + this.project(joints[to])[2];
    for (const [from, to, radius, side] of [...bones].sort((a, b) => depth(b) - depth(a))) {
      if (side !== "middle") this.stroke(joints[from], joints[to], 1.12 * radius, "#1c1f25");
      this.stroke(joints[from], joints[to], radius, SIDES[side]);
    }
  }

  /** Squares of one metre, fading away from the target. */
  private floor(): void {
    const [centreX, , centreZ] = this.view.target;
    const reach = 7;
    for (let x = Math.floor(centreX) - reach; x <= centreX + reach; x++) {
      for (let z = Math.floor(centreZ) - reach; z <= centreZ + reach; z++) {
        const colour = `rgb(255 255 255 / ${Math.max(0.2 * (1 - Math.hypot(x - centreX, z - centreZ) / reach), 0)})`;
        this.stroke([x, 0, z], [x + 1, 0, z], 0, colour);
        this.stroke([x, 0, z], [x, 0, z + 1], 0, colour);
      }
    }
  }

  private stroke(from: Point, to: Point, radius: number, colour: string): void {
    const { pen } = this;
    const [start, end] = [this.project(from), this.project(to)];
    if (Math.min(start[2], end[2]) < NEAREST) return;
    pen.strokeStyle = colour;
    pen.lineWidth = Math.max((4 * radius * this.focalLength()) / (start[2] + end[2]), 1);
    pen.beginPath();
    pen.moveTo(start[0], start[1]);
    pen.lineTo(end[0] + 0.01, end[1]);
    pen.stroke();
  }

  private focalLength(): number {
    return 1.7 * this.pen.canvas.height;
  }

  /** Pixels across and down, and metres deep. */
  private project(point: Point): Point {
    const { target, distance, yaw, pitch } = this.view;
    const [x, y, z] = point.map((value, axis) => value - target[axis]);
    const towards = x * Math.sin(yaw) + z * Math.cos(yaw);
    const depth = distance - towards * Math.cos(pitch) - y * Math.sin(pitch);
    const scale = this.focalLength() / depth;
    const right = x * Math.cos(yaw) - z * Math.sin(yaw);
    const up = y * Math.cos(pitch) - towards * Math.sin(pitch);
    return [this.pen.canvas.width / 2 + scale * right, this.pen.canvas.height / 2 - scale * up, depth];
  }
}
