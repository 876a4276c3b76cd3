/** Arrows that move the selection along an axis, and rings that turn it about one. */
import { Vector2, Vector3 } from "three";
import { fill } from "../../shell/dom";
import type { Stage } from "../../view/stage";
import { type Picture, polyline, shape } from "./picture";
import type { Puppet } from "./puppet";

/** What a drag has done so far. `turn` is a rotation vector. */
export type Change = { shift?: Vector3; turn?: Vector3 };

const AXES = { x: new Vector3(1, 0, 0), y: new Vector3(0, 1, 0), z: new Vector3(0, 0, 1) };
const [ARROW_START, ARROW_END, RING, REACH_PIXELS, STEPS] = [30, 76, 62, 7, 48];

interface Stroke {
  name: string;
  axis: Vector3;
  /** On screen, close together. A ring's go round its axis the right-handed way. */
  places: Vector2[];
}

export class Gizmo {
  private readonly layer: SVGElement;

  constructor(
    private readonly stage: Stage,
    private readonly puppet: Puppet,
    picture: Picture,
  ) {
    this.layer = picture.layer();
    stage.drawing.listen(() => this.draw());
    puppet.changed.listen(() => this.draw());
  }

  /** If the pointer is on an arrow or a ring: the change that dragging it by some pixels makes. */
  grab({ clientX, clientY }: MouseEvent): ((pixels: Vector2) => Change) | null {
    const pointer = new Vector2(clientX, clientY);
    const [nearest] = this.strokes()
      .flatMap((stroke) => stroke.places.map((place, index) => ({ ...stroke, index, gap: place.distanceTo(pointer) })))
      .sort((one, other) => one.gap - other.gap);
    if (!nearest || nearest.gap > REACH_PIXELS) return null;
    const { axis, places, index } = nearest;
    const before = Math.min(index, places.length - 2);
    const along = places[before + 1].clone().sub(places[before]);
    if (this.puppet.view.tool === "Rotate") {
      return (pixels) => ({ turn: axis.clone().multiplyScalar(pixels.dot(along.normalize()) / RING) });
    }
    const metres = (this.metresAPixel() * (ARROW_END - ARROW_START)) / STEPS / along.lengthSq();
    return (pixels) => ({ shift: axis.clone().multiplyScalar(pixels.dot(along) * metres) });
  }

  private metresAPixel(): number {
    const { camera, canvas } = this.stage;
    const depth = -this.puppet.pivot.applyMatrix4(camera.matrixWorldInverse).z;
    return (2 * depth * Math.tan((camera.fov * Math.PI) / 360)) / canvas.clientHeight;
  }

  private strokes(): Stroke[] {
    if (!this.puppet.selected.length) return [];
    const { pivot, view } = this.puppet;
    const scale = this.metresAPixel();
    const toCamera = this.stage.camera.position.clone().sub(pivot).normalize();
    const strokes = Object.entries(AXES).map(([name, axis]) => {
      const facing = toCamera.clone().projectOnPlane(axis);
      // Only a ring's near half can be held, unless it is seen square on. An arrow seen end on cannot.
      const endOn = facing.length() < 0.25;
      const front = (endOn ? new Vector3(axis.y, axis.z, axis.x) : facing).setLength(RING);
      const offset = (share: number) =>
        view.tool === "Rotate"
          ? front.clone().applyAxisAngle(axis, (share - 0.5) * Math.PI * (endOn ? 2 : 1.2))
          : axis.clone().multiplyScalar(ARROW_START + share * (ARROW_END - ARROW_START));
      const places = Array.from({ length: endOn && view.tool === "Move" ? 0 : STEPS + 1 }, (_, step) =>
        this.stage.toScreen(pivot.clone().addScaledVector(offset(step / STEPS), scale)),
      );
      return { name, axis, places: places.filter((place) => place !== null) };
    });
    return strokes.filter(({ places }) => places.length > 1);
  }

  private draw(): void {
    const shapes = this.strokes().flatMap(({ name, places }) => {
      const line = polyline(places, `axis ${name}`);
      if (this.puppet.view.tool === "Rotate") return [line];
      const [start, { x, y }] = [places[0], places[places.length - 1]];
      const transform = `translate(${x} ${y}) rotate(${(Math.atan2(y - start.y, x - start.x) * 180) / Math.PI})`;
      return [line, shape("path", { d: "M4 0L-7 4.5V-4.5z", transform, class: `head ${name}` })];
    });
    fill(this.layer, ...shapes);
  }
}
