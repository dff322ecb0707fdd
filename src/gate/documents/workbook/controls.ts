import { decodeXML } from 'entities/decode';
import type { Box } from '../diagram/geometry.ts';
import { bodyText } from '../office/drawing-text.ts';
import type { Part } from '../office/office-file.ts';
import { child, children, descendants, type Element, prefixed } from '../office/xml.ts';
import { oneLine } from '../text-builder.ts';
import { anchoredBox, boxBetween, type Grid } from './grid.ts';

/** A form control, or an object that Excel keeps in the same way. */
export interface Control {
  /** In lower case: `checkbox`, `radio`, `button`, `drop`, `activex`, `ole` and others. */
  type: string;
  label: string;
  state: 'on' | 'off' | 'mixed';
  /** Absent if it is hidden. */
  box?: Box;
}

const POINTS_PER_PIXEL = 0.75;
const STATES: Record<string, Control['state']> = { 1: 'on', Checked: 'on', 2: 'mixed', Mixed: 'mixed' };

/**
 * The visible controls of a sheet, by shape id. Excel 2007 writes them only in VML. Later versions also list them in
 * the sheet, with the state in a part of its own and the label in a hidden shape of the drawing.
 */
export function readControls(sheet: Part, root: Element, drawings: Element[], grid: Grid): Map<string, Control> {
  const controls = new Map(sheet.related('vmlDrawing').flatMap((part) => vmlControls(part.text(), grid)));
  const listed = [...children(child(root, 'controls'), 'control'), ...children(child(root, 'oleObjects'), 'oleObject')];
  const shapes = listed.length > 0 ? drawings.flatMap((drawing) => descendants(drawing, 'sp')) : [];
  const shapeById = new Map(shapes.map((shape) => [child(shape, 'nvSpPr', 'cNvPr')?.attributes.id, shape]));
  for (const element of listed) {
    const id = element.attributes.shapeId;
    const legacy = controls.get(id);
    if (legacy && !legacy.box) continue;
    const settings = sheet.linked(prefixed(element, 'id'), 'ctrlProp')?.read('formControlPr').attributes;
    const [anchor] = descendants(element, 'anchor');
    controls.set(id, {
      type: settings?.objectType?.toLowerCase() ?? (element.name === 'control' ? 'activex' : 'ole'),
      label: oneLine(bodyText(child(shapeById.get(id), 'txBody'))) || (legacy?.label ?? ''),
      state: STATES[settings?.checked ?? ''] ?? 'off',
      box: anchor ? anchoredBox(grid, anchor) : (legacy?.box ?? { x: 0, y: 0, width: 0, height: 0 }),
    });
  }
  return controls;
}

/** Excel's VML has HTML in it, such as a bare `<br>`, so an XML parser would refuse it. */
function vmlControls(vml: string, grid: Grid): [string, Control][] {
  return vml.split(/<\w+:shape\s/).flatMap((shape, index): [string, Control][] => {
    const type = /\bObjectType=["'](\w+)/.exec(shape)?.[1].toLowerCase();
    if (!type || type === 'note') return [];
    const content = (name: string) => shape.split(new RegExp(`</?\\w+:${name}\\b[^<>]*>`), 2)[1];
    const [left, across, top, down, right, toAcross, bottom, toDown] = (content('Anchor') ?? '')
      .split(',')
      .map((value, at) => Number(value) * (at % 2 === 1 ? POINTS_PER_PIXEL : 1));
    const isShown = toDown >= 0 && !/visibility:\s*hidden/.test(shape.slice(0, shape.indexOf('>')));
    const markup = (content('textbox') ?? '').replace(/(?:[ \t\r\n]|<br\s*\/?>)+/g, ' ');
    const control: Control = {
      type,
      label: oneLine(decodeXML(markup.replace(/<[^<>]*>/g, ''))),
      state: STATES[content('Checked')?.trim() ?? ''] ?? 'off',
      box: isShown ? boxBetween(grid, [left, across, top, down], [right, toAcross, bottom, toDown]) : undefined,
    };
    return [[/_x0000_s(\d+)/.exec(shape)?.[1] ?? `vml ${index}`, control]];
  });
}
