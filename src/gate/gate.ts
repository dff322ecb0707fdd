/**
 * The gate is the one way from a source's bytes to text that may be served. To audit what can leave, read this folder.
 *
 * Which files are admitted:
 * - `path-rules.ts` and `globs.ts`: include, exclude, sensitive names and sizes, which hold for every kind of tree.
 * - `list-project.ts` applies them to a project, with `admit-working-tree.ts` and `ignore-rules.ts` for a folder on
 *   disk, and `admit-commit-tree.ts` for a commit's files. `listing.ts` has the result, and every reason for a refusal.
 * - `withheld-paths.ts`, `current-ignores.ts`, `former-names.ts` and `move-tracer.ts`: what the past withholds besides.
 * - `admit-package.ts`: which files of an installed package are served, and under whose rules.
 * - `admit-repository.ts`: which of a host's repositories become projects.
 * - `admit-commits.ts` and `admit-changes.ts`: which commits are served, and which of their files are named.
 * - `admit-stored.ts`: which stored text may stay when its source cannot be read.
 * - `analysis-revision.ts`: when a change to any of this has files that are already indexed read again.
 *
 * What becomes of their content, in `Gate.pass` below:
 * - `text-rules.ts` decodes a file, or `documents/` extracts its text. `secrets/` then masks it.
 * - `markup/` reads an SVG's labels. It also shows masking a page without its tags, and then reads the masked page.
 * - `commit-message.ts` also takes patches and e-mail addresses out of a commit's message.
 * - `patch-test.ts` foresees all this from git's patch, so that a search of changes reads only files that may match.
 *
 * A refused file's name is kept in the manifest. A reply may give it only if `isUnread`, in the store, says that the
 * reason is one of format or size. `test/architecture.test.ts` checks that there is no way round the gate.
 */

import { memoized } from '../collections.ts';
import { buildOutline } from '../outline/file-outline.ts';
import { clipName } from '../outline/section-names.ts';
import { type SourceFile, SourceReader } from '../sources/source.ts';
import type { Rules } from '../store/rules.ts';
import type { FileDetails } from '../store/shard-format.ts';
import { fileTypeOf } from '../text/file-types.ts';
import { hasControls, printableLine, printableText } from '../text/printable.ts';
import type { Section } from '../text/section.ts';
import type { AdmittedCommit } from './admit-commits.ts';
import { withoutAddresses, withoutPatches } from './commit-message.ts';
import type { Extraction } from './documents/extraction.ts';
import { DocumentExtractor } from './documents/extractor.ts';
import { carriesDiagram, isDocument, isSvg } from './documents/formats.ts';
import type { FileRefusal } from './listing.ts';
import { loadMarkupReader } from './markup/markup-reader.ts';
import { PathRules, sizeLimitOf } from './path-rules.ts';
import { createMasker } from './secrets/mask.ts';
import { decodeFile, UNDECODED_WORD } from './text-rules.ts';

interface FileInput {
  kind: 'file';
  file: SourceFile;
  /** Text that was served for this path, under these rules, with nothing masked or extracted. */
  verbatim?: string;
}

/** Text out of an index, which new masks must reach although its source cannot be read. */
interface StoredInput {
  kind: 'stored';
  path: string;
  text: string;
  details: FileDetails;
  extracted: boolean;
}

type GateInput = FileInput | { kind: 'commit'; commit: AdmittedCommit } | StoredInput;

interface ServedContent extends FileDetails {
  /** Printable and masked. */
  text: string;
  /** The same in UTF-8. */
  bytes: Buffer;
  /** What ranking goes by instead: a `page` as a reader sees it, or else the same lines with their entities decoded. */
  reading?: string;
  /** Whether the text was made from a document or a commit, and so is not the file's own lines. */
  extracted: boolean;
}

type ServedText = Omit<ServedContent, 'bytes'>;

declare const hasPassed: unique symbol;
/** No code outside this file can make one, so whatever takes a `ServedFile` takes only what has passed the gate. */
export type ServedFile = Readonly<ServedContent> & { readonly [hasPassed]: true };

