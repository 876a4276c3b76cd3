/** The first connected gamepad, in the standard layout. Poll it once a frame. */

export const BUTTONS = [
  "A",
  "B",
  "X",
  "Y",
  "LB",
  "RB",
  "LT",
  "RT",
  "Back",
  "Start",
  "L3",
  "R3",
  "Up",
  "Down",
  "Left",
  "Right",
] as const;
export type Button = (typeof BUTTONS)[number];
/** Right and up, no longer than 1. */
export type Stick = [x: number, y: number];

export interface PadState {
  left: Stick;
  right: Stick;
  held: Set<Button>;
  /** Those that went down since the last poll. */
  pressed: Button[];
}

const DEAD_ZONE = 0.15;

function stick(right = 0, down = 0): Stick {
  const length = Math.hypot(right, down);
  if (length <= DEAD_ZONE) return [0, 0];
  const scale = (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
  return [right * scale, -down * scale];
}

export class Pad {
  private held = new Set<Button>();

  poll(): PadState | null {
    // Browsers hide gamepads from a page that is neither on loopback nor encrypted.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    const pad = pads.find(({ mapping }) => mapping === "standard") ?? pads[0];
    const before = this.held;
    this.held = new Set(BUTTONS.filter((_, index) => pad?.buttons[index]?.pressed));
    if (!pad) return null;
    const [left, right] = [stick(pad.axes[0], pad.axes[1]), stick(pad.axes[2], pad.axes[3])];
    return { left, right, held: this.held, pressed: [...this.held].filter((button) => !before.has(button)) };
  }
}
