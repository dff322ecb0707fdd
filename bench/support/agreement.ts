/** Compares what is served with what git has. */
import { createMasker } from '../../src/gate/secrets/mask.ts';
import { decodeFile } from '../../src/gate/text-rules.ts';
import { printableText } from '../../src/text/printable.ts';

const mask = createMasker([]);

/** The text that should be served for these bytes. Undefined if they are not text. */
export async function servedText(path: string, bytes: Buffer): Promise<string | undefined> {
  const file = decodeFile(path, bytes);
  return file.kind === 'text' ? (await mask(path, printableText(file.text))).text : undefined;
}

/** Counts comparisons by what they compare, and prints each one that fails. */
export class Agreement {
  private readonly counts = new Map<string, { agreed: number; all: number }>();

  note(what: string, agrees: boolean, which: string): void {
    const { agreed = 0, all = 0 } = this.counts.get(what) ?? {};
    this.counts.set(what, { agreed: agreed + Number(agrees), all: all + 1 });
    if (!agrees) console.log(`differs, of the ${what}: ${which}`);
  }

  /** Prints the counts, and returns whether all agree. */
  report(): boolean {
    for (const [what, { agreed, all }] of this.counts) console.log(`${agreed} of ${all} ${what} agree with git.`);
    return [...this.counts.values()].every(({ agreed, all }) => agreed === all);
  }
}
