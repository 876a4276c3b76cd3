/** The same as in styles/base.css, for canvases and the scene. */
export const colours = {
  accent: "#ffb454",
  blue: "#5cb8ff",
  green: "#62d69b",
  red: "#ff6b6b",
  violet: "#b79bff",
  teal: "#4fd6d2",
  pink: "#ff8fc7",
  grey: "#8d95a3",
  white: "#e6e9ee",
};

const SERIES = [colours.blue, colours.accent, colours.green, colours.violet, colours.pink, colours.teal];
SERIES.push("#d9d36a", colours.red, "#6f7dff", "#c9a288", "#a5e356", "#c7d0de");

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length];
}
