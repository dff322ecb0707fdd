/** How far a query's wording leans towards docs or towards code. */
import type { Intent, Query } from '../query/parse.ts';
import type { Prior } from '../weights.ts';

const BY_INTENT: Record<Intent, Prior | undefined> = {
  name: undefined,
  question: 'docsForQuestion',
  keywords: 'docsForKeywords',
  mechanism: 'docsForMechanism',
  implementation: 'docsForImplementation',
};

const anyOf = (words: string): string => `(${words.trim().split(/\s+/).join('|')})`;

/** "how the parser recovers" is no question to a manual, but names a piece of the program. */
const HOW_IT_WORKS = new RegExp(
  `^(how|where) (?!${anyOf('to is are was were do does did can should would will you long many much often')}\\b)\\S+ \\S`,
  'i',
);

/** Tells of what happened, as a symptom does. */
const STATEMENT = new RegExp(
  `\\b${anyOf(`is are was were has have does do not cannot can should \\w+n't my our i(?!/) we you
    although though because but still when more`)}\\b`,
  'i',
);
/** Says what to do: a verb that is seldom a noun, or any word before an article. */
const COMMAND = new RegExp(
  `^(${anyOf(`add allow avoid change choose configure create customi[sz]e define delete deploy disable enable exclude
    find fix generate get ignore install keep make migrate modify prevent publish read remove run send set show skip start stop
    turn uninstall upgrade use verify write`)} |\\w+(?<!ing|how) (an?|the|all|every) )`,
  'i',
);
/** A heading and then search words, as agents write them. An enumeration would close with "and". */
const ADDED_WORDS = /,(?!.* and )/i;

const PREPOSITION = anyOf('for of with from to in into by over through via using that');
const JOINING_WORD = new RegExp(` (${PREPOSITION}|an?|the) `, 'i');
/** These end as the name of an activity does, but are things. */
const THING = anyOf(`\\w*string \\w*thing application argument comment connection document element environment exception
  extension meaning option permission section session setting version warning`);
/** A phrase's last noun says what it is about: here an activity, or a part of a program. */
const ACTIVITY_OR_PART = new RegExp(
  `\\b((?!${THING}\\b)\\w{3,}(ing|[st]ion|ment)|${anyOf(`adapter algorithm builder class(es)? function handler helper interface lifecycle
    logic method middleware parser support type utilit(y|ies) wrapper`)}s?)($|,| ${PREPOSITION} )`,
  'i',
);
/** More words than these with nothing to join them are a list of search words, not a phrase. */
const LONGEST_COMPOUND = 5;

/** The prior on docs for this query. A bare name has none. */
export function docsPriorOf(query: Query): Prior | undefined {
  const { text, intent, isJapanese } = query;
  if ((intent === 'keywords' || intent === 'mechanism') && HOW_IT_WORKS.test(text)) return 'docsForImplementation';
  const isPhrase =
    intent === 'keywords' && !isJapanese && ![STATEMENT, COMMAND, ADDED_WORDS].some((sign) => sign.test(text));
  return (isPhrase ? phrasePriorOf(query) : undefined) ?? BY_INTENT[intent];
}

/**
 * "cookie storage and persistence" describes what some code does. "template rendering" and "rotating the keys" could
 * head a page of the manual as well.
 */
function phrasePriorOf({ text, terms }: Query): Prior | undefined {
  if (/ and /i.test(text)) return 'docsForDescription';
  if (JOINING_WORD.test(text)) {
    if (ACTIVITY_OR_PART.test(text)) return 'docsForDescription';
    return /^\w+ing /i.test(text) ? 'docsForTopic' : undefined;
  }
  // A few words beside a name look that name up.
  const hasName = terms.some(({ symbolWeight }) => symbolWeight === 1);
  const isCompound = !hasName && text.split(/\s+/).length <= LONGEST_COMPOUND;
  return isCompound && ACTIVITY_OR_PART.test(text) ? 'docsForTopic' : undefined;
}
