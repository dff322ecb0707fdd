/**
 * Streams what commits changed, as pointers to files and lines. A patch's text never leaves this file, except to the
 * gate's test of whether it is worth reading the files.
 */

import { Problem } from '../../problem.ts';
import type { Edit } from '../../text/lines.ts';
import { type CommitStep, type FileChange, inputLine } from './changes.ts';
import type { Repository } from './repository.ts';

interface PatchedFile extends FileChange {
  /** Empty if the patch was ruled out. Absent if git has not compared the file's lines, or counts them otherwise. */
  hunks?: Edit[];
  /** The repository lacks its content. */
  isMissing?: boolean;
}

interface CommitPatch {
  commit: string;
  files: PatchedFile[];
}

/** A commit that changed some lines. A merge has no `file`. */
interface LineChange {
  commit: string;
  file?: { from?: string; path: string; hunks: Edit[] };
}

/** Whether the added and removed lines of a patch, given a character for each byte, need a closer look. */
export type PatchTest = (patch: string) => boolean;

interface PatchOptions {
  maxBytes: number;
  test: PatchTest;
}

const LITERAL = ['--literal-pathspecs', '-c', 'core.quotePath=false'];
const NO_PROGRAMS = ['--no-ext-diff', '--no-textconv'];
const RAW = ['diff-tree', '--stdin', '--root', '-r', '--raw', '--no-abbrev', '--ignore-submodules', ...NO_PROGRAMS];
const PATCH = ['-M', '-p', '-U0', '--full-index', '--no-color'];
/** `diff-tree --stdin` echoes a line that is no id, and this one can be no line of a patch. */
const END = '.';
const SECTION_START = /\n(?=diff --git |commit |\.(?:\n|$))/;
const RAW_LINE = /\n:(\d+) (\d+) (\w+) (\w+) (\w)\d*\t([^\t\n]+)(?:\t([^\n]+))?/g;
const HUNK_HEADING = /\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g;
/** UTF-16, or lines that end in CR alone: git's lines are then not those of the text. */
const OTHER_LINE_ENDS = /\0|\r[^\n]/;
const PATHS_PER_RUN = 50;

export class PatchReader {
  /** `prefix` leads from the top of the repository to the project's root. */
  private constructor(
    private readonly repository: Repository,
    private readonly prefix: string,
  ) {}

  static async open(repository: Repository): Promise<PatchReader> {
    const prefix = await repository.read(['rev-parse', '--show-prefix']);
    return new PatchReader(repository, prefix.toString().replace(/\n$/, '').normalize('NFC'));
  }

  /** What one commit changed. Renames are not found where the repository lacks the content to compare. */
  async readChanges(step: CommitStep, findsRenames: boolean): Promise<FileChange[]> {
    const read = async (options: string[]): Promise<FileChange[]> => {
      for await (const { files } of this.diff([inputLine(step)], options, [])) return files;
      return [];
    };
    if (!findsRenames) return read([]);
    return read(['-M']).catch((error: unknown) => (error instanceof Problem ? read([]) : Promise.reject(error)));
  }

  /** The patches of `commits`, within a folder or file. Git takes a file of more than `maxBytes` for binary. */
  async *readPatches(
    commits: readonly string[],
    place: string,
    maxBytes: number,
    test: PatchTest,
  ): AsyncGenerator<CommitPatch> {
    const places = place === '' ? [] : spellingsOf(place);
    for (let done = 0; done < commits.length; ) {
      try {
        for await (const patch of this.diff(commits.slice(done), PATCH, places, { maxBytes, test })) {
          done++;
          yield patch;
        }
        return;
      } catch (error) {
        if (!(error instanceof Problem) || done === commits.length) throw error;
        yield await this.readAroundMissing(commits[done++], places, { maxBytes, test });
      }
    }
  }

  /** The changes to a file up to `tip`, as `git log --follow` finds them. */
  async *follow(tip: string, path: string): AsyncGenerator<CommitPatch> {
    const [commits, { spelling }] = await Promise.all([
      this.repository.readLines(['rev-list', '--no-merges', tip, '--']),
      this.findFile(tip, path),
    ]);
    for await (const patch of this.diff(commits, ['-M', '--follow'], [spelling])) {
      if (patch.files.length > 0) yield patch;
    }
  }

