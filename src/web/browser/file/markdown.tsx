/**
 * Draws Markdown. Its HTML is parsed into a document that runs and loads nothing, and only the text and the listed
 * elements are copied from there, with no attribute but those that are checked here. It is loaded when first needed.
 */
import MarkdownIt from 'markdown-it';
import { type ComponentChild, h, type VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { LineRange } from '../../../text/lines.ts';
import type { FileContent } from '../../views.ts';
import { hrefOf, placeScroll } from '../address.ts';
import { words } from '../words.ts';
import { useColours } from './colours.ts';
import { Painted } from './painted.tsx';

const KEPT = new Set(
  'p div span br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li dl dt dd table thead tbody tfoot tr th td caption strong b em i s del ins u sub sup small code kbd samp var details summary figure figcaption'.split(
    ' ',
  ),
);
/** These are shown as they were written. */
const ACTIVE = /^(script|style|iframe|object|embed|form|textarea|link|meta|base|svg|math|template|noscript)$/;
const FRONT_MATTER = /^---\n([\s\S]*?\n)---(?=\n|$)/;

const parser = new MarkdownIt({ html: true, linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.core.ruler.push('lines', ({ tokens }) => {
  for (const token of tokens)
    if (token.map && token.nesting >= 0) token.attrSet('data-lines', `${token.map[0] + 1}-${token.map[1]}`);
});

interface Source {
  path: string;
  tree: string;
  file: FileContent;
  selected?: LineRange;
  /** The heading that a link has named after its `#`. */
  anchor?: string;
}

export function Markdown(source: Source): VNode {
  const { file } = source;
  const body = useMemo(() => {
    const text = file.lines.join('\n').replace(FRONT_MATTER, '```yaml\n$1```');
    // The policy would report each style, though none is applied. A table's alignment is one.
    const html = parser.render(text).replace(/(<\w[^<>]*\s)style=/g, '$1data-style=');
    return new DOMParser().parseFromString(`<body>${html}`, 'text/html').body;
  }, [file]);
  useLayoutEffect(placeScroll);
  return <div class="markdown">{copyChildren(body, source)}</div>;
}

function copyChildren(parent: Node, source: Source): ComponentChild[] {
  return [...parent.childNodes].map((node) =>
    node instanceof Element ? copy(node, source) : node instanceof Text ? node.data : null,
  );
}

const slugOf = (heading: string): string =>
  heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function copy(element: Element, source: Source): ComponentChild {
  // A form's fields can stand in for its properties, so its name is not asked for.
  if (element instanceof HTMLFormElement || ACTIVE.test(element.localName))
    return <code>{new XMLSerializer().serializeToString(element).replace(/ xmlns="[^"]*"/, '')}</code>;
  const tag = element.localName;
  const attribute = (name: string): string => element.getAttribute(name) ?? '';
  if (tag === 'img') return <span class="badge picture">{attribute('alt') || words.picture}</span>;
  if (tag === 'pre')
    return (
      <Fence
        language={/language-(\S+)/.exec(element.firstElementChild?.getAttribute('class') ?? '')?.[1] ?? ''}
        text={element.textContent ?? ''}
      />
    );
  const children = copyChildren(element, source);
  if (tag === 'a') return h('a', linkAttributes(attribute('href'), source), children);
  // As in `List<String>`, it was never meant as HTML.
  if (element instanceof HTMLUnknownElement) return [`<${tag}>`, children];
  if (!KEPT.has(tag)) return children;
  if (tag === 'li' && typeof children[0] === 'string')
    children[0] = children[0].replace(/^\[ \] /, '☐ ').replace(/^\[x\] /i, '☑ ');

  const [first, last] = attribute('data-lines').split('-').map(Number);
  const { selected, anchor } = source;
  const isCited = selected && /^(p|h\d|li|tr)$/.test(tag) && first <= selected.last && selected.first <= last;
  const isNamed = anchor && /^h\d$/.test(tag) && slugOf(element.textContent ?? '') === anchor.toLowerCase();
  const whole = (name: string): number | undefined =>
    /^\d{1,3}$/.test(attribute(name)) ? Number(attribute(name)) : undefined;
  const align = /^(?:text-align:)?(center|right)$/.exec(attribute('align') || attribute('data-style'))?.[1];
  const classes = [(isCited || isNamed) && 'is-selected', align && `align-${align}`].filter(Boolean).join(' ');
  return h(
    tag,
    { class: classes || undefined, colspan: whole('colspan'), rowspan: whole('rowspan'), start: whole('start') },
    children,
  );
}

/** A link leads to the web or to a served path. One of any other scheme leads nowhere. */
function linkAttributes(href: string, { path, tree }: Source): { href?: string; target?: string; rel?: string } {
  if (/^(https?:\/\/|mailto:)/i.test(href)) return { href, target: '_blank', rel: 'noopener noreferrer' };
  const base = new URL(path.slice(tree.length).split('/').map(encodeURIComponent).join('/'), 'https://tree.invalid');
  try {
    const { origin, pathname, hash } = new URL(href, base);
    if (href === '' || origin !== base.origin) return {};
    const [, first, last = first] = /^#L(\d+)(?:-L?(\d+))?$/.exec(hash) ?? [];
    const within = first ? { lines: `${first}-${last}` } : { heading: decodeURIComponent(hash.slice(1)) };
    return { href: hrefOf({ path: tree + decodeURIComponent(pathname), ...within }) };
  } catch {
    return {};
  }
}

function Fence({ language, text }: { language: string; text: string }): VNode {
  const lines = text.replace(/\n$/, '').split('\n');
  const colours = useColours(language, `${language} ${text}`, () => [lines])?.[0];
  return (
    <pre>
      <code>{lines.map((line, at) => [<Painted key={at} text={line} colours={colours?.[at]} />, '\n'])}</code>
    </pre>
  );
}
