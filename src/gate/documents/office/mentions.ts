import { MENTION } from '../comment-text.ts';
import { descendants, type Element } from './xml.ts';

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
