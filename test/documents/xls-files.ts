// Writes Excel 97-2003 workbooks record by record, in the forms that Excel uses and LibreOffice does not.
import CFB from 'cfb';

export const join = (...parts) => Buffer.concat(parts.flat(3).map((part) => Buffer.from(part)));
export const u8 = (...values) => Buffer.from(values);
export const u16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);
export const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
export const double = (value) => Buffer.from(Float64Array.of(value).buffer);
export const wide = (text) => Buffer.from(text, 'utf16le');
export const string = (text) => join(u16(text.length), u8(1), wide(text));
const zeros = (count) => Buffer.alloc(count);

export const record = (type, ...parts) => join(u16(type, join(parts).length), parts);
export const continued = (...parts) => record(0x3c, parts);
export const bof = (kind, version = 0x600) => record(0x809, u16(version, kind), zeros(12));
export const EOF = record(0x0a);

export const font = ({ bold = false, struck = false, script = 0 } = {}) =>
  record(0x31, u16(220, struck ? 8 : 0, 0, bold ? 700 : 400, script), zeros(4), u8(1, 0), 'A');
export const format = (id, code) => record(0x41e, u16(id), string(code));
/** `fill` is a number of the palette. */
export const xf = ({ font = 0, format = 0, fill = 0, extended = false } = {}) =>
  record(0xe0, u16(font, format), zeros(13), u8((fill ? 4 : 0) | (extended ? 2 : 0)), u16(fill));

/** `B3` as a row and a column, from 0. */
const place = (cell) => [Number(cell.slice(1)) - 1, cell.charCodeAt(0) - 65];
export const cell = (type, at, style, ...value) => record(type, u16(...place(at), style), value);
export const label = (at, text, style = 0) => cell(0x204, at, style, string(text));
export const number = (at, value, style = 0) => cell(0x203, at, style, double(value));
export const labels = (row, texts, style = 0) =>
  texts.map((text, at) => label(String.fromCharCode(65 + at) + row, text, style));
export const row = (number, { twips = 300, hidden = false } = {}) =>
  record(0x208, u16(number - 1, 0, 0, twips, 0, 0, hidden ? 0x120 : 0x100, 0));
export const column = (index, { width = 2560, hidden = false } = {}) =>
  record(0x7d, u16(index, index, width, 0, hidden ? 1 : 0, 0));
export function area(range) {
  const [[top, left], [bottom, right]] = range.split(':').map(place);
  return u16(top, bottom, left, right);
}
export const merges = (...ranges) => record(0xe5, u16(ranges.length), ranges.map(area));

export const art = (type, instance, ...parts) => join(u16(instance << 4, type), u32(join(parts).length), parts);
const container = (type, length) => join(u16(0xf, type), u32(length));

/**
 * The records of a drawing. A shape has its `cells`, or else a `box` in the space, 100 by 100, of the shape whose
 * `members` it is among. `kind` and `data` are its object's. As in a long drawing, later pieces are Continue records.
 */
export function drawing(shapes, connections = []) {
  const lengthOf = (items) => join(items.filter(Buffer.isBuffer)).length;
  const within = (type, items) => [container(type, lengthOf(items)), ...items];
  function itemsOf({ id, type = 1, flags = 0, properties = {}, cells, box, members, text, runs = [0, 0], ...object }) {
    const entries = Object.entries(properties).map(([key, value]) => join(u16(Number(key)), u32(value)));
    const anchor = cells?.split(':').map((corner) => u16(place(corner)[1], 0, place(corner)[0], 0));
    const own = within(0xf004, [
      ...(members ? [art(0xf009, 0, u32(0, 0, 100, 100))] : []),
      art(0xf00a, type, u32(id, flags)),
      art(0xf00b, entries.length, entries),
      cells ? art(0xf010, 0, u16(0), anchor) : art(0xf00f, 0, u32(...box)),
      art(0xf011, 0),
      [
        record(
          0x5d,
          u16(0x15, 18, object.kind ?? 30, id, object.objectFlags ?? 0),
          zeros(12),
          object.data ?? [],
          u32(0),
        ),
      ],
      ...(text ? [art(0xf00d, 0), textRecords(text, runs)] : []),
    ]);
    return members ? within(0xf003, [...own, ...members.flatMap(itemsOf)]) : own;
  }
  const sheet = within(0xf004, [art(0xf00a, 0, u32(1024, 5))]);
  const rules = connections.map((ids) => art(0xf012, 0, u32(1, ...ids, 0, 0)));
  const items = within(0xf002, [...within(0xf003, [...sheet, ...shapes.flatMap(itemsOf)]), ...within(0xf005, rules)]);
  return items.map((item, at) => (Buffer.isBuffer(item) ? record(at === 0 ? 0xec : 0x3c, item) : join(item)));
}

/** `runs` has a start and a font for each run. */
function textRecords(text, runs) {
  const all = [...runs, text.length, 0];
  const formatting = all.map((value, at) => (at % 2 ? u16(value, 0, 0) : u16(value)));
  const head = record(0x1b6, zeros(10), u16(text.length, all.length * 4), zeros(4));
  return [head, continued(u8(1), wide(text)), continued(formatting)];
}

export const note = (at, id, author) => record(0x1c, u16(...place(at), 0, id), string(author), u8(0));

export function compoundFile(streams) {
  const file = CFB.utils.cfb_new();
  for (const [name, content] of Object.entries(streams)) CFB.utils.cfb_add(file, name, content);
  return Buffer.from(CFB.write(file, { type: 'buffer' }));
}

/** The stream of a workbook with the sheet `S` and any `others`. Font 0 and cell format 0 are plain. */
export function workbookStream({ globals = [], cells = [], others = [] }) {
  const sheets = [{ name: 'S', cells }, ...others];
  const bodies = sheets.map((sheet) => join(bof(0x10), sheet.cells ?? [], EOF));
  const head = (start) => {
    const entries = sheets.map(({ name, state = 0, kind = 0 }, at) =>
      record(0x85, u32(start + join(bodies.slice(0, at)).length), u8(state, kind, name.length, 1), wide(name)),
    );
    return join(bof(5), font(), xf(), globals, entries, EOF);
  };
  return join(head(head(0).length), bodies);
}

export const xls = (parts) => compoundFile({ Workbook: workbookStream(parts) });
