/** Reads the kinds of text that Excel, Word and PowerPoint share: text in shapes, symbol fonts and equations. */

import { codePoint } from 'dingbat-to-unicode';
import { CHECKED, joinRuns, operand, PARAGRAPH_BREAK, type TextRun, UNCHECKED } from '../inline-text.ts';
import type { Part } from './office-file.ts';
import { child, children, descendants, type Element, prefixed, switchedOn } from './xml.ts';

/** The text of a DrawingML text body. */
export function bodyText(body: Element | undefined): string {
  return children(body, 'p')
    .map((paragraph) => joinRuns(paragraph.children.map(readRun)))
    .join(PARAGRAPH_BREAK);
}

function readRun(element: Element): TextRun {
  if (element.name === 'br') return { text: '\n' };
  if (element.name === 'm') return { text: element.children.map(mathText).join('') };
  const style = child(element, 'rPr');
  const font = (name: string) => child(style, name)?.attributes.typeface;
  const written = descendants(element, 't').map(({ text }) => text);
  // The `sym` font draws only private-use characters.
  const text = written.join('').replace(/[\uf020-\uf0ff]/g, (symbol) => inFont(symbol, font('sym')));
  const rise = Number.parseFloat(style?.attributes.baseline ?? '0');
  return {
    text: inFont(text, font('latin')),
    struck: (style?.attributes.strike ?? 'noStrike') !== 'noStrike',
    script: rise ? (rise > 0 ? '^' : '_') : undefined,
  };
}

/** The text of each node of a frame's SmartArt, which `owner` keeps in another part. Undefined for any other shape. */
export function smartArtTexts(frame: Element, owner: Part): string[] | undefined {
  const diagram = owner.linked(prefixed(child(frame, 'graphic', 'graphicData', 'relIds'), 'dm'), 'diagramData');
  return diagram && children(child(diagram.read('dataModel'), 'ptLst'), 'pt').map((node) => bodyText(child(node, 't')));
}

const SYMBOL_FONT = /^(?:Symbol|Wingdings(?: [23])?|Webdings)$/i;
/** Office stores a symbol either as its byte, or as that byte added to this private-use code. */
const PRIVATE_USE = 0xf000;

/** Unicode has a rare character of its own for each of these glyphs. People search for the common one. */
const COMMON_FORMS = new Map(
  [
    [CHECKED, '🗹'],
    [UNCHECKED, '🞎🞏🞐❑❒'],
    ['☒', '🗷🗵⌧⮽'],
    ['✓', '🗸'],
    ['✗', '🗶🗴'],
    ['●', '⚫'],
    ['○', '⭘🔾'],
    ['←', '🡨🡸'],
    ['→', '🡪🡺'],
    ['↑', '🡩🡹'],
    ['↓', '🡫🡻'],
  ].flatMap(([common, rare]) => [...rare].map((character) => [character, common])),
);

/** What text looks like in a font, which differs from its characters only if the font is one of symbols. */
export function inFont(text: string, font: string | undefined): string {
  if (!font || !SYMBOL_FONT.test(font)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (character) => {
    const symbol = codePoint(font, character.charCodeAt(0) % PRIVATE_USE)?.string ?? character;
    return COMMON_FORMS.get(symbol) ?? symbol;
  });
}

/** PowerPoint and Excel store a variable as a mathematical italic letter, which nobody types. */
const MATH_LETTERS = /[\u{1d400}-\u{1d7ff}\u210e]/gu;

/** An Office Math (OMML) element on one line, as in `(a+b)/2` or `x^2`. */
export function mathText(element: Element | undefined): string {
  if (!element || element.name.endsWith('Pr') || element.name === 'del' || element.name === 'moveFrom') return '';
  const part = (name: string) => mathText(child(element, name));
  const each = (name: string, parent = element) => children(parent, name).map(mathText);
  const property = (name: string) => prefixed(child(element, `${element.name}Pr`, name), 'val');
  const script = (mark: string, name: string) => {
    const text = part(name);
    return text && mark + operand(text);
  };
  const scripts = () => script('_', 'sub') + script('^', 'sup');
  switch (element.name) {
    case 't':
      return element.text.replace(MATH_LETTERS, (letter) => letter.normalize('NFKC'));
    case 'r':
      return children(element, 'rPr').some((style) => switchedOn(child(style, 'vanish'))) ? '' : sequence(element);
    case 'f':
      if (property('type') === 'noBar') return `${part('num')}; ${part('den')}`;
      return `${operand(part('num'))}/${operand(part('den'))}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return operand(part('e')) + scripts();
    case 'sPre':
      return `${scripts()} ${part('e')}`;
    case 'limLow':
    case 'limUpp':
      return part('e') + script(element.name === 'limLow' ? '_' : '^', 'lim');
    case 'rad': {
      const degree = part('deg');
      return degree ? `${operand(part('e'))}^(1/${operand(degree)})` : `√${operand(part('e'))}`;
    }
    case 'nary':
      return `${property('chr') ?? '∫'}${scripts()} ${part('e')}`;
    case 'func': {
      const argument = part('e');
      return part('fName') + (argument.startsWith('(') ? argument : `(${argument})`);
    }
    case 'd':
      return (property('begChr') ?? '(') + each('e').join(property('sepChr') ?? '|') + (property('endChr') ?? ')');
    case 'acc':
      return operand(part('e')) + (property('chr') ?? '\u0302');
    case 'bar':
      return operand(part('e')) + (property('pos') === 'top' ? '\u0305' : '\u0332');
    case 'm':
      return children(element, 'mr')
        .map((row) => each('e', row).join(', '))
        .join('; ');
    case 'eqArr':
      return each('e').join('; ');
    case 'oMathPara':
      return each('oMath').join('\n');
    default:
      return sequence(element);
  }
}

/** A space keeps a fraction or a power from running into its neighbour: 1 and 1/2 is not `11/2`. */
function sequence({ children }: Element): string {
  let text = '';
  let wasStructure = false;
  for (const element of children) {
    const next = mathText(element);
    if (!next) continue;
    const isStructure = element.name !== 'r' && element.name !== 't';
    const touches = /[\p{L}\p{N}]$/u.test(text.slice(-2)) && /^[\p{L}\p{N}]/u.test(next);
    text += ((isStructure || wasStructure) && touches ? ' ' : '') + next;
    wasStructure = isStructure;
  }
  return text;
}
