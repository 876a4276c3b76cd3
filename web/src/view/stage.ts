/** One tab's part of the viewport: its scene, its camera, and what the pointer does there. */
import { Group, PerspectiveCamera, Plane, type Ray, Raycaster, Vector2, Vector3, type Vector3Like } from "three";
import { Signal } from "../shell/signal";
import { Ground } from "./ground";
import { type Drag, Orbit } from "./orbit";
import type { Viewport } from "./viewport";

type Pointer = { clientX: number; clientY: number };

export class Stage {
  /** Call `redraw` after changing anything in it. */
  readonly scene = new Group();
  readonly camera = new PerspectiveCamera(35, 1, 0.03, 300);
  readonly orbit: Orbit;
  readonly ground = new Ground();
  /** Gets each press of the left button. If it returns no drag, the camera orbits. */
  tool: ((event: PointerEvent) => Drag | null) | null = null;
  readonly toolChanged = new Signal();
  readonly hovered = new Signal<[PointerEvent]>();
  readonly doubleClicked = new Signal<[MouseEvent]>();
  /** Just before the stage is drawn: the time to move HTML that follows the scene. */
  readonly drawing = new Signal();

  constructor(private readonly viewport: Viewport) {
    this.orbit = new Orbit(this.camera, this.ground, () => this.redraw());
    this.ground.changed.listen(() => this.orbit.set({}));
  }

  get canvas(): HTMLCanvasElement {
    return this.viewport.canvas;
  }

  redraw(): void {
    this.viewport.redraw();
  }

  /** For tools that take turns, each of which the user arms. */
  useTool(tool: Stage["tool"]): void {
    this.tool = tool;
    this.canvas.style.cursor = tool ? "crosshair" : "";
    this.toolChanged.emit();
  }

  rayAt({ clientX, clientY }: Pointer): Ray {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster.ray;
  }

  floorAt(pointer: Pointer): Vector3 | null {
    return this.ground.hit(this.rayAt(pointer));
  }

  /** The point under the pointer that is as deep in the view as `anchor`. */
  pointAt(pointer: Pointer, anchor: Vector3): Vector3 {
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.camera.getWorldDirection(new Vector3()), anchor);
    return this.rayAt(pointer).intersectPlane(plane, new Vector3()) ?? anchor.clone();
  }

  /** Where a point shows, in the window's pixels, as pointer events have them. Null behind the camera. */
  toScreen(point: Vector3Like): Vector2 | null {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { x, y, z } = new Vector3().copy(point).project(this.camera);
    return Math.abs(z) > 1 ? null : new Vector2(left + ((x + 1) * width) / 2, top + ((1 - y) * height) / 2);
  }

  /** The index of the point nearest to the pointer on screen, or -1 if none is within `pixels`. */
  pick(pointer: Pointer, points: Vector3Like[], pixels = 12): number {
    const at = new Vector2(pointer.clientX, pointer.clientY);
    const gaps = points.map((point) => this.toScreen(point)?.distanceTo(at) ?? Infinity);
    const least = Math.min(...gaps);
    return least <= pixels ? gaps.indexOf(least) : -1;
  }

  /** Moves an element of the tab's overlay over a point. Give it the class `pinned`. */
  pin(element: HTMLElement, point: Vector3Like): void {
    const { left, top } = this.canvas.getBoundingClientRect();
    const at = this.toScreen(point);
    element.style.translate = at ? `${at.x - left}px ${at.y - top}px` : "-999px 0";
  }
}
