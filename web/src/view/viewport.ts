/** The one WebGL canvas. It draws the stage of the tab on show, and only when that has changed. */
import { NeutralToneMapping, WebGLRenderer } from "three";
import { followDrag, h } from "../shell/dom";
import { Scenery } from "./scenery";
import type { Stage } from "./stage";

/** `&quality=draft` in the link, for machines with no graphics card. */
const DRAFT = new URLSearchParams(location.search).get("quality") === "draft";

export class Viewport {
  readonly canvas = h("canvas", { ariaLabel: "Viewport" });
  readonly element = h("div.viewport", {}, this.canvas);
  private readonly renderer = this.makeRenderer();
  private readonly scenery = new Scenery(DRAFT);
  private stage: Stage | null = null;
  private changed = true;

  constructor() {
    new ResizeObserver(() => this.resize()).observe(this.element);
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => event.buttons || this.stage?.hovered.emit(event);
    this.canvas.ondblclick = (event) => this.stage?.doubleClicked.emit(event);
    this.canvas.addEventListener("webglcontextrestored", () => this.redraw());
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.stage?.orbit.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.03 : 0.001)));
    };
  }

  show(stage: Stage): void {
    if (this.stage) this.scenery.scene.remove(this.stage.scene);
    this.stage = stage;
    this.scenery.scene.add(stage.scene);
    this.resize();
  }

  redraw(): void {
    this.changed = true;
  }

  drawIfChanged(): void {
    if (!this.changed) return;
    this.stage?.drawing.emit();
    this.changed = false;
    this.render();
  }

  private render(): void {
    if (!this.stage) return;
    this.scenery.centreOn(this.stage.orbit.target, this.stage.orbit.distance, this.stage.ground);
    this.renderer?.render(this.scenery.scene, this.stage.camera);
  }

  private makeRenderer(): WebGLRenderer | null {
    const context = this.canvas.getContext("webgl2", { antialias: !DRAFT, alpha: false });
    if (!context) {
      const text = "This browser offers no WebGL 2, so nothing can be drawn. Turn on hardware acceleration.";
      this.element.append(h("div.cover", { role: "alert" }, text));
      return null;
    }
    const renderer = new WebGLRenderer({ canvas: this.canvas, context });
    renderer.shadowMap.enabled = !DRAFT;
    renderer.toneMapping = NeutralToneMapping;
    return renderer;
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height || !this.stage) return;
    this.renderer?.setDrawingBufferSize(width, height, DRAFT ? 0.5 : Math.min(devicePixelRatio, 2));
    this.stage.camera.aspect = width / height;
    this.stage.camera.updateProjectionMatrix();
    // Resizing clears the canvas, which would flash if the drawing waited for the next frame.
    this.redraw();
    this.drawIfChanged();
  }

  private press(event: PointerEvent): void {
    const { stage } = this;
    if (!stage) return;
    const own = event.button === 0 && !event.altKey ? stage.tool?.(event) : null;
    const { move, end } = own ?? stage.orbit.drag(event);
    followDrag(event, (moved) => move?.(moved), end);
  }
}
