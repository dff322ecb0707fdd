/**
 * Follows a page's drawing operations to find its glyphs, straight lines and pictures. PDF.js's own text items would
 * not do: they say nothing of layers or lines, and run the copies of an overprinted glyph together.
 */

import { getResolvedPDFJS } from 'unpdf';
import type { FontGlyph, Layers, PdfFont, PdfPage } from './pdfjs.ts';

type PagePoint = [x: number, y: number];
export type Segment = [from: PagePoint, to: PagePoint];
type Matrix = number[];

/** A glyph, measured in the direction of its own text, so that rotated and vertical writing need no rules of their own. */
export interface Glyph {
  text: string;
  code: number;
  font: PdfFont;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** The direction of writing on the page, in radians. */
  angle: number;
  /** The glyph's middle on the page. */
  centre: PagePoint;
  /** The place among the page's operations of the one that drew it. */
  order: number;
}

export interface PageDrawing {
  glyphs: Glyph[];
  rules: Segment[];
  pictures: number;
  /** The text of the layers that are switched off. It must never be served. */
  hiddenText: string;
  /** Whether text was drawn in a font that could not be loaded. */
  hasBrokenFont: boolean;
}

const IDENTITY = [1, 0, 0, 1, 0, 0];
const INITIAL_STATE = {
  matrix: IDENTITY,
  textMatrix: IDENTITY,
  lineMatrix: IDENTITY,
  /** PDF.js gives the error's message for a font that it could not load. */
  font: undefined as PdfFont | string | undefined,
  fontSize: 0,
  charSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
};
type GraphicsState = typeof INITIAL_STATE;

// The steps of a path, as PDF.js numbers them.
const [MOVE, LINE, CURVE] = [0, 1, 2];
const MAX_RULE_POINTS = 3;
const MAX_CHECK_BOX_POINTS = 12;

const apply = (m: Matrix, x: number, y: number): PagePoint => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];

function multiply(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const [p, q, r, s] = outer;
  return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...apply(outer, e, f)];
}

/** A point of the page as seen along text that runs at `angle`: how far along the line, and how far down the lines. */
export function alongText([x, y]: PagePoint, angle: number): PagePoint {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos + y * sin, x * sin - y * cos];
}

export async function readDrawing(page: PdfPage, layers: Layers): Promise<PageDrawing> {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  // The list is also empty if the page's content cannot be found. This call then throws.
  if (fnArray.length === 0) await page.getTextContent();

  const drawing: PageDrawing = { glyphs: [], rules: [], pictures: 0, hiddenText: '', hasBrokenFont: false };
  const fills = [OPS.fill, OPS.eoFill];
  const saved: GraphicsState[] = [];
  let state = { ...INITIAL_STATE };
  // For each open stretch of marked content or group, whether it shows.
  const shown: boolean[] = [];
  // A form's marked content ends with the form, even if it is unbalanced.
  const formDepths: number[] = [];
  const isShown = () => !shown.includes(false);
  const startLine = (matrix: Matrix) => Object.assign(state, { textMatrix: matrix, lineMatrix: matrix });
  const moveLine = (x: number, y: number) => startLine(multiply(state.lineMatrix, [1, 0, 0, 1, x, y]));
  const setFont = async ([name, size]: [string, number]) => {
    state.font = await new Promise<PdfFont | string>((resolve) => page.commonObjs.get(name, resolve));
    state.fontSize = size;
  };

  for (const [order, operation] of fnArray.entries()) {
    const args = argsArray[order] ?? [];
    const [first, second] = args;
    switch (operation) {
      case OPS.save:
        saved.push({ ...state });
        break;
      case OPS.restore:
        state = saved.pop() ?? state;
        break;
      case OPS.transform:
        state.matrix = multiply(state.matrix, args);
        break;
      case OPS.paintFormXObjectBegin:
        saved.push({ ...state });
        formDepths.push(shown.length);
        state.matrix = multiply(state.matrix, first ?? IDENTITY);
        break;
      case OPS.paintFormXObjectEnd:
        state = saved.pop() ?? state;
        shown.length = formDepths.pop() ?? shown.length;
        break;
      case OPS.beginGroup:
        shown.push(!first.smask);
        break;
      case OPS.beginMarkedContent:
      case OPS.beginMarkedContentProps:
        shown.push(first !== 'OC' || layers.isVisible(second));
        break;
      case OPS.endGroup:
      case OPS.endMarkedContent:
        if (shown.length > (formDepths.at(-1) ?? 0)) shown.pop();
        break;
      case OPS.setFont:
        await setFont(args);
        break;
      case OPS.setGState:
        for (const [key, value] of first) if (key === 'Font') await setFont(value);
        break;
      case OPS.setCharSpacing:
        state.charSpacing = first;
        break;
      case OPS.setWordSpacing:
        state.wordSpacing = first;
        break;
      case OPS.setHScale:
        state.stretch = first / 100;
        break;
      case OPS.setLeading:
        state.leading = first;
        break;
      case OPS.setTextRise:
        state.rise = first;
        break;
      case OPS.beginText:
        startLine(IDENTITY);
        break;
      case OPS.setTextMatrix:
        startLine(first);
        break;
      case OPS.setLeadingMoveText:
        state.leading = -second;
        moveLine(first, second);
        break;
      case OPS.moveText:
        moveLine(first, second);
        break;
      case OPS.nextLine:
        moveLine(0, -state.leading);
        break;
      case OPS.showText:
        if (typeof state.font !== 'object') drawing.hasBrokenFont ||= isShown();
        else {
          const glyphs = placeGlyphs(first, state.font, state, order, page.view);
          if (isShown()) for (const glyph of glyphs) drawing.glyphs.push(glyph);
          else drawing.hiddenText += glyphs.map(({ text }) => text).join('');
        }
        break;
      case OPS.constructPath:
        if (first === OPS.endPath || !second[0] || !isShown()) break;
        for (const rule of traceRules(second[0], state.matrix, fills.includes(first))) drawing.rules.push(rule);
        break;
      // scripts/pdfjs-patches.ts adds this operation, with the picture's own layer.
      case OPS.paintImageXObject:
        if (isShown() && layers.isVisible(first)) drawing.pictures++;
        break;
    }
  }
  return drawing;
}

