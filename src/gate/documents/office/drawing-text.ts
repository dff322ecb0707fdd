import { PARAGRAPH_BREAK } from '../paragraph-breaks.ts';
import { joinRuns, type Run } from '../runs.ts';
import { mathText } from './math.ts';
import type { Part } from './office-file.ts';
import { inFont } from './symbols.ts';
import { child, children, descendants, type Element, prefixed } from './xml.ts';

/** The text of a DrawingML text body. */
export function bodyText(body: Element | undefined): string {
  return children(body, 'p')
    .map((paragraph) => joinRuns(paragraph.children.map(runOf)))
    .join(PARAGRAPH_BREAK);
}

function runOf(element: Element): Run {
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