  /** Whether git numbers the lines of this file as its text does. */
  async hasPlainLines(commit: string, path: string): Promise<boolean> {
    const { blob } = await this.findFile(commit, path);
    const [bytes] = (await this.repository.blobs(blob ? [blob] : [])).values();
    return bytes !== undefined && !bytes.includes(0) && (bytes.includes('\n') || !bytes.includes('\r'));
  }

  /** The changes to lines `first` to `last` of a file. Only `git log` can trace them, so all that it could run is turned off. */
  async *traceLines(tip: string, path: string, first: number, last: number): AsyncGenerator<LineChange> {
    const { spelling } = await this.findFile(tip, path);
    const quiet = [...NO_PROGRAMS, '--no-show-signature', '--no-notes', '--no-color'];
    const shape = ['--root', '-M', '--format=commit %H', '--src-prefix=a/', '--dst-prefix=b/', '--encoding=UTF-8'];
    const args = [...LITERAL, '-c', 'log.follow=false', '-c', 'diff.relative=false', 'log', ...quiet, ...shape];
    let change: LineChange | undefined;
    for await (const section of this.sections([...args, `-L${first},${last}:${spelling}`, tip])) {
      if (section.startsWith('commit ')) {
        if (change) yield change;
        change = { commit: section.slice('commit '.length).trim() };
      }
      const [, old, now] = /^diff --git [^\n]*(?:\n[a-z][^\n]*)*\n--- ([^\n]+)\n\+\+\+ ([^\n]+)/.exec(section) ?? [];
      if (!change || now === undefined) continue;
      const [from, to] = [old, now].map((name) => (name === '/dev/null' ? undefined : unquote(name).slice(2)));
      const path = this.inProject(to);
      if (path === undefined) return;
      // Unlike a patch, this numbers an empty range by the line after it.
      const hunks = parseHunks(section, (start) => Math.max(0, start - 1));
      change.file = { from: this.inProject(from), path, hunks };
    }
    if (change) yield change;
  }

  /** Git gives up at an object that the repository lacks, so the commit's other files are asked for by name. */
  private async readAroundMissing(commit: string, places: string[], patches: PatchOptions): Promise<CommitPatch> {
    const files: PatchedFile[] = [];
    for await (const listed of this.diff([commit], [], places)) {
      const ids = listed.files
        .flatMap(({ before, after }) => [before.blob, after.blob])
        .filter((id) => /[^0]/.test(id));
      const sizes = await this.repository.read(['cat-file', '--batch-check'], ids);
      const missing = new Set(sizes.toString().match(/^\w+(?= missing$)/gm));
      const intact: string[] = [];
      for (const file of listed.files) {
        if (missing.has(file.before.blob) || missing.has(file.after.blob)) files.push({ ...file, isMissing: true });
        else intact.push(file.path);
      }
      for (let at = 0; at < intact.length; at += PATHS_PER_RUN) {
        const some = intact.slice(at, at + PATHS_PER_RUN).flatMap(spellingsOf);
        for await (const patch of this.diff([commit], PATCH, some, patches)) files.push(...patch.files);
      }
    }
    return { commit, files };
  }

