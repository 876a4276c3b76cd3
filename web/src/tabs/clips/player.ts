/** The open clip, on the stage and the timeline. */
import { onFigure } from "../../project/character";
import { takeRevealed } from "../../project/reveal";
import type { ModelFacts } from "../../project/types";
import { colours } from "../../shell/colours";
import { h } from "../../shell/dom";
import { Signal } from "../../shell/signal";
import type { Tab } from "../../shell/tab";
import type { Figure } from "../../view/figure";
import { FloorMarks } from "../../view/marks";
import { type Motion, type Pose, pointOf, poseAt } from "../../view/pose";

export interface OpenClip extends Motion {
  name: string;
  speeds: Float32Array;
  /** The root's height in each frame, which is 0 unless the clip climbs. */
  floors: Float32Array;
  contacts: { leg: string; values: Float32Array }[];
}

export class Player {
  clip: OpenClip | null = null;
  figure: Figure | null = null;
  pose: Pose | null = null;
  readonly opened = new Signal<[OpenClip]>();
  readonly posed = new Signal<[Pose]>();
  private facts: ModelFacts | null = null;
  private wanted = "";
  private startAt: number | null = null;
  private readonly path = new FloorMarks(colours.white, 0.25);
  private readonly contacts = new FloorMarks(colours.green, 0.7);

  constructor(private readonly tab: Tab) {
    const text = "A learned model keeps only its actions. Open its recipe, or drop clips here.";
    const empty = h("div.cover", { hidden: true }, h("div.card", {}, h("h1", {}, "No clips"), h("p", {}, text)));
    tab.overlay.append(empty);
    tab.stage.scene.add(this.path, this.contacts);
    tab.timeline.sought.listen(() => this.show());
    tab.timeline.setPlaying(true);
    tab.onShared<ModelFacts>("project.model", (facts) => {
      this.facts = facts;
      const first = facts.clips.find(({ name }) => name === this.wanted) ?? facts.clips.at(0);
      empty.hidden = first !== undefined;
      if (first) void this.open(first.name);
    });
    tab.shown.listen(() => {
      const asked = takeRevealed();
      if (!asked) return;
      tab.timeline.setPlaying(false);
      this.startAt = asked.frame;
      void this.open(asked.clip);
    });
    onFigure(tab, (figure) => {
      this.figure = figure;
      tab.stage.scene.add(figure);
      this.show();
    });
    tab.animated.listen((dt) => {
      const hips = this.pose && this.facts && pointOf(this.pose.positions, this.facts.hips);
      if (hips) tab.stage.orbit.follow(hips.x, hips.z, dt, this.clip?.floors[tab.timeline.frame]);
    });
  }

  async open(name: string): Promise<void> {
    this.wanted = name;
    const clip = { ...(await this.tab.call<OpenClip>("open_clip", { name })), name };
    if (name !== this.wanted) return;
    const { timeline } = this.tab;
    const same = name === this.clip?.name;
    this.clip = clip;
    timeline.setSpan(clip.frames, clip.fps);
    if (!same) timeline.select(null);
    timeline.seek(this.startAt ?? (same ? timeline.frame : 0));
    this.startAt = null;
    this.drawPath(clip);
    this.opened.emit(clip);
  }

  private drawPath({ frames, positions }: OpenClip): void {
    const joints = positions.length / 3 / frames;
    const points: number[] = [];
    for (let frame = 0; frame < frames; frame += 4) {
      const { x, z } = pointOf(positions, frame * joints + (this.facts?.hips ?? 0));
      points.push(x, z);
    }
    this.path.erase().line(points, 0.015).finish();
  }

  private show(): void {
    const { clip, figure, facts } = this;
    const { frame } = this.tab.timeline;
    const joints = figure?.body.names.length ?? 0;
    // After a bake onto another skeleton, the clip and the figure arrive one after the other.
    if (!clip || !figure || !facts || clip.positions.length !== 3 * joints * clip.frames) return;
    this.pose = poseAt(clip, frame, joints);
    figure.setPose(this.pose);
    this.contacts.erase().position.y = clip.floors[frame];
    for (const [leg, { values }] of clip.contacts.entries()) {
      const { x, z } = pointOf(this.pose.positions, facts.toes[leg]);
      if (values[frame] > 0.5) this.contacts.disc(x, z, 0.07 * figure.body.height, 0.058 * figure.body.height);
    }
    this.contacts.finish();
    this.posed.emit(this.pose);
    this.tab.stage.redraw();
  }
}
