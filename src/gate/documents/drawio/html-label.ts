/** Reads the HTML of a draw.io label as a browser shows it. */

import { Parser } from 'htmlparser2';
import { joinParagraphs, joinRuns, PARAGRAPH_BREAK, type TextRun } from '../inline-text.ts';
import { CELL_SEPARATOR } from '../text-builder.ts';

/** How the text in an element looks. */
interface Look extends Omit<TextRun, 'text'> {
  /** Nothing within the element can undo this. The other ways of hiding last until a child overrides them. */
  isRemoved?: boolean;
  isInvisible?: boolean;
  isTransparent?: boolean;
  hasNoSize?: boolean;
  isRow?: boolean;
}

/** The editor makes a `div` of each line, so that is no paragraph. */
const PARAGRAPH = /^(?:p|li|dt|dd|table|tr|h\d|hr|pre|blockquote)$/;
const ZERO = /^(?:0+\.?0*|\.0+)(?:[a-z]+|%)?$/;
const TRANSPARENT = /^transparent$|^rgba\((?:[^,]+,){3}\s*0(?:\.0+)?\s*\)$/;

/** `struck` says that the shape's own style strikes all of it through. */
export function htmlText(html: string, struck: boolean): string {
  const looks: Look[] = [{ struck }];
  /** The label's runs, then those of each table cell that is open. */
  const open: TextRun[][] = [[]];
  let hasCell = false;
  const add = (run: TextRun) => open[open.length - 1].push(run);
  const addBreak = (name: string) => {
    const last = open[open.length - 1].at(-1);
    if (PARAGRAPH.test(name)) add({ text: PARAGRAPH_BREAK });
    else if (name === 'div' && !last?.text.endsWith('\n')) add({ text: '\n' });
  };
  const isCell = (name: string) => name === 'td' || name === 'th';
  const parser = new Parser({
    onopentag(name, attributes) {
      const look = resolveLook(name, attributes, looks[looks.length - 1]);
      looks.push(look);
      if (look.isRemoved) return;
      if (name === 'br') add({ text: '\n' });
      else addBreak(name);
      if (name === 'tr') hasCell = false;
      if (!isCell(name)) return;
      if (hasCell) add({ text: CELL_SEPARATOR });
      open.push([]);
    },
    ontext(text) {
      // A browser draws no white space between the cells of a table.
      if (looks[looks.length - 1].isRow && !text.trim()) return;
      const { struck, script, isRemoved, isInvisible, isTransparent, hasNoSize } = looks[looks.length - 1];
      if (!(isRemoved || isInvisible || isTransparent || hasNoSize))
        add({ text: text.replaceAll('\xa0', ' '), struck, script });
    },
    onclosetag(name) {
      // A tag that the label's end cuts short is closed without having been opened.
      if (looks.length === 1 || looks.pop()?.isRemoved) return;
      if (isCell(name) && open.length > 1) {
        const text = joinParagraphs(joinRuns(open.pop() ?? []));
        add({ text });
        hasCell = true;
      } else addBreak(name);
    },
  });
  parser.end(html);
  return open.map(joinRuns).join('');
}

function resolveLook(name: string, attributes: Record<string, string>, outer: Look): Look {
  const css = parseDeclarations(attributes.style ?? '');
  const inherited = (property: string, pattern: RegExp, fallback: boolean | undefined) => {
    const value = css.get(property) ?? 'inherit';
    return value === 'inherit' ? fallback : pattern.test(value);
  };
  const alignment = css.get('vertical-align') ?? name;
  return {
    // A line through an element runs through its children too, whatever they say.
    struck: outer.struck || inherited('text-decoration', /\bline-through\b/, /^(?:s|strike|del)$/.test(name)),
    script: /^sup(?:er)?$/.test(alignment) ? '^' : alignment === 'sub' ? '_' : outer.script,
    isRemoved:
      outer.isRemoved ||
      /^(?:style|script|template)$/.test(name) ||
      inherited('display', /^none$/, 'hidden' in attributes) ||
      inherited('opacity', ZERO, false),
    isInvisible: inherited('visibility', /^(?:hidden|collapse)$/, outer.isInvisible),
    isTransparent: inherited('color', TRANSPARENT, outer.isTransparent && !attributes.color),
    isRow: name === 'tr',
    hasNoSize: inherited('font-size', ZERO, outer.hasNoSize && !attributes.size),
  };
}

/** The last value of each property. `text-decoration-line` and its shorthand override one another. */
function parseDeclarations(style: string): Map<string, string> {
  return new Map(
    style
      .toLowerCase()
      .split(';')
      .map((declaration) => {
        const [property, value = ''] = declaration.split(':');
        return [property.trim().replace(/(?<=^text-decoration)-line$/, ''), value.replace('!important', '').trim()];
      }),
  );
}