  /** Gives one entry for each of `steps`, which are lines for `diff-tree --stdin`. */
  private async *diff(
    steps: readonly string[],
    options: readonly string[],
    places: readonly string[],
    patches?: PatchOptions,
  ): AsyncGenerator<CommitPatch> {
    const limit = patches ? ['-c', `core.bigFileThreshold=${patches.maxBytes}`] : [];
    const whole = this.prefix === '' ? [] : ['.'];
    const args = [...LITERAL, ...limit, ...RAW, ...options, '--', ...(places.length > 0 ? places : whole)];
    const input = steps.map((step) => `${END}\n${step}\n`).join('');
    let files: FileChange[] = [];
    let hunksByBlobs = new Map<string, Edit[]>();
    let done = -1;
    for await (const section of this.sections(args, `${input}${END}\n`)) {
      if (section.startsWith(END)) {
        const withHunks = (file: FileChange): PatchedFile => ({
          ...file,
          hunks:
            file.before.blob === file.after.blob ? [] : hunksByBlobs.get(`${file.before.blob}..${file.after.blob}`),
        });
        if (done >= 0) yield { commit: steps[done].split(' ')[0], files: files.map(withHunks) };
        done++;
        files = this.parseRaw(section);
        hunksByBlobs = new Map();
      } else if (patches) {
        const start = section.indexOf('\n@@ ');
        const [, blobs] = /\nindex (\w+\.\.\w+)/.exec(section) ?? [];
        if (start < 0 || OTHER_LINE_ENDS.test(section)) continue;
        const isWanted = patches.test(section.slice(start));
        hunksByBlobs.set(blobs, isWanted ? parseHunks(section, (line, count) => (count > 0 ? line - 1 : line)) : []);
      }
    }
  }

  /**
   * Git's output in sections: a commit's heading, or one file's patch. It keeps a character for each byte, since a
   * patch may be in any encoding. If git fails, what it has printed still comes first.
   */
  private async *sections(args: readonly string[], input?: string): AsyncGenerator<string> {
    let section = '';
    let lastLine = '';
    try {
      for await (const chunk of this.repository.git.stream(args, input)) {
        const text = chunk.toString('latin1');
        const cut = text.lastIndexOf('\n');
        if (cut < 0) {
          lastLine += text;
          continue;
        }
        const [rest, ...next] = (lastLine + text.slice(0, cut)).split(SECTION_START);
        lastLine = text.slice(cut);
        section += rest;
        for (const started of next) {
          yield section;
          section = started;
        }
      }
    } catch (error) {
      if (error instanceof Problem && section.startsWith(END)) yield section;
      throw error;
    }
    yield section;
  }

  private parseRaw(section: string): FileChange[] {
    return [...section.matchAll(RAW_LINE)].flatMap(([, oldMode, newMode, oldBlob, newBlob, letter, name, newName]) => {
      const path = this.inProject(unquote(newName ?? name));
      const from = newName === undefined ? undefined : this.inProject(unquote(name));
      // A file that came from outside the project's root is new to the project.
      const status = newName !== undefined && from === undefined ? 'A' : letter;
      const [before, after] = [
        { mode: oldMode, blob: oldBlob },
        { mode: newMode, blob: newBlob },
      ];
      return path === undefined ? [] : { status, path, from, before, after };
    });
  }

  private inProject(path: string | undefined): string | undefined {
    return path?.startsWith(this.prefix) ? path.slice(this.prefix.length) : undefined;
  }

  /** Git compares bytes, so a name must be given in the Unicode form that the tree has. */
  private async findFile(commit: string, path: string): Promise<{ spelling: string; blob?: string }> {
    const listing = await this.repository.read([...LITERAL, 'ls-tree', '-z', commit, '--', ...spellingsOf(path)]);
    const [, blob, spelling = path] = /^\d+ blob (\w+)\t([^\0]*)/.exec(listing.toString()) ?? [];
    return { spelling, blob };
  }
}

function spellingsOf(path: string): string[] {
  return [...new Set([path, path.normalize('NFD')])];
}

/** Other escapes stand for control characters, and no name with one is served. */
function unquote(printed: string): string {
  const name = Buffer.from(printed, 'latin1').toString().normalize('NFC').replace(/\t$/, '');
  return name.startsWith('"') ? name.slice(1, -1).replace(/\\(.)/g, (_, c) => ('"\\'.includes(c) ? c : '\x01')) : name;
}

function parseHunks(section: string, indexOf: (line: number, count: number) => number): Edit[] {
  return [...section.matchAll(HUNK_HEADING)].map((heading) => {
    const [oldLine, oldCount, newLine, newCount] = heading.slice(1).map((digits) => Number(digits ?? 1));
    const [oldStart, newStart] = [indexOf(oldLine, oldCount), indexOf(newLine, newCount)];
    return { oldStart, oldEnd: oldStart + oldCount, newStart, newEnd: newStart + newCount };
  });
}
