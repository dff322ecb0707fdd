/** Decodes character references, such as `&#37197;` and `&uuml;`, in markup that is no page. Lines stay in place. */
import { decodeHTMLStrict } from 'entities/decode';
import type { TextView } from '../secrets/rule-helpers.ts';
import { ANY_REFERENCE, INLINE_TAG, rewrittenViews } from './traced-text.ts';

const REFERENCE = new RegExp(ANY_REFERENCE, 'g');
const REFERENCE_OR_TAG = new RegExp(`${REFERENCE.source}|${INLINE_TAG.source}`, 'gi');
const ONLY_INLINE_TAG = new RegExp(`^${INLINE_TAG.source}$`, 'i');
/** A line that closes no element, a tag, or a reference. */
const NOT_SHOWN = new RegExp(`^(?!.*</).+|<[^<>\\n]*>|${REFERENCE.source}`, 'gm');
/** In Markdown's code, a reference is shown as it is written. */
const CODE_OR_REFERENCE = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|`[^`\n]+`|&#?\w{2,31};/gm;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/u;

/** The text with the references that stand for words spelled out. Those that are syntax stay. Undefined if it has none. */
export function withWordsDecoded(text: string, isMarkdown: boolean): string | undefined {
  let hasLetter = false;
  const decoded = text.replace(isMarkdown ? CODE_OR_REFERENCE : REFERENCE, (reference) => {
    const character = reference.startsWith('&') ? decodeHTMLStrict(reference) : reference;
    if (character === reference || /[<>&"'\xa0]/.test(character) || UNPRINTABLE.test(character)) return reference;
    hasLetter ||= /\p{L}/u.test(character);
    return character;
  });
  return hasLetter ? decoded : undefined;
}

/** For masking, every reference is decoded, and the tags that stand within a line of text are taken out. */
export function decodedViews(text: string): TextView[] {
  return rewrittenViews(text, REFERENCE_OR_TAG, (found) =>
    found.startsWith('<') ? '' : decodeHTMLStrict(found).replace('\xa0', ' '),
  );
}

/** For masking a component or a server page: what it shows on the lines that close an element, without its code. */
export function shownViews(text: string): TextView[] {
  const views = rewrittenViews(text, NOT_SHOWN, (found) =>
    found.startsWith('&') ? decodeHTMLStrict(found).replace('\xa0', ' ') : ONLY_INLINE_TAG.test(found) ? '' : ' ',
  );
  return views.map((view) => ({ ...view, isProse: true }));
}
