/** What the left button does: selects points, one by one or in a box, and moves and turns them. */
import { Vector2, Vector3 } from "three";
import { fill } from "../../shell/dom";
import { toast } from "../../shell/notices";
import type { Tab } from "../../shell/tab";
import type { Drag } from "../../view/orbit";
import type { Change, Gizmo } from "./gizmo";
import type { Handles } from "./handles";
import { polyline } from "./picture";
import type { Puppet } from "./puppet";

const CLICK_PIXELS = 3;
const RADIANS_A_PIXEL = 0.012;

const placeOf = (event: MouseEvent) => new Vector2(event.clientX, event.clientY);

export class Pointer {
  private readonly box: SVGElement;
  private cancelDrag: (() => void) | null = null;

  constructor(
    private readonly tab: Tab,
    private readonly puppet: Puppet,
    private readonly handles: Handles,
    private readonly gizmo: Gizmo,
  ) {
    const { stage } = tab;
    this.box = handles.picture.layer();
    stage.tool = (event) => (puppet.shown.length ? this.press(event) : null);
    stage.hovered.listen((event) => handles.name(handles.at(event)));
    stage.doubleClicked.listen((event) => {
      const point = handles.at(event);
      if (point >= 0) puppet.select([...(event.shiftKey ? puppet.selected : []), ...puppet.below(point)]);
    });
    tab.shortcut(
      { keys: "Drag", label: "Select in a box", hint: true },
      { keys: "Double-click", label: "Select all below", hint: true },
      { keys: "Right-drag", label: "Orbit", hint: true },
      { keys: "Shift+Click", label: "Add to the selection, or take from it" },
      { keys: "Escape", label: "Cancel a drag, or select nothing", run: () => this.escape() },
    );
  }

  private escape(): void {
    if (this.cancelDrag) this.cancelDrag();
    else this.puppet.select([]);
  }

  private press(start: PointerEvent): Drag {
    const { puppet } = this;
    const point = this.handles.at(start);
    this.handles.name(-1);
    if (point < 0) {
      const change = this.gizmo.grab(start);
      return change ? this.drag(start, (event) => change(placeOf(event).sub(placeOf(start)))) : this.selectBox(start);
    }
    const others = puppet.selected.filter((other) => other !== point);
    const wasSelected = others.length < puppet.selected.length;
    if (start.shiftKey) {
      puppet.select(wasSelected ? others : [...others, point]);
      return {};
    }
    if (!wasSelected) puppet.select([point]);
    const change = puppet.view.tool === "Move" ? this.inView(start, puppet.place(point)) : this.likeABall(start);
    return this.drag(start, change, () => puppet.select([point]));
  }

  private inView(start: PointerEvent, anchor: Vector3): (event: PointerEvent) => Change {
    const { stage } = this.tab;
    return (event) => ({ shift: stage.pointAt(event, anchor).sub(stage.pointAt(start, anchor)) });
  }

  private likeABall(start: PointerEvent): (event: PointerEvent) => Change {
    return (event) => {
      const { x, y } = placeOf(event).sub(placeOf(start)).multiplyScalar(RADIANS_A_PIXEL);
      return { turn: new Vector3(y, x, 0).applyQuaternion(this.tab.stage.camera.quaternion) };
    };
  }

  /** One point has no turn of its own. It turns by its direction points, or else by all that is below it. */
  private affected(): number[] {
    const { selected, points, view } = this.puppet;
    if (view.tool === "Move" || selected.length > 1) return selected;
    const { attached } = points[selected[0]];
    return attached.length ? [...selected, ...attached] : this.puppet.below(selected[0]);
  }

  private drag(start: PointerEvent, changeAt: (event: PointerEvent) => Change, clicked?: () => void): Drag {
    const { tab, puppet } = this;
    const [points, pivot] = [this.affected(), puppet.pivot.toArray()];
    let state: "pressed" | "dragging" | "over" = "pressed";
    const edit = (event: PointerEvent, done: boolean) => {
      const { shift = new Vector3(), turn = new Vector3() } = changeAt(event);
      return { points, pivot, shift: shift.toArray(), turn: turn.toArray(), done };
    };
    tab.timeline.setPlaying(false);
    this.cancelDrag = () => {
      state = "over";
      tab.send("seek", { frame: tab.timeline.frame });
    };
    const move = (event: PointerEvent) => {
      if (state === "pressed" && placeOf(event).distanceTo(placeOf(start)) > CLICK_PIXELS) {
        state = points.every((point) => puppet.pose?.locked.includes(point)) ? "over" : "dragging";
        if (state === "over") toast("This is locked. Shift+R unlocks it.");
      }
      if (state === "dragging") tab.send("move", edit(event, false));
    };
    const end = (event: PointerEvent) => {
      if (state === "pressed") clicked?.();
      else if (event.type === "pointercancel") this.escape();
      else if (state === "dragging") tab.call("move", edit(event, true));
      this.cancelDrag = null;
    };
    return { move, end };
  }

  private selectBox(start: PointerEvent): Drag {
    const kept = start.shiftKey ? this.puppet.selected : [];
    const from = placeOf(start);
    this.puppet.select(kept);
    const move = (event: PointerEvent) => {
      const to = placeOf(event);
      fill(this.box, polyline([from, new Vector2(to.x, from.y), to, new Vector2(from.x, to.y), from], "box"));
      this.puppet.select([...kept, ...this.handles.within([from, to])]);
    };
    return { move, end: () => fill(this.box) };
  }
}
