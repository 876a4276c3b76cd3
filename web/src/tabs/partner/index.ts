/** The Partner tab: a leader's clip, the partner's answer, and the prediction behind it. */
import { colours } from "../../shell/colours";
import { button, note, row, section, select, textField, toggle } from "../../shell/controls";
import { fill, h } from "../../shell/dom";
import { toast } from "../../shell/notices";
import type { Tab, TabDefinition } from "../../shell/tab";
import { type Answer, Pair } from "./pair";

interface Files {
  partner: string | null;
  report: string;
  leaders: string[];
  /** The leader that was just dropped. */
  newest: string | null;
}

function emptyCard(tab: Tab): HTMLElement {
  const text = "Train one with amble partner train, and drop its file here.";
  const choose = button("Open a partner", () => tab.addFiles(), { primary: true });
  return h("div.cover", { hidden: true }, h("div.card", {}, h("h1", {}, "No partner"), h("p", {}, text), choose));
}

function exportSection(tab: Tab): HTMLElement {
  const save = async (both: boolean) => toast(`Wrote ${await tab.call<string>("export", { both })}`);
  return section(
    "Export",
    row(
      button("Partner as BVH", () => save(false)),
      button("Both as GLB", () => save(true)),
    ),
  );
}

export default {
  title: "Partner",
  order: 50,
  create(tab) {
    const pair = new Pair(tab);
    const empty = emptyCard(tab);
    const about = h("div");
    const rate = textField("True rate", "True rate, if the file is wrong");
    const doubt = h("div");
    let leader = "";
    const answer = async (name: string) => {
      leader = name;
      const fps = rate.value.trim() || null;
      const result = await tab.call<Answer & { doubt: string | null }>("answer", { leader: name, fps });
      if (name !== leader) return;
      fill(doubt, ...(result.doubt ? [note(result.doubt)] : []));
      await pair.show(result);
    };
    const leaders = select("Clip", [], answer);
    const prediction = toggle("Prediction", true, (on) => pair.showPrediction(on), { colour: colours.green });
    rate.onchange = () => answer(leader);

    tab.overlay.append(empty);
    tab.left.append(section("Leader", leaders.element, rate, doubt), section("Partner", about, prediction.element));
    tab.left.append(exportSection(tab));
    tab.acceptFiles("Drop a partner, or a leader's clip", (names) => tab.call("add_files", { names }));
    tab.on<Files>("files", (files) => {
      empty.hidden = files.partner !== null;
      fill(about, ...[files.partner ?? "", ...files.report.split("\n")].map(note));
      const name = files.newest ?? (leader || files.leaders[0]);
      leaders.setOptions(files.leaders);
      leaders.set(name);
      if (files.partner) void answer(name);
    });
  },
} satisfies TabDefinition;
