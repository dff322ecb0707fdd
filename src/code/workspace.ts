/** The files that one call has parsed, within its limits. */
import { MAX_RESOLVED_CHARS } from '../limits.ts';
import type { Pacer } from '../pacer.ts';
import type { CodeFile, FileFacts } from './facts/facts.ts';
import { readFacts } from './facts/read-facts.ts';
import { keepReachable, skim, type TopLevel } from './facts/skim.ts';
import { type CodeIndex, FileFinder, OutOfReach } from './file-finder.ts';
import { languageOf } from './languages/languages.ts';

/** A file is minified if it is longer than `chars`, and its lines are on average longer than `lineChars`. */
const MINIFIED = { chars: 5000, lineChars: 500 };
const NO_NAME = /(?!)/g;

type IsWanted = (declaration: TopLevel) => boolean;

interface Loaded {
  facts?: FileFacts;
  /** The pattern whose mentions the facts have. */
  sought: string;
  omitted: TopLevel[];
}

export class Workspace {
  readonly finder: FileFinder;
  /** Whether a file was left unread for its size, or for the limits of the call. */
  isPartial = false;
  private readonly loaded = new Map<number, Loaded>();
  private pattern = NO_NAME;
  private parsedChars = 0;

  constructor(
    index: CodeIndex,
    readonly pacer: Pacer,
  ) {
    this.finder = new FileFinder(index, pacer);
  }

  /** Sets the name whose mentions are read in the files that are loaded from here on, if there is one. */
  seek(pattern: RegExp | undefined): void {
    this.pattern = pattern ? new RegExp(pattern, `${pattern.flags}g`) : NO_NAME;
  }

  /**
   * The facts have at least the wanted declarations. Throws `OutOfReach`, so that a file that was not read is never
   * taken for one that lacks a name.
   */
  async load(file: CodeFile, wanted: IsWanted | 'mentions'): Promise<FileFacts> {
    let known = this.loaded.get(file.id);
    if (wanted === 'mentions') {
      if (known?.sought !== this.pattern.source) known = await this.read(file, () => false);
    } else if (!known) known = await this.read(file, wanted);
    // A file that is asked for more is read whole, so that it is not parsed again for each name.
    else if (known.omitted.some(wanted)) known = await this.read(file, () => true);
    this.loaded.set(file.id, known);
    if (!known.facts) throw new OutOfReach();
    return known.facts;
  }

  /** Does work that loads files. The result is undefined if one was out of reach, or the time ran out. */
  async attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      await this.keepPace();
      return await work();
    } catch (error) {
      if (!(error instanceof OutOfReach)) throw error;
      this.isPartial ||= this.pacer.timedOut;
      return undefined;
    }
  }

  async keepPace(): Promise<void> {
    if (this.pacer.timedOut || (this.pacer.due && !(await this.pacer.proceed()))) throw new OutOfReach();
  }

  private async read(file: CodeFile, isWanted: IsWanted): Promise<Loaded> {
    const { pattern } = this;
    const unread = { sought: pattern.source, omitted: [] };
    this.isPartial ||= this.parsedChars > MAX_RESOLVED_CHARS;
    if (this.parsedChars > MAX_RESOLVED_CHARS) return unread;
    await this.keepPace();
    const language = languageOf(file.path);
    const whole = this.finder.index.text(file.id);
    if (isMinified(whole)) return unread;
    const skimmed = skim(whole, pattern, language);
    const { text, omitted } =
      language.family === 'go'
        ? keepReachable(skimmed, (each) => each.text.search(pattern) >= 0 || isWanted(each))
        : { text: skimmed, omitted: [] };
    const facts = await readFacts(file, text, pattern, language, this.pacer);
    if (facts) this.parsedChars += text.length;
    else this.isPartial = true;
    return { facts, sought: pattern.source, omitted };
  }
}

/** One line of such a file holds many things, so a verdict on it would say nothing, and it is slow to parse. */
function isMinified(text: string): boolean {
  return (
    text.length > MINIFIED.chars &&
    text.split('\n', text.length / MINIFIED.lineChars).length < Math.floor(text.length / MINIFIED.lineChars)
  );
}
