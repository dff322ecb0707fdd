/** Outlines plain text, where only numbering, bullets and underlines tell a heading from a sentence. */

import type { Section } from '../../text/section.ts';
import { clippedLines, type LeveledHeading, nestHeadings, repeatedCharacter } from './heading-levels.ts';

const MAX_TITLE_LENGTH = 70;
const RULE_CHARACTERS = '=-~*#^_+＝－─━―＊';
const DIVISIONS = '編部章節款条';

// These patterns see a line in NFKC, so full-width digits, dots and spaces need no cases of their own.
const DIVISION =
  /^第 ?[\d〇一二三四五六七八九十百千]+ ?([編部章節款条])(?:の[\d一二三四五六七八九十]+)?(?=$|[ :.(【「])/;
const CHAPTER = /^(?:Chapter|CHAPTER|Appendix|APPENDIX) [\dA-Z]{1,4}(?:$|[.:]? +[^a-z]|:)/;
const NUMBERED =
  /^([1-9]\d?(?:\.\d{1,2}){0,4})(?:\.? +|\.(?=\P{ASCII})|(?<=\.\d+)(?=[^\p{ASCII}倍秒分時日年月万億]))[\p{Lu}\p{Lo}]/u;
const QUESTION = /^(?:Q ?\d{1,4}(?:-\d+)?[ .:)]|Q[.:]|【Q\d*】|(?:質問|問) ?\d{1,4}[ .:)]) *\S/;
const MARKED = /^(?:([■□◆◇●▼]{1,3}) *[\p{L}\d【「]|(【)[^【】]+】$|(#{1,4}) \p{L})/u;
const SENTENCE = /[。、,;]$|。.|[^.]\.$|\.{4}|…{2}|・{4}|\S {3,}\S.* {3}/;

interface PossibleHeading {
  /** Headings of one style share a level. */
  style: string;
  /** Styles that lists use too. */
  couldBeItem?: boolean;
  name?: string;
}

function ruleCharacter(line = ''): string | undefined {
  const rule = line.trim();
  return rule.length >= 3 && RULE_CHARACTERS.includes(rule[0]) ? repeatedCharacter(rule) : undefined;
}

function readPossibleHeading(line = ''): PossibleHeading | undefined {
  const title = line.trim();
  if (line.search(/\S/) > 3 || !/^[第\d０-９QＱ質問CA■□◆◇●▼【#]/.test(title)) return undefined;
  const folded = title.normalize('NFKC');
  if (QUESTION.test(folded)) return { style: 'question' };
  const isTitle = title.length <= MAX_TITLE_LENGTH && !SENTENCE.test(folded);
  const division = DIVISION.exec(folded);
  if (division && isTitle) return { style: division[1] };
  // An article's text often follows its number and caption on the same line.
  if (division?.[1] === '条') return { style: '条', name: /^.+?条[^\s（(]*(?:\s?[（(][^）)]*[）)])?/.exec(title)?.[0] };
  if (!isTitle) return undefined;
  if (CHAPTER.test(folded)) return { style: '章' };
  const number = NUMBERED.exec(folded)?.[1];
  if (number) return { style: `number${number.split('.').length}`, couldBeItem: true };
  const mark = MARKED.exec(folded);
  if (!mark) return undefined;
  const name = title.replace(/^[■□◆◇●▼#\s]+|[■□◆◇●▼]{1,3}$/g, '').replace(/^【([^【】]*)】$/, '$1');
  return { style: mark[1] ?? mark[2] ?? mark[3], couldBeItem: !mark[2], name };
}

/** A list item has a neighbour like itself, or is a plain number that does not start a paragraph. */
function isListItem(lines: string[], index: number, style: string): boolean {
  if (style.startsWith('#') && lines[index - 1]) return true;
  if (style !== 'number1')
    return [index - 1, index + 1].some((near) => readPossibleHeading(lines[near])?.style === style);
  if (lines[index - 1] && !ruleCharacter(lines[index - 1])) return true;
  const isNumbered = (near: number): boolean => /^\s*[\d０-９]+[.．)）](?![\d０-９])/.test(lines[near] ?? '');
  const wraps = /^\s*[a-z]/.test(lines[index + 1] ?? '');
  return wraps || isNumbered(index + (lines[index + 1] ? 1 : 2)) || (!lines[index - 1] && isNumbered(index - 2));
}

/** Styles with an order of their own keep it, whichever comes first in the file. */
function addStyle(style: string, styles: string[]): void {
  const family = (other: string): number => (other.startsWith('number') ? 1 : DIVISIONS.includes(other) ? 2 : 0);
  const rank = (other: string): number => (family(other) === 1 ? Number(other.at(-1)) : DIVISIONS.indexOf(other));
  if (family(style) > 0 && !styles.includes(style)) {
    const lower = styles.findIndex((other) => family(other) === family(style) && rank(other) > rank(style));
    if (lower !== -1) styles.splice(lower, 0, style);
  }
  if (!styles.includes(style)) styles.push(style);
}

export function plainTextOutline(text: string): Section[] {
  const lines = clippedLines(text);
  const found: (Omit<LeveledHeading, 'level'> & { style: string })[] = [];
  let underlineIndex = -1;
  lines.forEach((line, index) => {
    if (line === '' || ruleCharacter(line)) return;
    const overline = index - 1 === underlineIndex ? undefined : ruleCharacter(lines[index - 1]);
    const underline = ruleCharacter(lines[index + 1]);
    const candidate = readPossibleHeading(line);
    const name = candidate?.name ?? line.trim();
    const startsBlock = !lines[index - 1] || index - 1 === underlineIndex;
    const standsAlone = overline !== undefined || (startsBlock && !/\t| {3}\S.* {3}/.test(line));
    if (underline && standsAlone && name.length <= MAX_TITLE_LENGTH && /\p{L}/u.test(name) && !SENTENCE.test(name)) {
      const style = candidate?.style ?? `rule${overline ?? ''}${underline}`;
      found.push({ style, name, first: overline ? index : index + 1, line: index + 1 });
      underlineIndex = index + 1;
    } else if (candidate && !(candidate.couldBeItem && isListItem(lines, index, candidate.style))) {
      // Statutes put an article's caption on the line above it.
      const caption =
        candidate.style === '条' ? /^\s*([（(][^（(]+[）)])$/.exec(lines[index - 1] ?? '')?.[1] : undefined;
      found.push({
        style: candidate.style,
        name: name + (caption ?? ''),
        first: caption ? index : index + 1,
        line: index + 1,
      });
    }
  });

  const styles: string[] = [];
  for (const { style } of found) addStyle(style, styles);
  const level = (style: string): number => (style === 'question' ? styles.length + 1 : styles.indexOf(style) + 1);
  return nestHeadings(
    found.map((heading) => ({ ...heading, level: level(heading.style) })),
    lines,
  );
}
