/** The tree of elements that XML is read into, and how to look things up in it. */

/** An element, named without its prefix: writers differ in their prefixes, and Strict files in their namespaces. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  /** Quicker than `attributes` where there are very many elements, as cells are. The name must be ASCII. */
  attribute(name: string): string | undefined;
  children: readonly Element[];
  /** What comes before its first child. */
  text: string;
}

/** An element that was not parsed. */
export class MadeElement implements Element {
  constructor(
    readonly name: string,
    readonly attributes: Record<string, string>,
    public children: Element[],
    public text: string,
  ) {}

  attribute(name: string): string | undefined {
    return this.attributes[name];
  }
}

/** Follows a path of names, taking the first match at each step. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  let found = element;
  for (const name of path) found = found && firstNamed(found.children, name);
  return found;
}

function firstNamed(elements: readonly Element[], name: string): Element | undefined {
  for (let at = 0; at < elements.length; at++) if (elements[at].name === name) return elements[at];
  return undefined;
}

export function children(element: Element | undefined, name: string): Element[] {
  return element?.children.filter((candidate) => candidate.name === name) ?? [];
}

/** The outermost elements of a name, at any depth. */
export function descendants(element: Element | undefined, name: string, found: Element[] = []): Element[] {
  for (const candidate of element?.children ?? []) {
    if (candidate.name === name) found.push(candidate);
    else descendants(candidate, name, found);
  }
  return found;
}

/** An attribute that has a prefix, such as `w:val` or `r:id`, whatever the prefix is. */
export function prefixed(element: Element | undefined, name: string): string | undefined {
  const suffix = `:${name}`;
  for (const key in element?.attributes) if (key.endsWith(suffix)) return element.attributes[key];
  return undefined;
}

/** As `Number`, which is slow enough on a new string to show when it is asked for each cell of a sheet. */
export function numberOf(text: string): number {
  let number = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (digit < 0 || digit > 9 || at > 8) return Number(text);
    number = number * 10 + digit;
  }
  return number;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true' || value === 'on';
}

/** A switch such as `<strike/>` or `<w:vanish w:val="0"/>`. Undefined when it is absent. */
export function switchedOn(element: Element | undefined): boolean | undefined {
  return element && isTrue(element.attributes.val ?? prefixed(element, 'val') ?? '1');
}
