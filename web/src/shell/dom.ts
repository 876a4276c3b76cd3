export type Child = Node | string | null | undefined | false;

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], "style" | "innerHTML" | "outerHTML">
> & { style?: Record<string, string> };

/** An element, from "tag.class.class", its properties and its children. A string is always text, never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  properties: Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag as Tag);
  const { style, ...rest } = properties;
  element.classList.add(...classes);
  Object.assign(element, rest);
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  fill(element, ...children);
  return element;
}

/** Replaces an element's children. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Sets text only if it differs, since every write costs a layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Follows a drag that began with `start`, wherever the pointer goes. */
export function followDrag(
  start: PointerEvent,
  move: (event: PointerEvent) => void,
  end: (event: PointerEvent) => void = () => {},
): void {
  const done = new AbortController();
  const listen = (type: "pointermove" | "pointerup" | "pointercancel", listener: (event: PointerEvent) => void) =>
    window.addEventListener(type, (event) => event.pointerId === start.pointerId && listener(event), done);
  const finish = (event: PointerEvent) => {
    done.abort();
    end(event);
  };
  listen("pointermove", move);
  listen("pointerup", finish);
  listen("pointercancel", finish);
}

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10M10.5 3v10",
  back: "M4 3.5v9M12 3.5L6.5 8l5.5 4.5z",
  forward: "M12 3.5v9M4 3.5L9.5 8 4 12.5z",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h.01M8 6.5h.01M11.5 6.5h.01",
  close: "M4 4l8 8M12 4l-8 8",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.classList.add("icon");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return picture;
}
