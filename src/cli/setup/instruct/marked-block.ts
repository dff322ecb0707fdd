/** Keeps one marked block in a file of instructions, and every other byte of that file as it was. */
import { isUtf8 } from 'node:buffer';
import { rmSync } from 'node:fs';
import iconv from 'iconv-lite';
import { errorCode, Problem } from '../../../problem.ts';
import { bomEncoding, hasJisEscape } from '../../../text/decode.ts';
import { isLink, readUserFile, writeUserFile } from '../user-file.ts';

const BEGIN = /^<!-- project-index:begin (\S+) for ([a-z ]+?) *-->$/;
const END = /^<!-- project-index:end (\S+) *-->$/;

export interface Block {
  /** Several clients may read one file. The block stays until the last of them is removed. */
  clients: string[];
  lines: string[];
}

export class InstructionsFile {
  /** `legacy` is any that has ASCII as it is, such as Shift_JIS. Such a file is held a byte to a character. */
  readonly encoding: string;
  private readonly exists: boolean;
  private readonly bom: string;
  private readonly text: string;
  /** Whether writing back what was read would give the same bytes. */
  private readonly isIntact: boolean;
  private readonly place?: { start: number; end: number };
  readonly block?: Block;

  /** Throws if the markers of this server's block are damaged, since it is then unknown which lines are the user's. */
  constructor(
    readonly file: string,
    private readonly name: string,
  ) {
    const bytes = readUserFile(file);
    this.exists = bytes !== undefined;
    const content = bytes ?? Buffer.alloc(0);
    const marked = bomEncoding(content);
    const isPlain = isUtf8(content) && !hasJisEscape(content);
    this.encoding = marked && marked !== 'utf-8' ? marked : isPlain ? 'utf-8' : 'legacy';
    const whole = iconv.decode(content, this.codec, { stripBOM: false });
    this.bom = /^(\uFEFF|\xEF\xBB\xBF)?/.exec(whole)?.[0] ?? '';
    this.text = whole.slice(this.bom.length);
    this.isIntact = this.encode(this.text).equals(content) && !whole.includes('\0');
    const [begin, end] = this.findMarkers();
    if (!begin) return;
    this.place = { start: begin.index, end: end.index + end[0].length };
    const lines = this.text.slice(begin.index, end.index).split(/\r?\n/).slice(1, -1);
    this.block = { clients: BEGIN.exec(begin[0].trim())?.[2].split(' ') ?? [], lines };
  }

  /** Returns whether the file changed. */
  write({ clients, lines }: Block): boolean {
    const { text, name, place, eol } = this;
    const markers = [
      `<!-- project-index:begin ${name} for ${clients.join(' ')} -->`,
      `<!-- project-index:end ${name} -->`,
    ];
    const block = [markers[0], ...lines, markers[1]].join(eol);
    if (place) return this.save(text.slice(0, place.start) + block + text.slice(place.end));
    // The file ends as it did, with a line break or without one. That is how `remove` knows what to give back.
    if (text === '') return this.save(this.exists ? block : block + eol);
    return this.save(text.endsWith('\n') ? text + eol + block + eol : text + eol + eol + block);
  }

  remove(): void {
    const { text, place, eol } = this;
    if (!place) return;
    const [before, after] = [text.slice(0, place.start), text.slice(place.end)];
    const rest =
      after === ''
        ? before.replace(new RegExp(`(${eol}){1,2}$`), '')
        : before.replace(new RegExp(`(?<=^|\n)${eol}$`), '') + after.replace(/^\r?\n/, '');
    const isOurOwn = this.bom + rest === '' && after !== '' && !isLink(this.file);
    if (!isOurOwn) return void this.save(rest);
    try {
      rmSync(this.file);
    } catch (error) {
      throw new Problem(`${this.file} cannot be deleted (${errorCode(error)}). Check its folder's permissions.`);
    }
  }

  private findMarkers(): RegExpExecArray[] {
    const markers = [...this.text.matchAll(/^.*<!--\s*project-index:.*$/gm)];
    const own = markers.filter(([line]) => new RegExp(`project-index:\\w* +${this.name}(?![\\w-])`).test(line));
    if (own.length === 0) return [];
    const [begin, end] = own;
    const isPair = own.length === 2 && BEGIN.test(begin[0].trim()) && END.test(end[0].trim());
    if (isPair && markers[markers.indexOf(begin) + 1] === end) return own;
    const line = this.text.slice(0, begin.index).split('\n').length;
    throw new Problem(
      `${this.file}:${line}: the markers of the block for "${this.name}" are damaged, so the file is left as it is. ` +
        'Delete the block and its markers by hand, and run this again.',
    );
  }

  /** The last line break before the block's end. */
  private get eol(): string {
    return this.text.slice(0, this.place?.end).match(/\r?\n/g)?.at(-1) ?? '\n';
  }

  private get codec(): string {
    return this.encoding === 'legacy' ? 'latin1' : this.encoding;
  }

  private encode(text: string): Buffer {
    return iconv.encode(this.bom + text, this.codec, { addBOM: false });
  }

  private save(text: string): boolean {
    if (text === this.text) return false;
    if (!this.isIntact) throw new Problem(`${this.file} is not text in a known encoding. Save it as UTF-8 first.`);
    writeUserFile(this.file, this.encode(text));
    return true;
  }
}
