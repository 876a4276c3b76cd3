/** The topics of src/amble/studio/project. */

/** "project.model" */
export interface ModelFacts {
  clips: { name: string; seconds: number; loop: boolean }[];
  poses: number;
  learned: boolean;
  tags: string[];
  actions: string[];
  channels: { name: string; weight: number }[];
  roles: Record<string, string | null>;
  toes: number[];
  hips: number;
}

/** "project.recipe" */
export interface RecipeState {
  file: string;
  unsaved: boolean;
  can_undo: boolean;
  baking: boolean;
  problem: string | null;
  /** The model came without its clips. */
  fixed: boolean;
  weights: Record<string, number>;
  roles: Record<string, string>;
}

/** "left_upper_arm" as "Left upper arm". */
export function spoken(key: string): string {
  return key.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** A clip's name without its folders or its file. */
export function shortName(clip: string): string {
  return clip.slice(clip.lastIndexOf("/") + 1);
}
