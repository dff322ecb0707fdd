import { joinRuns, type Run } from '../text-builder.ts';
import type { Part } from './office-file.ts';
import { child, children, descendants, type Element, isTrue, prefixed } from './xml.ts';

/** The shapes and frames under an element, in drawing order, with groups opened and hidden ones left out. */
export function visibleShapes(parent: Element | undefined): Element[] {
  return (parent?.children ?? []).flatMap((shape) => {
    if (!['sp', 'cxnSp', 'graphicFrame', 'grpSp'].includes(shape.name)) return [];
    const properties = shape.children.find(({ name }) => name.startsWith('nv'));
    if (isTrue(child(properties, 'cNvPr')?.attributes.hidden)) return [];
    return shape.name === 'grpSp' ? visibleShapes(shape) : [shape];
  });
}

/** The text of a DrawingML text body, a line for each paragraph. */
export function bodyText(body: Element | undefined): string {
  return children(body, 'p')
    .map((paragraph) => joinRuns(paragraph.children.map(runOf)))
    .join('\n');
}

function runOf(element: Element): Run {
  const strike = child(element, 'rPr')?.attributes.strike ?? 'noStrike';
  const texts = descendants(element, 't').map(({ text }) => text);
  return { text: element.name === 'br' ? '\n' : texts.join(''), struck: strike !== 'noStrike' };
}

/** The texts of a shape: its own, or one for each node of its SmartArt, which `owner` keeps in another part. */
export function shapeTexts(shape: Element, owner: Part): string[] {
  const diagram = owner.linked(prefixed(child(shape, 'graphic', 'graphicData', 'relIds'), 'dm'), 'diagramData');
  if (!diagram) return [bodyText(child(shape, 'txBody'))];
  return children(child(diagram.read('dataModel'), 'ptLst'), 'pt').map((node) => bodyText(child(node, 't')));
}
