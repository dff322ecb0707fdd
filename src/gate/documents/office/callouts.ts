import type { Point } from '../diagram/geometry.ts';
import { adjustmentOf } from './placement.ts';
import type { Element } from './xml.ts';

/** Where a line callout of one, two or three segments ends unless it is adjusted. */
const LINE_TIPS = [
  { x: -0.38333, y: 1.125 },
  { x: -0.46667, y: 1.125 },
  { x: -0.08333, y: 1.12963 },
];

/** What a callout points at, with its own box from (0, 0) to (1, 1). Undefined for any other shape. */
export function tipOf(geometry: Element | undefined): Point | undefined {
  const preset = geometry?.attributes.prst ?? '';
  const adjusted = (number: number) => adjustmentOf(geometry, number);
  if (/^(?:wedge\w+|cloud)Callout$/.test(preset)) {
    return { x: 0.5 + (adjusted(1) ?? -0.20833), y: 0.5 + (adjusted(2) ?? 0.625) };
  }
  const segments = Number(/callout([123])$/i.exec(preset)?.[1]);
  const usual = LINE_TIPS[segments - 1];
  return usual && { x: adjusted(2 * segments + 2) ?? usual.x, y: adjusted(2 * segments + 1) ?? usual.y };
}
