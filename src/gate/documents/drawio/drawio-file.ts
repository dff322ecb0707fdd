/** Unpacks the pages of a draw.io file, which may be XML, or an SVG or PNG picture with the diagram inside. */

import { inflateRawSync, inflateSync } from 'node:zlib';
import { decodeXML } from 'entities/decode';
import { asBuffer, type Limits, Unreadable, unpacksTooLarge } from '../extraction.ts';
import { child, children, type Element } from '../office/xml.ts';
import { parseXml } from '../office/xml-parser.ts';

interface DiagramPage {
  name: string | undefined;
  /** Its `mxGraphModel`. A page that was never drawn on has none. */
  model: Element | undefined;
}

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const PNG_KEYWORDS = ['mxfile', 'mxGraphModel'];

function onlyPicture(): Unreadable {
  const advice = 'It is a picture with no diagram in it. Export it from draw.io with "Include a copy of my diagram".';
  return new Unreadable({ kind: 'unreadable', problem: 'scanned', advice });
}

/** Inflates the parts of one file, within one limit for all of them. */
class Inflater {
  #room: number;

  constructor(private readonly limits: Limits) {
    this.#room = limits.unpackedBytes;
  }

  text(bytes: Buffer, inflate: typeof inflateSync): string {
    try {
      const unpacked = inflate(bytes, { maxOutputLength: Math.max(this.#room, 1) });
      this.#room -= unpacked.length;
      return unpacked.toString();
    } catch (error) {
      throw error instanceof RangeError ? unpacksTooLarge(this.limits) : error;
    }
  }
}

/** The pages of a diagram, whether the file is its XML, or an SVG or PNG picture that carries a copy of it. */
export function* readDiagramPages(file: Uint8Array, limits: Limits): Generator<DiagramPage> {
  const bytes = asBuffer(file);
  // Editors start a new diagram as an empty file.
  if (bytes.length < 8 && !bytes.toString().trim()) return;
  const inflater = new Inflater(limits);
  const isPng = bytes.subarray(0, PNG_SIGNATURE.length).equals(PNG_SIGNATURE);
  const embedded = isPng ? copyInPng(bytes, inflater) : copyInSvg(bytes.toString());
  const root = embedded === undefined ? parseXml(bytes) : parseEscaped(embedded);
  if (root.name === 'mxGraphModel') yield { name: undefined, model: root };
  else if (root.name !== 'mxfile') throw new Error('Not a draw.io diagram.');
  for (const diagram of children(root, 'diagram')) {
    // A compressed page is its XML, URL-escaped, deflated and in base64.
    const packed = diagram.text.trim();
    const model = packed
      ? parseEscaped(inflater.text(Buffer.from(packed, 'base64'), inflateRawSync))
      : child(diagram, 'mxGraphModel');
    yield { name: diagram.attributes.name, model };
  }
}

function parseEscaped(xml: string): Element {
  return parseXml(Buffer.from(xml.startsWith('%') ? decodeURIComponent(xml) : xml));
}

/** Undefined if the text is not SVG. The picture itself is not parsed, since its labels are HTML. */
function copyInSvg(text: string): string | undefined {
  const start = text.search(/<(?:svg|mxfile|mxGraphModel)\b/);
  if (!text.startsWith('<svg', start)) return undefined;
  const [, double, single] = /\scontent=(?:"([^"]*)"|'([^']*)')/.exec(text) ?? [];
  const content = decodeXML(double ?? single ?? '');
  if (!content) throw /\scontent=["'][^"']/.test(text) ? new Error('The diagram is cut short.') : onlyPicture();
  return /^[<%]/.test(content) ? content : Buffer.from(content, 'base64').toString();
}

/** A chunk is its length, type, data and checksum. A text chunk's data is a keyword, a NUL and the text. */
function copyInPng(png: Buffer, inflater: Inflater): string {
  for (let at = PNG_SIGNATURE.length; ; at += 12 + png.readUInt32BE(at)) {
    const type = png.toString('latin1', at + 4, at + 8);
    if (type === 'IEND') throw onlyPicture();
    if (type !== 'tEXt' && type !== 'zTXt') continue;
    const data = png.subarray(at + 8, at + 8 + png.readUInt32BE(at));
    const end = data.indexOf(0);
    if (!PNG_KEYWORDS.includes(data.toString('latin1', 0, end))) continue;
    if (type === 'tEXt') return data.toString('utf8', end + 1);
    // Older exports deflate it, some without the zlib header that PNG asks for, and escape a space as `+`.
    const packed = data.subarray(end + 2);
    return inflater.text(packed, packed[0] === 0x78 ? inflateSync : inflateRawSync).replaceAll('+', ' ');
  }
}