/** Places the glyphs that fall on the page, and moves the text position past them. A number is a step back. */
function placeGlyphs(
  shown: (FontGlyph | number)[],
  font: PdfFont,
  state: GraphicsState,
  order: number,
  view: number[],
): Glyph[] {
  const { fontSize, stretch, rise } = state;
  const { vertical, fontMatrix = [0.001, 0, 0, 0.001], bbox } = font;
  const matrix = multiply(state.matrix, state.textMatrix);
  // A Type 3 font may be drawn at size 1 or less, with glyphs that are large in themselves.
  const ownHeight = font.isType3Font && fontSize <= 1 && bbox ? Math.abs((bbox[3] - bbox[1]) * fontMatrix[3]) : 0;
  const [a, b, c, d] = multiply(matrix, [fontSize * stretch, 0, 0, fontSize * (ownHeight || 1), 0, 0]);
  const size = Math.hypot(c, d) || 1;
  const angle = vertical ? Math.atan2(-d, -c) : Math.atan2(b, a);
  const pointAt = (step: number) => (vertical ? apply(matrix, 0, step + rise) : apply(matrix, step * stretch, rise));
  const isOnPage = ([x, y]: PagePoint) => x >= view[0] && x <= view[2] && y >= view[1] && y <= view[3];
  // A glyph's middle is about this far above its baseline.
  const lift = vertical ? 0 : 0.35;

  const glyphs: Glyph[] = [];
  let position = 0;
  for (const glyph of shown) {
    if (typeof glyph === 'number') {
      position -= (glyph * fontSize) / 1000;
      continue;
    }
    const advance = (vertical ? (glyph.vmetric?.[0] ?? -glyph.width) : glyph.width) * fontMatrix[0] * fontSize;
    const [start, end] = [pointAt(position), pointAt(position + advance)];
    const spacing = state.charSpacing + (glyph.isSpace ? state.wordSpacing : 0);
    position += advance + (vertical ? -spacing : spacing);

    if (!isOnPage(start) && !isOnPage(end)) continue;
    const [left, baseline] = alongText(start, angle);
    const right = left + Math.hypot(end[0] - start[0], end[1] - start[1]);
    const centre: PagePoint = [(start[0] + end[0]) / 2 + c * lift, (start[1] + end[1]) / 2 + d * lift];
    const { unicode: text, originalCharCode: code } = glyph;
    glyphs.push({ text, code, font, left, right, baseline, size, angle, centre, order });
  }
  state.textMatrix = multiply(state.textMatrix, [
    1,
    0,
    0,
    1,
    vertical ? 0 : position * stretch,
    vertical ? position : 0,
  ]);
  return glyphs;
}

/** The straight edges of a stroked path. Many programs draw a line as a thin filled shape, so those count too. */
function traceRules(path: Float32Array, matrix: Matrix, isOnlyFilled: boolean): Segment[] {
  const shapes: Segment[][] = [[]];
  let start: PagePoint = [0, 0];
  let point = start;
  for (let index = 0; index < path.length; ) {
    const step = path[index++];
    if (step === CURVE) index += 4;
    const next = step <= CURVE ? apply(matrix, path[index++], path[index++]) : start;
    if (step === MOVE) {
      start = next;
      shapes.push([]);
    } else if (step === LINE || step > CURVE) shapes[shapes.length - 1].push([point, next]);
    point = next;
  }
  return shapes.flatMap((edges) => {
    const [narrow, wide] = [0, 1]
      .map((axis) =>
        edges
          .flat()
          .map((end) => end[axis])
          .sort((a, b) => a - b),
      )
      .map((ends) => ends[ends.length - 1] - ends[0])
      .sort((a, b) => a - b);
    // A check box is no part of the table that it stands in, however close it is to a border.
    return narrow <= MAX_RULE_POINTS || (!isOnlyFilled && wide > MAX_CHECK_BOX_POINTS) ? edges : [];
  });
}
