/** Things drawn over and around a character: dots, bones, and lines on the floor. */
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  CylinderGeometry,
  DoubleSide,
  Group,
  InstancedMesh,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  SphereGeometry,
  Vector3,
} from "three";
import type { Ground } from "./ground";
import { pointOf } from "./pose";

const UP = new Vector3(0, 1, 0);
const BALL = new SphereGeometry(1, 12, 8);
const ROD = new CylinderGeometry(0.45, 1, 1, 6).translate(0, 0.5, 0);
// In metres, on uneven ground: the longest straight piece of a mark, and how far it floats.
const PIECE = 0.05;
const LIFT = 0.012;
const placer = new Object3D();

function flatMaterial(colour: string, opacity: number, onTop: boolean): MeshBasicMaterial {
  const look = { color: colour, opacity, transparent: true, toneMapped: false, fog: false, side: DoubleSide };
  return new MeshBasicMaterial({ ...look, depthTest: !onTop, depthWrite: false, forceSinglePass: true });
}

/** Copies of one shape, as many as are asked for. */
class Copies extends Group {
  private mesh: InstancedMesh | null = null;

  constructor(
    private readonly shape: BufferGeometry,
    private readonly material: MeshBasicMaterial,
  ) {
    super();
  }

  protected place(count: number, pose: (index: number) => void): InstancedMesh {
    if (!this.mesh || this.mesh.instanceMatrix.count < count) {
      this.mesh?.removeFromParent().dispose();
      this.mesh = Object.assign(new InstancedMesh(this.shape, this.material, 2 * count + 1), { frustumCulled: false });
      this.add(this.mesh);
    }
    this.mesh.count = count;
    for (let index = 0; index < count; index++) {
      pose(index);
      placer.updateMatrix();
      this.mesh.setMatrixAt(index, placer.matrix);
    }
    this.mesh.instanceMatrix.needsUpdate = true;
    return this.mesh;
  }
}

/** Balls that show through the body. */
export class Dots extends Copies {
  constructor(
    private readonly colour: string,
    private readonly radius = 0.025,
  ) {
    super(BALL, flatMaterial("white", 1, true));
    this.renderOrder = 3;
  }

  /** `points` is x y z each. `look` may give any of them its own colour and radius. */
  set(points: ArrayLike<number>, look?: (index: number) => { colour?: string; radius?: number }): void {
    const looks = Array.from({ length: points.length / 3 }, (_, index) => look?.(index));
    const mesh = this.place(looks.length, (index) => {
      placer.position.fromArray(points, 3 * index);
      placer.scale.setScalar(looks[index]?.radius ?? this.radius);
    });
    for (const [index, own] of looks.entries()) mesh.setColorAt(index, new Color(own?.colour ?? this.colour));
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }
}

/** Tapering rods that show through the body: a skeleton from positions alone, or arrows. */
export class Bones extends Copies {
  constructor(
    colour: string,
    private readonly radius = 0.012,
    opacity = 0.9,
  ) {
    super(ROD, flatMaterial(colour, opacity, true));
    this.renderOrder = 2;
  }

  /** One rod to each point from its parent. A parent of -1 makes none. */
  set(points: ArrayLike<number>, parents: ArrayLike<number>): void {
    const children = Array.from(parents, (_, index) => index).filter((index) => parents[index] >= 0);
    this.place(children.length, (index) => {
      placer.position.fromArray(points, 3 * parents[children[index]]);
      const along = pointOf(points, children[index]).sub(placer.position);
      placer.scale.set(this.radius, along.length(), this.radius);
      placer.quaternion.setFromUnitVectors(UP, along.normalize());
    });
  }
}

/** Flat shapes on the floor. Points are (x, z). Call `erase`, draw, and then `finish`. */
export class FloorMarks extends Mesh {
  private corners: number[] = [];

  constructor(
    colour: string,
    opacity = 0.9,
    private readonly ground?: Ground,
  ) {
    super(new BufferGeometry(), flatMaterial(colour, opacity, false));
    this.frustumCulled = false;
    this.erase().finish();
  }

  erase(): this {
    this.corners = [];
    return this;
  }

  line(points: ArrayLike<number>, width: number): this {
    for (let at = 0; at + 3 < points.length; at += 2) {
      const [x, z, toX, toZ] = [points[at], points[at + 1], points[at + 2], points[at + 3]];
      const scale = width / 2 / (Math.hypot(toX - x, toZ - z) || 1);
      const [sideX, sideZ] = [(toZ - z) * scale, (x - toX) * scale];
      const pieces = this.ground?.level === false ? Math.min(Math.ceil(Math.hypot(toX - x, toZ - z) / PIECE), 100) : 1;
      const edge = (piece: number, side: number) => [
        x + ((toX - x) * piece) / pieces + side * sideX,
        z + ((toZ - z) * piece) / pieces + side * sideZ,
      ];
      for (let piece = 0; piece < pieces; piece++)
        this.polygon([...edge(piece, 1), ...edge(piece, -1), ...edge(piece + 1, -1), ...edge(piece + 1, 1)]);
    }
    return this;
  }

  /** A disc, or with `inner` a ring. */
  disc(x: number, z: number, radius: number, inner = 0): this {
    const sides = 24;
    const at = (side: number, reach: number) => {
      const angle = (2 * Math.PI * side) / sides;
      return [x + reach * Math.cos(angle), z + reach * Math.sin(angle)];
    };
    for (let side = 0; side < sides; side++) {
      this.polygon([...at(side, inner), ...at(side, radius), ...at(side + 1, radius), ...at(side + 1, inner)]);
    }
    return this;
  }

  /** An arrowhead at (x, z) that points along the unit vector (alongX, alongZ). */
  arrow(x: number, z: number, alongX: number, alongZ: number, size: number): this {
    const at = (ahead: number, aside: number) => [
      x + size * (ahead * alongX + aside * alongZ),
      z + size * (ahead * alongZ - aside * alongX),
    ];
    return this.polygon([...at(1, 0), ...at(-0.6, 0.65), ...at(-0.2, 0), ...at(-0.6, -0.65)]);
  }

  finish(): void {
    let corners = this.geometry.getAttribute("position") as BufferAttribute | undefined;
    if (!corners || corners.array.length < this.corners.length) {
      this.geometry.dispose();
      corners = new BufferAttribute(new Float32Array(2 * this.corners.length + 9), 3);
      this.geometry = new BufferGeometry().setAttribute("position", corners);
    }
    corners.set(this.corners).needsUpdate = true;
    this.geometry.setDrawRange(0, this.corners.length / 3);
  }

  private polygon(points: number[]): this {
    for (let at = 2; at + 3 < points.length; at += 2) {
      for (const corner of [0, at, at + 2]) {
        const [x, z] = [points[corner], points[corner + 1]];
        this.corners.push(x, this.ground?.level === false ? this.ground.heightAt(x, z) + LIFT : 0.002, z);
      }
    }
    return this;
  }
}
