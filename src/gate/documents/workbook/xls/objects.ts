/** Collects a sheet's drawing, which is cut into pieces, with the objects and texts between them, and its notes. */

import type { Element } from '../../office/xml.ts';
import { cellAddress } from '../sheet-grid.ts';
import { element } from './parts.ts';
import { type BiffRecord, FieldReader, type FormattedText, RECORD } from './records.ts';
import type { XlsStyles } from './styles.ts';

/** What Excel knows of a shape, beyond its geometry. */
export interface SheetObject {
  /** `automatic` is what Excel adds by itself: the arrow of a filter or of a list of valid values, or a note's box. */
  kind: 'shape' | 'picture' | 'chart' | 'ole' | 'activex' | 'control' | 'automatic';
  /** A form control's type, as `.xlsx` names it. */
  control?: string;
  /** 0, 1, or 2 for mixed. */
  checked?: number;
  text?: FormattedText;
}

const [CHART, PICTURE, NOTE] = [5, 8, 25];
const CONTROLS: Record<number, string> = {
  7: 'Button',
  11: 'CheckBox',
  12: 'Radio',
  13: 'EditBox',
  14: 'Label',
  15: 'Dialog',
  16: 'Spin',
  17: 'Scroll',
  18: 'List',
  19: 'GBox',
  20: 'Drop',
};
const IS_AUTOMATIC = 0x100;
const [PICTURE_FLAGS, PICTURE_SOURCE, BOX, CHECKED_STATE, LIST_DATA] = [0x08, 0x09, 0x0a, 0x12, 0x13];
const [IS_ACTIVEX, IS_CAMERA] = [0x10, 0x80];
const TEXT_RUN_BYTES = 8;

export class SheetObjects {
  /** By the place in the drawing at which each follows its shape. */
  readonly byOffset = new Map<number, SheetObject>();
  readonly #byId = new Map<number, SheetObject>();
  readonly #pieces: Buffer[] = [];
  readonly #notes: BiffRecord[] = [];
  #length = 0;
  #latest: SheetObject | undefined;

  get drawing(): Buffer {
    return Buffer.concat(this.#pieces);
  }

  /** Takes any record of a sheet. In a long drawing, the pieces after an object or a text are Continue records. */
  add(record: BiffRecord): void {
    const { type, data, continued } = record;
    if (type === RECORD.Note) this.#notes.push(record);
    else if (type === RECORD.MsoDrawing) this.#addPieces([data, ...continued]);
    else if (type === RECORD.Obj) {
      this.#latest = readObject(data);
      this.byOffset.set(this.#length, this.#latest);
      this.#byId.set(data.readUInt16LE(6), this.#latest);
      this.#addPieces(continued);
    } else if (type === RECORD.TxO) {
      const fields = new FieldReader(record, data.length);
      const text = fields.characters(data.readUInt16LE(10));
      const runs = text ? fields.runs(Math.floor(data.readUInt16LE(12) / TEXT_RUN_BYTES), 4) : [];
      if (this.#latest && text) this.#latest.text = { text, runs };
      this.#addPieces(fields.unread);
    }
  }

  comments(styles: XlsStyles): Element {
    const authors = new Set(this.#notes.map((note) => new FieldReader(note, 8).string().text));
    const names = Array.from(authors, (name) => element('author', {}, name));
    const comments = this.#notes.map(({ data }) => {
      const text = this.#byId.get(data.readUInt16LE(6))?.text;
      const ref = cellAddress(data.readUInt16LE(0) + 1, data.readUInt16LE(2) + 1);
      return element('comment', { ref }, [text && styles.richText('text', text)]);
    });
    return element('comments', {}, [element('authors', {}, names), element('commentList', {}, comments)]);
  }

  #addPieces(pieces: Buffer[]): void {
    for (const piece of pieces) {
      this.#pieces.push(piece);
      this.#length += piece.length;
    }
  }
}

function readObject(data: Buffer): SheetObject {
  const type = data.readUInt16LE(4);
  if (type === NOTE || data.readUInt16LE(8) & IS_AUTOMATIC) return { kind: 'automatic' };
  // The first byte of each part that follows. A list's data comes last, and misstates its length.
  const parts = new Map<number, number>();
  for (let at = 0; at + 4 < data.length && !parts.has(LIST_DATA); at += 4 + data.readUInt16LE(at + 2)) {
    parts.set(data.readUInt16LE(at), data[at + 4]);
  }
  // LibreOffice writes a box's state only in the part before its proper one.
  const checked = parts.get(CHECKED_STATE) ?? parts.get(BOX);
  if (CONTROLS[type]) return { kind: 'control', control: CONTROLS[type], checked };
  if (type !== PICTURE) return { kind: type === CHART ? 'chart' : 'shape' };
  const flags = parts.get(PICTURE_FLAGS) ?? 0;
  if (flags & IS_ACTIVEX) return { kind: 'activex' };
  return { kind: parts.has(PICTURE_SOURCE) && !(flags & IS_CAMERA) ? 'ole' : 'picture' };
}
