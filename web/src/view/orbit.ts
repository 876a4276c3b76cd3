/** A camera that circles a point. */
import { MathUtils, type PerspectiveCamera, Vector3, type Vector3Like } from "three";
import type { Ground } from "./ground";

export interface Drag {
  move?(event: PointerEvent): void;
  end?(event: PointerEvent): void;
}

const RADIANS_A_PIXEL = 0.006;
// A share of the distance.
const CLEARANCE = 0.06;

export class Orbit {
  readonly target = new Vector3(0, 0.9, 0);
  distance = 4.6;
  /** Radians about the vertical. At 0 the camera is on the +Z side, and sees a character's face. */
  yaw = 0.6;
  pitch = 0.28;
  /** The height of the floor that the target has risen with. */
  private floor = 0;

  constructor(
    private readonly camera: PerspectiveCamera,
    private readonly ground: Ground,
    private readonly changed: () => void,
  ) {
    this.place();
  }

  set(view: { target?: Vector3Like; distance?: number; yaw?: number; pitch?: number }): void {
    if (view.target) this.target.copy(view.target);
    this.distance = MathUtils.clamp(view.distance ?? this.distance, 0.1, 60);
    this.yaw = view.yaw ?? this.yaw;
    this.pitch = MathUtils.clamp(view.pitch ?? this.pitch, -0.15, 1.55);
    this.place();
  }

  /** Fits a character of this height. */
  frame(height: number, heightsAway = 2.9): void {
    this.set({ target: this.target.clone().setY(this.floor + 0.5 * height), distance: heightsAway * height });
  }

  /** Eases the target over the ground towards a moving point, whose feet are at the height `floor`. */
  follow(x: number, z: number, dt: number, floor = 0): void {
    const gap = new Vector3(x - this.target.x, floor - this.floor, z - this.target.z);
    if (gap.length() < 0.002) return;
    gap.multiplyScalar(gap.length() > 2 * this.distance ? 1 : 1 - Math.exp(-6 * dt));
    this.target.add(gap);
    this.floor += gap.y;
    this.place();
  }

  zoom(factor: number): void {
    this.set({ distance: this.distance * factor });
  }

  drag(start: PointerEvent): Drag {
    const pans = start.button === 1 || start.shiftKey;
    let last = start;
    const move = (event: PointerEvent) => {
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      if (pans) {
        const shift = new Vector3(-right, down, 0).applyQuaternion(this.camera.quaternion);
        this.set({ target: shift.multiplyScalar(0.001 * this.distance).add(this.target) });
      } else {
        this.set({ yaw: this.yaw - right * RADIANS_A_PIXEL, pitch: this.pitch + down * RADIANS_A_PIXEL });
      }
    };
    return { move };
  }

  private place(): void {
    this.camera.position.setFromSphericalCoords(this.distance, Math.PI / 2 - this.pitch, this.yaw).add(this.target);
    const { position } = this.camera;
    const lowest = this.ground.heightAt(position.x, position.z) + CLEARANCE * this.distance;
    if (!this.ground.level) position.y = Math.max(position.y, lowest);
    this.camera.lookAt(this.target);
    this.camera.updateMatrixWorld();
    this.changed();
  }
}
