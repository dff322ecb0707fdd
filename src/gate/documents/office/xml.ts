/** Parses XML into a small tree of elements, and looks things up in it. */

import { SaxesParser } from 'saxes';

/** An element, named without its prefix: writers differ in their prefixes, and Strict files in their namespaces. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

/** Hands over each child of `parent` as it ends, instead of keeping it, so that a large part is never held whole. */
export interface Streaming {
  parent: string;
  each: (element: Element) => void;
}

const CHUNK_BYTES = 1 << 16;

/** Parses a part and returns its root. saxes expands no entity that a document defines, and opens nothing. */
export function parseXml(bytes: Uint8Array, streaming?: Streaming): Element {
  const top: Element = { name: '', attributes: {}, children: [], text: '' };
  const ancestors: Element[] = [];
  let current = top;
  const parser = new SaxesParser({ xmlns: false, position: false });
  const addText = (text: string) => {
    if (current.children.length === 0) current.text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    ancestors.push(current);
    current = { name: name.slice(name.indexOf(':') + 1), attributes, children: [], text: '' };
  });
  parser.on('closetag', () => {
    const ended = current.name === 'AlternateContent' ? chosenAlternative(current) : [current];
    current = ancestors.pop() ?? top;
    for (const element of ended) {
      if (current.name === streaming?.parent) streaming.each(element);
      else current.children.push(element);
    }
  });
  // The packaging standard allows UTF-8, and UTF-16 behind a byte order mark.
  const decoder = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8');
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }));
  }
  parser.close();
  return top.children[0];
}

/** Office writes newer content twice, once for older programs. Reading both would double its text. */
function chosenAlternative({ children }: Element): Element[] {
  const hasContent = (branch: Element) =>
    ['t', 'instrText', 'graphic', 'numFmt'].some((name) => descendants(branch, name).length > 0);
  return (children.find(hasContent) ?? children.findLast((branch) => branch.children.length > 0))?.children ?? [];
}

/** Follows a path of names, taking the first match at each step. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  let found = element;
  for (const name of path) found = found?.children.find((candidate) => candidate.name === name);
  return found;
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

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true' || value === 'on';
}

/** A switch such as `<strike/>` or `<w:vanish w:val="0"/>`. Undefined when it is absent. */
export function switchedOn(element: Element | undefined): boolean | undefined {
  return element && isTrue(element.attributes.val ?? prefixed(element, 'val') ?? '1');
}
