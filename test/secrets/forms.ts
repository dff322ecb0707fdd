// Reads the files of forms and look-alikes, fills the forms with made-up values, and scores a masker on them.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ALNUM, BASE64, chosenPassword, DIGITS, type Draw, drawer, HEX, LOWER, pick, UPPER } from './made-up.ts';

export const FORMS = fileURLToPath(new URL('forms', import.meta.url));
/** The pairs of files in forms/: one of secrets, and one of look-alikes. */
export const SETS = ['', '-held-out', '-second', '-a', '-b', '-c', '-d', '-e'].map((name) => ({
  secrets: `${FORMS}/secrets${name}.txt`,
  harmless: `${FORMS}/harmless${name}.txt`,
}));

interface Form {
  /** The line as it is written, which names the form. */
  line: string;
  file: string;
  text: string;
}

type Mask = (file: string, text: string) => Promise<{ text: string }>;

/**
 * Each line of a file of forms is a file's name, a blank and its text, where ⏎ is a line break and ⇥ a tab.
 * § stands for a generated password, ¶ for one that a person chose, and ¤ for a key. « and » enclose a given secret.
 */
export function readForms(path: string): Form[] {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => {
    const [file = '', ...rest] = line.split(' ');
    return { line, file, text: rest.join(' ').replaceAll('⏎', '\n').replaceAll('⇥', '\t') };
  });
}

const SECRET_MARK = /[§¶¤]|«(.*?)»/g;
const VALUES: Record<string, (draw: Draw, seed: number) => string> = {
  '§': (draw) =>
    pick(draw, [
      draw(12),
      draw(16),
      `${draw(9)}${draw(1, DIGITS)}`,
      `${draw(4)}${draw(1, '!#@*_-')}${draw(6)}${draw(1, DIGITS)}${draw(1, UPPER)}`,
      `${draw(3, LOWER)}${draw(1, DIGITS)}${draw(8, LOWER + DIGITS)}`,
    ]),
  '¶': chosenPassword,
  '¤': (draw) => pick(draw, [draw(32, HEX), draw(64, HEX), draw(40), `${draw(43, BASE64)}=`, draw(32, `${ALNUM}-_`)]),
};

/** The form with made-up values in place, the same for the same seed. */
function fill(form: Form, seed: number): { text: string; secrets: string[] } {
  const draw = drawer(`${seed} ${form.text}`);
  const secrets: string[] = [];
  const text = form.text.replace(SECRET_MARK, (mark, given?: string) => {
    const secret = given ?? VALUES[mark]?.(draw, seed) ?? '';
    secrets.push(secret);
    return secret;
  });
  return { text, secrets };
}

/** What is served of each filling of the form in which either end of a secret stays in view. */
export async function leaksOf(mask: Mask, form: Form, seeds: number): Promise<string[]> {
  const frame = form.text.replace(SECRET_MARK, '\n');
  const leaks: string[] = [];
  for (let seed = 0; seed < seeds; seed++) {
    const { text, secrets } = fill(form, seed);
    const served = (await mask(form.file, text)).text;
    // The form's own words may be those of a password too.
    const isInView = (end: string) => served.split(end).length > frame.split(end).length;
    if (secrets.some((secret) => isInView(secret.slice(0, 6)) || isInView(secret.slice(-6)))) leaks.push(served);
  }
  return leaks;
}
