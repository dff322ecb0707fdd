import { child, children, descendants, type Element, switchedOn } from '../office/xml.ts';
import { CHECKED, UNCHECKED } from '../runs.ts';
import { setting } from './styles.ts';

/** Replaces the glyph in a check box content control, which its author may choose, by the mark of its state. */
export function markCheckBox(control: Element): void {
  const checkBox = child(control, 'sdtPr', 'checkbox');
  const [run] = checkBox ? descendants(child(control, 'sdtContent'), 'r') : [];
  if (!run) return;
  const text = switchedOn(child(checkBox, 'checked')) ? CHECKED : UNCHECKED;
  run.children = [...children(run, 'rPr'), { name: 't', attributes: {}, children: [], text }];
}

/** What a legacy check box or drop-down shows. It is in the mark that begins the field, which has no result. */
export function formFieldText(mark: Element): string {
  const checkBox = child(mark, 'ffData', 'checkBox');
  if (checkBox) return switchedOn(child(checkBox, 'checked') ?? child(checkBox, 'default')) ? CHECKED : UNCHECKED;
  const list = child(mark, 'ffData', 'ddList');
  return setting(children(list, 'listEntry')[Number(setting(list, 'result') ?? setting(list, 'default') ?? 0)]) ?? '';
}