/** `hasStrayBytes` says that a few bytes were not of the file's encoding, and became U+FFFD. */
export type Verdict =
  | { kind: 'served'; file: ServedFile; hasStrayBytes: boolean }
  /** The file still has the input's `verbatim` text. */
  | { kind: 'unchanged'; hasStrayBytes: boolean }
  | { kind: 'refused'; refusal: FileRefusal };

type Refused = Extract<Verdict, { kind: 'refused' }>;

const LFS_POINTER = /^version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;

// These are costly to make, so all the gates of a thread share them.
const extractor = new DocumentExtractor();
const maskerFor = memoized((patternsJson: string) => createMasker(JSON.parse(patternsJson)));
const compile = memoized((rules: Rules) => new PathRules(rules), new WeakMap());

/** It takes one input at a time, and must be closed, since it may keep a git process open between files. */
export class Gate {
  private readonly reader = new SourceReader();

  /** Admits an input, decodes it or extracts its text, masks it and outlines it. */
  pass(input: GateInput, rules: Rules): Promise<Verdict> {
    if (input.kind === 'file') return this.passFile(input, rules);
    return input.kind === 'commit' ? passCommit(input.commit, rules) : passStored(input, rules);
  }

  /** For a dry run: why `pass` would refuse a file, as far as that can be told without opening a document. */
  async foresee(file: SourceFile, rules: Rules): Promise<FileRefusal | undefined> {
    const { path, stamp, address, encoding } = file;
    if (isDocument(path) && address.kind === 'disk') return undefined;
    const read = await this.admitAndRead(file, rules);
    const content = read.kind === 'refused' || isDocument(path) ? read : decodeFile(path, read.bytes, encoding);
    return content.kind === 'refused' ? { ...content.refusal, stamp } : undefined;
  }

  close(): void {
    this.reader.close();
  }

  private async passFile({ file, verbatim }: FileInput, rules: Rules): Promise<Verdict> {
    const { path, stamp } = file;
    const read = await this.admitAndRead(file, rules);
    if (read.kind === 'refused') return read;
    if (isDocument(path)) {
      const document = await extractor.extract(path, read.bytes, { comments: rules.comments });
      const isPlainPicture = document.kind === 'unreadable' && document.problem === 'scanned' && isSvg(path);
      if (!isPlainPicture) return passDocument(file, document, rules);
    }
    const decoded = decodeFile(path, read.bytes, file.encoding);
    if (decoded.kind === 'refused') return refused({ ...decoded.refusal, stamp });
    const drawing = await readDrawing(path, decoded.text);
    if (drawing) return passDocument(file, drawing, rules);
    const text = printableText(decoded.text);
    // A fresh clone gives every file a new stamp, and comparing text is far quicker than masking it.
    if (text === verbatim) return { kind: 'unchanged', hasStrayBytes: decoded.hasStrayBytes };
    const content = await maskAndOutline(path, text, rules);
    // Most files are served as they are, and need not be encoded again.
    const isUnaltered = decoded.isPlainUtf8 && content.text === decoded.text;
    return served(content, decoded.hasStrayBytes, isUnaltered ? read.bytes : undefined);
  }

  /** A listing has applied the rules on paths and sizes already. They are applied again so that no caller can skip them. */
  private async admitAndRead(file: SourceFile, rules: Rules): Promise<{ kind: 'bytes'; bytes: Buffer } | Refused> {
    const { path, stamp, address } = file;
    const [size] = stamp;
    const pathRules = compile(rules);
    const refusal = pathRules.pathRefusal(path) ?? pathRules.sizeRefusal(path, size);
    if (refusal) return refused(refusal);
    const read = await this.reader.read(address, sizeLimitOf(path, rules));
    if (read.kind === 'failed') return refused({ reason: 'unreadable', detail: read.code });
    if (read.kind !== 'bytes') return refused({ reason: read.kind });
    const isPointer = address.kind === 'blob' && LFS_POINTER.test(read.bytes.toString('latin1', 0, 64));
    return isPointer ? refused({ reason: 'LFS pointer', stamp }) : read;
  }
}

