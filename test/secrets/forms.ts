import { readFileSync } from 'node:fs';
import { ALNUM, BASE64, DIGITS, type Draw, drawer, HEX, LOWER, UPPER } from './made-up.ts';

/** What follows `secrets` and `harmless` in the names of the files in forms/. */
export const BATCHES = ['', '-held-out', '-second', '-a', '-b', '-c', '-d'];

/**
 * Each line of a file in forms/ is a file's name, a blank and its text, where ⏎ is a line break and ⇥ a tab.
 * § stands for a generated password, ¶ for one that a person chose, and ¤ for a key.
 */
export function readForms(name: string): { file: string; text: string }[] {
  const lines = readFileSync(new URL(`forms/${name}.txt`, import.meta.url), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => {
    const [file = '', ...rest] = line.split(' ');
    return { file, text: rest.join(' ').replaceAll('⏎', '\n').replaceAll('⇥', '\t') };
  });
}

const WORDS = ['Sakura', 'Winter', 'Welcome', 'Tokyo', 'Falcon', 'Kanri', 'Orange', 'Hanabi'];

function pick(draw: Draw, choices: string[]): string {
  return choices[draw(1, HEX).charCodeAt(0) % choices.length] ?? '';
}

export const VALUES: Record<string, (draw: Draw) => string> = {
  '§': (draw) =>
    pick(draw, [
      draw(12),
      draw(16),
      `${draw(9)}${draw(1, DIGITS)}`,
      `${draw(4)}${draw(1, '!#@*_-')}${draw(6)}${draw(1, DIGITS)}${draw(1, UPPER)}`,
      `${draw(3, LOWER)}${draw(1, DIGITS)}${draw(8, LOWER + DIGITS)}`,
    ]),
  '¶': (draw) => {
    const [word, number, symbol] = [pick(draw, WORDS), `20${draw(2, DIGITS)}`, draw(1, '!#@')];
    return pick(draw, [`${word}${number}${symbol}`, `${word}${symbol}${number}`, `${word}${number}`]);
  },
  '¤': (draw) => pick(draw, [draw(32, HEX), draw(64, HEX), draw(40), `${draw(43, BASE64)}=`, draw(32, `${ALNUM}-_`)]),
};

/** The forms with made-up values in place, the same for the same seed. */
export function filledForms(name: string, seed: number): { file: string; text: string; secrets: string[] }[] {
  return readForms(name).map(({ file, text }) => {
    const draw = drawer(`${seed} ${text}`);
    const secrets: string[] = [];
    const filled = text.replace(/[§¶¤]/g, (mark) => {
      const secret = VALUES[mark]?.(draw) ?? '';
      secrets.push(secret);
      return secret;
    });
    return { file, text: filled, secrets };
  });
}

/** Either end left in view counts as a miss. */
export const isVisible = (secret: string, served: string) =>
  served.includes(secret.slice(0, 6)) || served.includes(secret.slice(-6));
