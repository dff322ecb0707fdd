/** Makes the elements and parts that a workbook would have as `.xlsx`. */

import type { Part } from '../../office/office-file.ts';
import { type Element, MadeElement } from '../../office/xml.ts';
import type { Streaming } from '../../office/xml-parser.ts';
import { type Area, cellAddress } from '../sheet-grid.ts';

type Attributes = Record<string, string | number | boolean | undefined>;
type Content = Element | false | undefined;

/** Attributes that are undefined, and children that are false or undefined, are left off. */
export function element(name: string, given: Attributes = {}, content: Content[] | string = []): MadeElement {
  const attributes: Element['attributes'] = {};
  for (const key in given) if (given[key] !== undefined) attributes[key] = String(given[key]);
  if (typeof content === 'string') return new MadeElement(name, attributes, [], content);
  return new MadeElement(
    name,
    attributes,
    content.filter((child) => !!child),
    '',
  );
}

/** A link's target is made when it is followed, so that only one sheet is held at a time. */
export interface Link {
  type: string;
  id?: string;
  part: () => Part;
}

/** `streamed` gives the children that a reader takes one at a time: the rows of a sheet, or the shared strings. */
export function part(root: Element, links: Link[] = [], streamed?: () => Iterable<Element>): Part {
  const byId = new Map(links.map((link) => [link.id, link]));
  return {
    read(_: string, streaming?: Streaming) {
      for (const item of streamed?.() ?? []) streaming?.each(item);
      return root;
    },
    text: () => '',
    related: (type) => links.filter((link) => link.type === type).map((link) => link.part()),
    linked(id, type) {
      const link = byId.get(id);
      return link?.type === type ? link.part() : undefined;
    },
  };
}

export function linkTo(type: string, root: Element, id?: string): Link {
  return { type, id, part: () => part(root) };
}

/** The first and last row and then column, counted from 0, as `B5:F9`. */
export function referenceAt(data: Buffer, offset: number): string {
  const at = (field: number) => data.readUInt16LE(offset + 2 * field);
  // In a formula, the top bits of a column say whether it is relative.
  const area: Area = { top: at(0) + 1, bottom: at(1) + 1, left: (at(2) & 0x3fff) + 1, right: (at(3) & 0x3fff) + 1 };
  return `${cellAddress(area.top, area.left)}:${cellAddress(area.bottom, area.right)}`;
}

/** In a cell's or a note's text, `_x000D_` is an escape, so text that looks like one is escaped itself. */
export function escaped(text: string): string {
  return text.replace(/_(?=x[\dA-Fa-f]{4}_)/g, '_x005F_');
}
