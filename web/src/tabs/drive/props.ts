/** Props as round stands that reach into the ground. One with a heading has an arrow on top. */
import { CircleGeometry, CylinderGeometry, Group, Mesh, MeshStandardMaterial } from "three";
import { colours } from "../../shell/colours";
import type { Ground } from "../../view/ground";
import type { Prop } from "./types";

const STAND = new CylinderGeometry(0.5, 0.5, 1, 28).translate(0, -0.5, 0);
const ARROW = new CircleGeometry(0.4, 3, -Math.PI / 2).scale(0.7, 1, 1).rotateX(-Math.PI / 2);

export class Props extends Group {
  private readonly paints: MeshStandardMaterial[];

  constructor(opacity = 1) {
    super();
    const paint = (color: string) => new MeshStandardMaterial({ color, opacity, transparent: opacity < 1 });
    this.paints = [paint("#3f9e94"), paint(colours.white)];
  }

  set(props: Prop[], ground: Ground): void {
    while (this.children.length < props.length) {
      const parts = [new Mesh(STAND, this.paints[0]), new Mesh(ARROW, this.paints[1])];
      Object.assign(parts[0], { castShadow: true, receiveShadow: true });
      this.add(new Group().add(...parts));
    }
    this.remove(...this.children.slice(props.length));
    for (const [index, { top, heading, width }] of props.entries()) {
      const [x, y, z] = top;
      const prop = this.children[index];
      const [stand, arrow] = prop.children;
      // A prop of no height, such as a landing's mark, must still show.
      prop.position.set(x, y + 0.003, z);
      prop.rotation.y = heading ?? 0;
      prop.scale.set(width, 1, width);
      stand.scale.y = Math.max(y - ground.heightAt(x, z), 0) + (ground.level ? 0.003 : width);
      arrow.position.y = 0.002;
      arrow.visible = heading !== null;
    }
  }
}
