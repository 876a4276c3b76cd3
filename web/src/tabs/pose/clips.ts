/** Starting a pose from any frame of a clip. */
import { button, section, select, slider } from "../../shell/controls";
import { fill, h } from "../../shell/dom";
import type { Tab } from "../../shell/tab";
import type { Puppet } from "./puppet";

export function clipSection(tab: Tab, puppet: Puppet): HTMLElement {
  const content = h("div.pose-clips");
  const choices = h("div.pose-clips");
  const take = (frame: number) => tab.call("take_frame", { frame });
  const open = async (name: string) => {
    fill(choices);
    const { frames } = await tab.call<{ frames: number }>("open_clip", { name });
    let frame = 0;
    const frameSlider = slider("Frame of the clip", { min: 0, max: frames - 1, step: 1, value: 0 }, (value) => {
      frame = value;
      return take(frame);
    });
    fill(
      choices,
      frameSlider.element,
      button("Take this frame", () => take(frame)),
    );
  };
  // Reading the clips takes a while, so it waits until they are wanted.
  const list = async () => {
    const names = await tab.call<string[]>("list_clips");
    fill(content, select("Clip", names, open).element, choices);
    await open(names[0]);
  };
  puppet.opened.listen(() => fill(content, button("Choose a clip", list)));
  return section("Start from a clip", content);
}
