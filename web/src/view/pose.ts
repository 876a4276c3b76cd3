import { Vector3 } from "three";

/** Joints in the world: x y z each, and x y z w. It may hold many frames or characters, one after another. */
export interface Pose {
  positions: Float32Array;
  rotations: Float32Array;
}

export interface Motion extends Pose {
  frames: number;
  fps: number;
}

export function poseAt(poses: Pose, index: number, joints: number): Pose {
  return {
    positions: poses.positions.subarray(3 * joints * index, 3 * joints * (index + 1)),
    rotations: poses.rotations.subarray(4 * joints * index, 4 * joints * (index + 1)),
  };
}

export function pointOf(positions: ArrayLike<number>, index: number): Vector3 {
  return new Vector3().fromArray(positions, 3 * index);
}
