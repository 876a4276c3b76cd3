/** The leader and the partner, on the stage and the timeline. */
import { Group } from "three";
import { colours } from "../../shell/colours";
import type { Tab } from "../../shell/tab";
import { type Body, Figure } from "../../view/figure";
import { Dots, FloorMarks } from "../../view/marks";
import { type Motion, pointOf, poseAt } from "../../view/pose";

interface Character {
  body: Body;
  motion: Motion;
}

/** What the server's `answer` returns. Each array has a row for every frame. */
export interface Answer {
  leader: Character;
  partner: Character;
  points: Float32Array;
  paths: Float32Array;
  centres: Float32Array;
  distances: Float32Array;
}

export class Pair {
  private shown: { answer: Answer; figures: Figure[] } | null = null;
  private newest: Answer | null = null;
  private readonly dots = new Dots(colours.green, 0.018);
  private readonly path = new FloorMarks(colours.green, 0.7);
  private readonly prediction = new Group().add(this.dots, this.path);

  constructor(private readonly tab: Tab) {
    tab.stage.scene.add(this.prediction);
    tab.timeline.sought.listen(() => this.pose());
    tab.animated.listen((dt) => {
      const centre = this.shown && pointOf(this.shown.answer.centres, tab.timeline.frame);
      if (centre) tab.stage.orbit.follow(centre.x, centre.z, dt);
    });
  }

  async show(answer: Answer): Promise<void> {
    const { stage, timeline } = this.tab;
    this.newest = answer;
    const figures = await Promise.all([Figure.load(answer.leader.body), Figure.load(answer.partner.body)]);
    if (answer !== this.newest) return;
    if (!this.shown) {
      stage.orbit.frame(answer.leader.body.height, 3.4);
      timeline.setPlaying(true);
    }
    for (const figure of this.shown?.figures ?? []) figure.discard();
    stage.scene.add(figures[0], figures[1].tint(colours.violet));
    this.shown = { answer, figures };
    const farthest = answer.distances.reduce((most, distance) => Math.max(most, distance), 0);
    timeline.setSpan(answer.leader.motion.frames, answer.leader.motion.fps);
    timeline.setLanes([
      { label: "Distance", curve: { values: answer.distances, colour: colours.violet, max: farthest } },
    ]);
    timeline.seek(0);
  }

  showPrediction(on: boolean): void {
    this.prediction.visible = on;
    this.tab.stage.redraw();
  }

  private pose(): void {
    if (!this.shown) return;
    const { answer, figures } = this.shown;
    const { frame } = this.tab.timeline;
    for (const [index, { body, motion }] of [answer.leader, answer.partner].entries()) {
      figures[index].setPose(poseAt(motion, frame, body.names.length));
    }
    const rowOf = (rows: Float32Array) => {
      const width = rows.length / answer.distances.length;
      return rows.subarray(frame * width, (frame + 1) * width);
    };
    const path = rowOf(answer.paths);
    this.dots.set(rowOf(answer.points));
    this.path.erase().line(path, 0.02).disc(path[0], path[1], 0.12, 0.1).finish();
    this.tab.stage.redraw();
  }
}
