/** Lets one tab ask the Clips tab, which may not have been made yet, to show a frame. */

let asked: { clip: string; frame: number } | null = null;

export function reveal(clip: string, frame: number): void {
  asked = { clip, frame };
  location.hash = "clips";
}

export function takeRevealed(): typeof asked {
  const taken = asked;
  asked = null;
  return taken;
}