async function passDocument({ path, stamp }: SourceFile, document: Extraction, rules: Rules): Promise<Verdict> {
  if (document.kind === 'unreadable') return refused({ reason: document.problem, detail: document.advice, stamp });
  const content = await maskAndOutline(path, printableText(document.text), rules, document.sections);
  return served({ ...content, leftOut: document.leftOut });
}

/** The text of an SVG picture, or of a draw.io diagram under another name. Undefined for any other file. */
async function readDrawing(path: string, markup: string): Promise<Extraction | undefined> {
  const isXml = fileTypeOf(path).format === 'xml';
  if (!isXml && !isSvg(path)) return undefined;
  // The text is UTF-8 by now, whatever it declares.
  const diagram = carriesDiagram(markup)
    ? await extractor.extract(`${path}.drawio`, Buffer.from(markup.replace(/^<\?xml[^>]*>/, '')))
    : undefined;
  // A picture still has its labels if its copy of the diagram is damaged.
  if (isXml || diagram?.kind === 'text') return diagram;
  return (await import('./markup/read-svg.ts')).readSvg(markup);
}

/** A commit is served as its subject, its date and author, the rest of its message, and its files. */
async function passCommit(
  { id, date, author, message, files: changed }: AdmittedCommit,
  rules: Rules,
): Promise<Verdict> {
  const files = changed.filter(([, path]) => !compile(rules).pathRefusal(path));
  if (files.length === 0) return refused({ reason: 'not included' });
  const [subject, ...body] = withoutPatches(message).trim().split('\n');
  const whole = printableText([subject, `${date}  ${author}`, ...body].join('\n'));
  const { text: maskedText, masked } = await maskAndOutline(id, whole, rules, []);
  // Addresses go only after masking, which needs to see all of `user:password@host`. Paths are never masked.
  const text = `${withoutAddresses(maskedText)}\n${files.map(([status, path]) => `${status} ${path}\n`).join('')}`;
  const name = clipName(`${date} ${text.slice(0, text.indexOf('\n'))}`);
  const heading: Section = { kind: 'heading', name, first: 1, line: 1, last: text.split('\n').length - 1 };
  return served({ text, outline: [heading], masked, extracted: true, commit: { date, files } });
}

async function passStored({ path, text, details, extracted }: StoredInput, rules: Rules): Promise<Verdict> {
  // A commit's path is its id, to which rules on paths do not apply.
  const refusal = details.commit ? undefined : compile(rules).storedRefusal(path);
  if (refusal) return refused(refusal);
  // Masking cannot see a secret in garbled text, which earlier releases may have stored.
  if (UNDECODED_WORD.test(text)) return refused({ reason: 'encoding' });
  const content = await maskAndOutline(path, printableText(text), rules, extracted ? details.outline : undefined);
  return served({ ...details, ...content, masked: [...details.masked, ...content.masked] });
}

/** Masking comes first, so that the outline never sees a secret. `sections` are those that came with extracted text. */
async function maskAndOutline(path: string, unmasked: string, rules: Rules, sections?: Section[]): Promise<ServedText> {
  const mask = maskerFor(JSON.stringify(rules.mask));
  const markup = sections ? undefined : await loadMarkupReader(path, unmasked);
  const { text, masked } = await mask(path, unmasked, markup?.views);
  const { reading, page, outline: pageOutline } = markup?.read(text) ?? {};
  // A document's sections were named before masking, so a name stays only if its masked line still has it.
  const lines = sections && masked.length > 0 ? text.split('\n') : [];
  const outline = (sections ?? pageOutline ?? buildOutline(path, text)).map((section) => {
    const line: string | undefined = lines[section.line - 1];
    const name = line === undefined || line.includes(section.name) ? section.name : clipName(line);
    // A reader may have turned an escape such as \u001b into the character.
    return name === section.name && !hasControls(name) ? section : { ...section, name: printableLine(name) };
  });
  return { text, reading, page, masked, outline, extracted: sections !== undefined };
}

function served(content: ServedText, hasStrayBytes = false, bytes: Buffer = Buffer.from(content.text)): Verdict {
  const file: ServedContent = { ...content, bytes };
  return { kind: 'served', file: file as ServedFile, hasStrayBytes };
}

function refused(refusal: FileRefusal): Refused {
  return { kind: 'refused', refusal };
}
