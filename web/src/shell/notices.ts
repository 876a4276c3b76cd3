/** Short messages and progress bars, over the viewport. */
import { iconButton } from "./controls";
import { fill, h } from "./dom";

export interface Job {
  title: string;
  task: string;
  fraction: number | null;
}

const MOST_TOASTS = 3;
const toasts = h("div.stack");
const bars = { server: h("div.stack"), upload: h("div.stack") };
export const notices = h("div.notices", {}, bars.upload, bars.server, toasts);

export function toast(text: string, kind: "info" | "error" = "info"): void {
  const element = h(`div.toast.${kind}`, { role: kind === "error" ? "alert" : "status" }, h("span.grow", {}, text));
  element.append(iconButton("close", "Dismiss", () => element.remove()));
  for (const old of [...toasts.children]
    .reverse()
    .filter((old, age) => age >= MOST_TOASTS - 1 || old.textContent === text)) {
    old.remove();
  }
  toasts.append(element);
  setTimeout(() => element.remove(), kind === "error" ? 20_000 : 7_000);
}

export function showJobs(source: keyof typeof bars, jobs: Job[]): void {
  const bar = ({ title, task, fraction }: Job) =>
    h(
      "div.toast.job",
      {},
      h("div.field", {}, h("strong", {}, title), h("span.note", {}, task)),
      h("progress", fraction === null ? { ariaLabel: title } : { ariaLabel: title, value: fraction }),
    );
  fill(bars[source], ...jobs.map(bar));
}
