/** Chooses how a file of markup is read. The parser and the table of entities are loaded when they are first needed. */
import { type Format, fileTypeOf } from '../../text/file-types.ts';
import type { TextView } from '../secrets/rule-helpers.ts';
import type { PageContent } from './read-page.ts';
import { ANY_REFERENCE, INLINE_TAG, rewrittenViews } from './traced-text.ts';

interface MarkupReader {
  /** The text without the tags, references and escapes that may part a secret from its label. */
  views(markup: string): TextView[];
  /** What ranking goes by, if that is not the markup itself. It is made from masked markup. */
  read(markup: string): Partial<PageContent> | undefined;
}

const FORMATS: Format[] = ['html', 'xml', 'markdown', 'vue', 'server-page'];
/** Nearly all references in prose and code are these, which spell no word. */
const UNUSUAL_REFERENCE = /&(?!(?:amp|lt|gt|quot|apos|nbsp|copy|[mn]dash|#39);)#?\w{2,31};/;
/** Parsing a page decodes its text, but not its attributes, which may hold JSON. */
const REFERENCE_IN_TAG = /=["'][^"'<>=]*&(?!amp;)#?\w{2,31};/;
/** The escapes that served JSON keeps. PHP writes every slash as one, and .NET every quote. */
const JSON_ESCAPE = /\\(?:[\\/]|u002[27])/g;
const JSON_SPELLINGS: Record<string, string | undefined> = { '\\/': '/', '\\u0022': '\\"', '\\u0027': "'" };

const unescapedViews = (text: string): TextView[] =>
  rewrittenViews(text, JSON_ESCAPE, (found) => JSON_SPELLINGS[found] ?? found);

/** Undefined if the file is read just as it stands. */
export async function loadMarkupReader(path: string, text: string): Promise<MarkupReader | undefined> {
  const { format, kind } = fileTypeOf(path);
  if (format === 'json' || format === 'json-like') return { views: unescapedViews, read: () => undefined };
  if (!FORMATS.includes(format)) return undefined;
  const hasReferences = (format === 'xml' ? ANY_REFERENCE : UNUSUAL_REFERENCE).test(text);
  if (format !== 'html' && !hasReferences && !INLINE_TAG.test(text)) return undefined;
  const { decodedViews, shownViews, withWordsDecoded } = await import('./character-references.ts');
  const pages = format === 'html' ? new (await import('./read-page.ts')).PageReader() : undefined;
  const isComponent = format === 'vue' || format === 'server-page';
  const needsDecoding = isComponent ? hasReferences : !pages || REFERENCE_IN_TAG.test(text);
  return {
    views: (markup) => [
      ...(pages?.views(markup) ?? []),
      ...(needsDecoding ? decodedViews(markup) : []),
      ...(isComponent ? shownViews(markup) : []),
      ...unescapedViews(markup),
    ],
    read: (markup) =>
      (kind === 'prose' ? pages?.read(markup) : undefined) ?? {
        reading: hasReferences ? withWordsDecoded(markup, format === 'markdown') : undefined,
      },
  };
}
