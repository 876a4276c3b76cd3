/** The floor, the light and the haze, which travel with the camera's target. */
import {
  CanvasTexture,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  Scene,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Ground } from "./ground";

const HAZE = "#30343c";
const FLOOR_METRES = 400;
const TILE_METRES = 2;
const TO_SUN = new Vector3(-0.45, 1, 0.6).normalize();

export class Scenery {
  readonly scene = new Scene();
  private readonly fog = new Fog(HAZE);
  private readonly sun = new DirectionalLight("#fff4e6", 2.3);
  private readonly floor: Mesh;
  private readonly relief = new Mesh(undefined, new MeshLambertMaterial());

  constructor(draft: boolean) {
    const material = new MeshLambertMaterial({ map: floorTexture(draft), depthWrite: false });
    this.floor = new Mesh(new PlaneGeometry(FLOOR_METRES, FLOOR_METRES, 20, 20).rotateX(-Math.PI / 2), material);
    // Drawn first and leaving no depth, it never hides a mark on it, or a foot that sinks into it.
    this.floor.renderOrder = -1;
    this.floor.receiveShadow = true;
    this.relief.material.map = material.map;
    Object.assign(this.relief, { castShadow: true, receiveShadow: true, frustumCulled: false });
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    Object.assign(this.sun.shadow, { normalBias: 0.02, radius: 3, intensity: 0.8 });
    const rim = new DirectionalLight("#a9c6ff", 1.1);
    rim.position.set(0.7, 0.35, -0.8);
    this.scene.add(
      this.floor,
      this.relief,
      this.sun,
      this.sun.target,
      rim,
      new HemisphereLight("#dfe8ff", "#5a5650", 1.25),
    );
    this.scene.background = new Color(HAZE);
    this.scene.fog = this.fog;
  }

  centreOn(target: Vector3, distance: number, ground: Ground): void {
    this.showGround(ground, target);
    const snap = (metres: number) => TILE_METRES * Math.round(metres / TILE_METRES);
    this.floor.position.set(snap(target.x), 0, snap(target.z));
    this.fog.near = 1.3 * distance + 1;
    this.fog.far = 3.5 * distance + 10;
    const reach = 1.1 * distance + 1;
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).addScaledVector(TO_SUN, 2 * reach);
    const { camera } = this.sun.shadow;
    Object.assign(camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 4 * reach });
    camera.updateProjectionMatrix();
  }

  private showGround(ground: Ground, target: Vector3): void {
    const geometry = ground.geometryAround(target, 1 / FLOOR_METRES);
    const { material } = this.relief;
    this.floor.visible = !geometry;
    this.relief.visible = Boolean(geometry);
    if (geometry) this.relief.geometry = geometry;
    if (material.flatShading !== ground.hasCliffs)
      Object.assign(material, { flatShading: ground.hasCliffs, needsUpdate: true });
  }
}

/** Squares of one metre. */
function floorTexture(draft: boolean): CanvasTexture {
  const size = 512;
  const half = size / 2;
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  pen.fillStyle = "#66686c";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "#626468";
  pen.fillRect(0, 0, half, half);
  pen.fillRect(half, half, half, half);
  pen.fillStyle = "#77797e";
  for (const at of [0, half, size]) {
    pen.fillRect(at - 1, 0, 2, size);
    pen.fillRect(0, at - 1, size, 2);
  }
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(FLOOR_METRES / TILE_METRES);
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = draft ? 1 : 8;
  return texture;
}
