/** A stage's ground: level, or a height field that is drawn finely near the camera's target and coarsely far from it. */
import { BufferAttribute, BufferGeometry, Plane, type Ray, Vector3 } from "three";
import { Signal } from "../shell/signal";

/** As `amble.Terrain`: rows run along z, the middle is at the origin, and the edges' heights go on for ever. */
export interface HeightField {
  heights: Float32Array;
  columns: number;
  cell: number;
}

const LEVEL = new Plane(new Vector3(0, 1, 0), 0);
const FARTHEST = 300;
// In lines of the grid: how many are all drawn to each side, and how far the target may stray before they are chosen anew.
const FINE_LINES = 64;
const STRAY_LINES = 24;
const CLIFF_SLOPE = 1.5;
// Under so much ambient light, slopes read only if they are lit as if this much steeper.
const RELIEF = 2.5;

/** The grid lines across one axis at which the ground bends. A flight of steps has few. */
class Axis {
  private readonly bends: number[];

  constructor(
    readonly count: number,
    private readonly cell: number,
    bendsAt: (line: number) => boolean,
  ) {
    const lines = Array.from({ length: count }, (_, line) => line);
    this.bends = lines.filter((line) => line === 0 || line === count - 1 || bendsAt(line));
  }

  lineAt(metres: number): number {
    return Math.min(Math.max(metres / this.cell + (this.count - 1) / 2, 0), this.count - 1);
  }

  /** Which bend is near a place, in steps of STRAY_LINES. */
  anchor(metres: number): number {
    const line = this.lineAt(metres);
    return STRAY_LINES * Math.round(this.bends.findIndex((bend) => bend >= line) / STRAY_LINES);
  }

  /** Each is a line of the grid, and where it is drawn. The outermost are drawn again at the horizon. */
  around(anchor: number): [line: number, metres: number][] {
    const kept = this.bends.filter((_, index) => {
      const stride = 2 ** Math.max(Math.ceil(Math.log2(Math.abs(index - anchor) / FINE_LINES) * 1.5), 0);
      return index % stride === 0 || index === this.bends.length - 1;
    });
    const placed = kept.map((line): [number, number] => [line, (line - (this.count - 1) / 2) * this.cell]);
    const beyond = (this.count * this.cell) / 2 + 10 * FARTHEST;
    return [[0, -beyond], ...placed, [this.count - 1, beyond]];
  }
}

export class Ground {
  readonly changed = new Signal();
  /** It has risers, which smooth shading would hide. */
  hasCliffs = false;
  private field: (HeightField & { x: Axis; z: Axis }) | null = null;
  private shape: { anchors: string; geometry: BufferGeometry } | null = null;

  get level(): boolean {
    return !this.field;
  }

  set(field: HeightField | null): void {
    this.shape?.geometry.dispose();
    this.shape = this.field = null;
    if (field) {
      const { heights, columns, cell } = field;
      const rows = heights.length / columns;
      const bends = (first: number, across: number, along: number, count: number) => {
        for (let at = first; at < first + count * along; at += along)
          if (Math.abs(heights[at - across] + heights[at + across] - 2 * heights[at]) > 1e-6) return true;
        return false;
      };
      const x = new Axis(columns, cell, (column) => bends(column, 1, columns, rows));
      const z = new Axis(rows, cell, (row) => bends(row * columns, columns, 1, columns));
      const steep = (at: number, to: number) => Math.abs(heights[to] - heights[at]) > CLIFF_SLOPE * cell;
      this.hasCliffs = heights.some((_, at) => steep(at, at + columns) || (at % columns > 0 && steep(at, at - 1)));
      this.field = { ...field, x, z };
    }
    this.changed.emit();
  }

  heightAt(x: number, z: number): number {
    if (!this.field) return 0;
    const [column, row] = [this.field.x.lineAt(x), this.field.z.lineAt(z)];
    const [left, near] = [Math.floor(column), Math.floor(row)];
    const along = (at: number) =>
      this.node(left, at) + (column - left) * (this.node(left + 1, at) - this.node(left, at));
    return along(near) + (row - near) * (along(near + 1) - along(near));
  }

  /** Where a ray first meets it. */
  hit(ray: Ray): Vector3 | null {
    const point = new Vector3();
    if (!this.field) return ray.intersectPlane(LEVEL, point);
    const under = (distance: number) => ray.at(distance, point).y <= this.heightAt(point.x, point.z);
    let [before, after] = [0, 0];
    while (!under(after)) {
      if (after > FARTHEST) return null;
      [before, after] = [after, 1.005 * after + 0.01];
    }
    for (let halving = 0; halving < 12; halving++) {
      const middle = (before + after) / 2;
      [before, after] = under(middle) ? [before, middle] : [middle, after];
    }
    return ray.at(after, point);
  }

  /** Null where it is level. Texture coordinates are metres times `perMetre`. */
  geometryAround({ x, z }: Vector3, perMetre: number): BufferGeometry | null {
    if (!this.field) return null;
    const anchors = [this.field.x.anchor(x), this.field.z.anchor(z)];
    if (this.shape?.anchors !== `${anchors}`) {
      this.shape?.geometry.dispose();
      const geometry = this.mesh(this.field.x.around(anchors[0]), this.field.z.around(anchors[1]), perMetre);
      this.shape = { anchors: `${anchors}`, geometry };
    }
    return this.shape.geometry;
  }

  private node(column: number, row: number): number {
    if (!this.field) return 0;
    const { heights, columns, z } = this.field;
    return heights[Math.min(Math.max(row, 0), z.count - 1) * columns + Math.min(Math.max(column, 0), columns - 1)];
  }

  private mesh(columns: [number, number][], rows: [number, number][], perMetre: number): BufferGeometry {
    const attribute = (size: number) =>
      new BufferAttribute(new Float32Array(size * columns.length * rows.length), size);
    const [position, normal, uv] = [attribute(3), attribute(3), attribute(2)];
    const triangles: number[] = [];
    const up = new Vector3();
    let at = 0;
    for (const [row, z] of rows) {
      for (const [column, x] of columns) {
        up.x = this.node(column - 1, row) - this.node(column + 1, row);
        up.z = this.node(column, row - 1) - this.node(column, row + 1);
        up.setY((2 * (this.field?.cell ?? 1)) / RELIEF).normalize();
        position.setXYZ(at, x, this.node(column, row), z);
        normal.setXYZ(at, up.x, up.y, up.z);
        uv.setXY(at, x * perMetre, z * perMetre);
        const before = at - columns.length;
        if (before > 0 && at % columns.length) triangles.push(before - 1, at - 1, at, before - 1, at, before);
        at++;
      }
    }
    const geometry = new BufferGeometry().setIndex(triangles).setAttribute("position", position);
    return geometry.setAttribute("normal", normal).setAttribute("uv", uv);
  }
}
