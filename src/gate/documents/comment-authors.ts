/** Removes the names of authors and of mentioned people from a document's comments. */

import { descendants, type Element } from './office/xml.ts';

/** Stands for a person whom a comment mentions. */
export const MENTION = '@…';

/** Google Sheets exports a thread as one note, with a line for each id and author, or a signature under each post. */
const EXPORTED_BYLINE = /^(?:={6}|-{6}|ID#\S+|.* {4}\(\d{4}-\d\d-\d\d [\d:]+\)|\t-.*)$/gm;

/** Removes the bylines and mentions of the people that a file lists. Names within a sentence stay. */
export function withoutPeople(comment: string, people: readonly string[]): string {
  let text = comment.replaceAll('\r', '').replace(EXPORTED_BYLINE, '');
  for (const name of people.filter(Boolean).sort((a, b) => b.length - a.length)) {
    text = `\n${text}`.replaceAll(`\n${name}:`, '\n').replaceAll(`@${name}`, MENTION);
  }
  return text.replace(/(?<![\w.])[@+][\w.+-]+@[\w-]+(?:\.[\w-]+)+/g, MENTION).trim();
}

/**
 * Replaces each mention in a comment's XML. Word and PowerPoint write one as a run of its own, `@` and a full name,
 * which need not be that of anyone whom the file lists.
 */
export function blankMentions(comment: Element): void {
  for (const holder of [...descendants(comment, 'hyperlink'), ...descendants(comment, 'r')]) {
    const texts = descendants(holder, 't');
    if (!texts[0]?.text.startsWith('@') || (holder.name === 'r' && !isStyledAsMention(holder))) continue;
    for (const [index, element] of texts.entries()) element.text = index === 0 ? MENTION : '';
  }
}

function isStyledAsMention(run: Element): boolean {
  return ['rStyle', 'hlinkClick', 'shd'].some((name) => descendants(run, name).length > 0);
}
