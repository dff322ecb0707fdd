/** Reads the records of a BIFF8 workbook stream. Their names and layouts are those of [MS-XLS]. */

export const RECORD = {
  Formula: 0x06,
  EOF: 0x0a,
  Lbl: 0x18,
  Note: 0x1c,
  Date1904: 0x22,
  FilePass: 0x2f,
  Font: 0x31,
  Continue: 0x3c,
  DefColWidth: 0x55,
  Obj: 0x5d,
  ColInfo: 0x7d,
  BoundSheet8: 0x85,
  Country: 0x8c,
  Palette: 0x92,
  DxGCol: 0x99,
  AutoFilterInfo: 0x9d,
  MulRk: 0xbd,
  MulBlank: 0xbe,
  RString: 0xd6,
  XF: 0xe0,
  MergeCells: 0xe5,
  MsoDrawing: 0xec,
  SST: 0xfc,
  LabelSst: 0xfd,
  TxO: 0x1b6,
  Blank: 0x201,
  Number: 0x203,
  Label: 0x204,
  BoolErr: 0x205,
  String: 0x207,
  Row: 0x208,
  Array: 0x221,
  DefaultRowHeight: 0x225,
  Table: 0x236,
  RK: 0x27e,
  Format: 0x41e,
  ShrFmla: 0x4bc,
  BOF: 0x809,
  Feature11: 0x872,
  Feature12: 0x878,
  XFExt: 0x87d,
  Theme: 0x896,
} as const;

const HEADER_BYTES = 4;

export interface BiffRecord {
  type: number;
  /** Where it starts in the stream, and where the next record does. */
  start: number;
  end: number;
  data: Buffer;
  /** The data of the Continue records after it, since a record holds at most 8,224 bytes. */
  continued: Buffer[];
}

export function recordAt(stream: Buffer, start: number): BiffRecord {
  let end = start;
  const nextData = () => {
    const from = end + HEADER_BYTES;
    end = from + stream.readUInt16LE(end + 2);
    if (end > stream.length) throw new Error('A record is cut short.');
    return stream.subarray(from, end);
  };
  const type = stream.readUInt16LE(start);
  const data = nextData();
  const continued: Buffer[] = [];
  while (end + HEADER_BYTES <= stream.length && stream.readUInt16LE(end) === RECORD.Continue)
    continued.push(nextData());
  return { type, start, end, data, continued };
}

/** The records of the workbook's globals or of a sheet, without those of the charts in it. Throws if it has no end. */
export function* substream(stream: Buffer, start: number): Generator<BiffRecord> {
  let record = recordAt(stream, start);
  if (record.type !== RECORD.BOF) throw new Error('No substream starts here.');
  for (let depth = 1; depth > 0; ) {
    record = recordAt(stream, record.end);
    if (record.type === RECORD.BOF) depth++;
    else if (record.type === RECORD.EOF) depth--;
    else if (depth === 1) yield record;
  }
}

/** Text whose font changes at each of `runs`. `font` is as a record numbers it. */
export interface FormattedText {
  text: string;
  runs: { start: number; font: number }[];
}

const IS_WIDE = 1;
const HAS_PHONETICS = 4;
const HAS_RUNS = 8;

/** Reads the fields of a record in turn, on into its Continue records. Throws at the end of the last. */
export class FieldReader {
  readonly #parts: Buffer[];
  #part = 0;
  #at: number;

  constructor({ data, continued }: BiffRecord, offset = 0) {
    this.#parts = [data, ...continued];
    this.#at = offset;
  }

  get isAtEnd(): boolean {
    return this.#part === this.#parts.length - 1 && this.#at >= this.#parts[this.#part].length;
  }

  /** The Continue records that have not been entered. */
  get unread(): Buffer[] {
    return this.#parts.slice(this.#part + 1);
  }

  uint8(): number {
    return this.#current()[this.#at++];
  }

  uint16(): number {
    return this.uint8() + this.uint8() * 0x100;
  }

  uint32(): number {
    return this.uint16() + this.uint16() * 0x10000;
  }

  skip(bytes: number): void {
    for (let left = bytes; left > 0; ) {
      const step = Math.min(left, this.#current().length - this.#at);
      this.#at += step;
      left -= step;
    }
  }

  /** A string after its length. Its furigana is passed over. */
  string(length = this.uint16()): FormattedText {
    if (length === 0 && this.isAtEnd) return { text: '', runs: [] };
    const flags = this.uint8();
    const runCount = flags & HAS_RUNS ? this.uint16() : 0;
    const phoneticBytes = flags & HAS_PHONETICS ? this.uint32() : 0;
    const string = { text: this.characters(length, flags), runs: this.runs(runCount) };
    this.skip(phoneticBytes);
    return string;
  }

  /** Characters take one byte or two. Where they go on in a Continue record, that opens with flags of its own. */
  characters(length: number, firstFlags = 0): string {
    let text = '';
    for (let flags = firstFlags; text.length < length; ) {
      if (this.#at >= this.#parts[this.#part].length) flags = this.uint8();
      const part = this.#parts[this.#part];
      const end = Math.min(part.length, this.#at + (length - text.length) * (flags & IS_WIDE ? 2 : 1));
      text += part.toString(flags & IS_WIDE ? 'utf16le' : 'latin1', this.#at, end);
      this.#at = end;
    }
    return text;
  }

  runs(count: number, paddingBytes = 0): FormattedText['runs'] {
    const runs: FormattedText['runs'] = [];
    while (runs.length < count) {
      runs.push({ start: this.uint16(), font: this.uint16() });
      this.skip(paddingBytes);
    }
    return runs;
  }

  #current(): Buffer {
    while (this.#at >= this.#parts[this.#part].length) {
      if (++this.#part === this.#parts.length) throw new Error('A record ends within a field.');
      this.#at = 0;
    }
    return this.#parts[this.#part];
  }
}
