/** Opens an Office file, which is a zip of XML parts, and follows the links between its parts. */

import { posix } from 'node:path';
import { costToUnpack, listZip, unpack } from '../../../sources/zip.ts';
import { asBuffer, ENCRYPTED, type Limits, Unreadable, unpacksTooLarge } from '../extraction.ts';
import type { Element } from './xml.ts';
import { parseXml, type Streaming } from './xml-parser.ts';

const OLE_SIGNATURE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const XML_PART = /\.(xml|rels|vml)$/i;
// Often larger than all the rest, and never read.
const CACHE_PART = /[/\\](pivotCache|externalLinks|charts|calcChain)\b/i;

/** One XML file of the package. Its links lead only to other parts, never outside. */
export interface Part {
  /** Throws unless the part exists and its root has the expected name. */
  read(root: string, streaming?: Streaming): Element;
  /** For a part that need not be well-formed XML. */
  text(): string;
  /** The parts that this one links to with a type such as `styles`. */
  related(type: string): Part[];
  /** The part that an `r:id` names, if it is of the type. */
  linked(id: string | undefined, type: string): Part | undefined;
}

/** By a part's path, what unpacks it. */
type Parts = Map<string, () => Buffer>;

/** Opens the zip of an Office file and returns its main part. */
export function openOfficeFile(bytes: Uint8Array, limits: Limits): Part {
  const zip = asBuffer(bytes);
  refuseOleContainer(zip);
  const entries = listZip(zip).filter(({ name }) => XML_PART.test(name) && !CACHE_PART.test(name));
  if (costToUnpack(entries) > limits.unpackedBytes) throw unpacksTooLarge(limits);
  const parts = new Map(entries.map((entry) => [partPath('/', entry.name), () => unpack(zip, entry)]));
  const [main] = new ZippedPart(parts, '/').related('officeDocument');
  if (!main) throw new Error('The package has no main part.');
  return main;
}

export function isCompoundFile(bytes: Buffer): boolean {
  return bytes.subarray(0, OLE_SIGNATURE.length).equals(OLE_SIGNATURE);
}

/** Both an encrypted file and a renamed 97-2003 file are OLE containers. Only the first has this stream. */
function refuseOleContainer(bytes: Buffer): void {
  if (!isCompoundFile(bytes)) return;
  if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw new Unreadable(ENCRYPTED);
  throw new Unreadable({
    kind: 'unreadable',
    problem: 'old-format',
    advice: 'It is in an Office 97-2003 format, in spite of its extension. Open it and save it in the current format.',
  });
}

/** Part names ignore case, and some Windows zip writers use backslashes. */
function partPath(folder: string, target: string): string {
  return posix.resolve(folder, target.replaceAll('\\', '/')).toLowerCase();
}

class ZippedPart implements Part {
  readonly #parts: Parts;
  readonly #path: string;
  #links: Map<string, { type: string; path: string }> | undefined;

  constructor(parts: Parts, path: string) {
    this.#parts = parts;
    this.#path = path;
  }

  read(root: string, streaming?: Streaming): Element {
    const bytes = this.#parts.get(this.#path)?.();
    const element = bytes && parseXml(bytes, streaming);
    if (element?.name !== root) throw new Error(`A part is missing, or its root is not ${root}.`);
    return element;
  }

  text(): string {
    return new TextDecoder().decode(this.#parts.get(this.#path)?.());
  }

  related(type: string): Part[] {
    return [...this.#relationships().values()]
      .filter((link) => link.type === type && this.#parts.has(link.path))
      .map((link) => new ZippedPart(this.#parts, link.path));
  }

  linked(id: string | undefined, type: string): Part | undefined {
    const link = id === undefined ? undefined : this.#relationships().get(id);
    return link?.type === type ? new ZippedPart(this.#parts, link.path) : undefined;
  }

  #relationships() {
    if (!this.#links) {
      const { dir, base } = posix.parse(this.#path);
      const bytes = this.#parts.get(posix.join(dir, '_rels', `${base}.rels`))?.();
      this.#links = new Map();
      for (const { attributes } of bytes ? parseXml(bytes).children : []) {
        const { Id, Type, Target, TargetMode } = attributes;
        if (TargetMode !== 'External') this.#links.set(Id, { type: posix.basename(Type), path: partPath(dir, Target) });
      }
    }
    return this.#links;
  }
}
