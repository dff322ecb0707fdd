import { child, children, type Element, prefixed } from '../office/xml.ts';
import { setting } from './styles.ts';

const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const ROMAN = 'i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx'.split(' ');
const KANJI = '一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九 二十'.split(' ');

/** Other formats, and numbers past the end of a series, are shown as digits. */
const SERIES = new Map<string | undefined, ArrayLike<string>>([
  ['lowerLetter', LATIN],
  ['upperLetter', LATIN.toUpperCase()],
  ['lowerRoman', ROMAN],
  ['upperRoman', ROMAN.map((numeral) => numeral.toUpperCase())],
  ['japaneseCounting', KANJI],
  ['decimalEnclosedCircle', '①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳'],
  ['aiueoFullWidth', 'アイウエオカキクケコサシスセソタチツテト'],
  ['irohaFullWidth', 'イロハニホヘトチリヌルヲワカヨタレソツネ'],
]);

interface List {
  levels: (Element | undefined)[];
  /** Shared by all lists of one definition, which continue one another. */
  counts: number[];
  /** Levels that start anew when this list first uses them. */
  restarts: Map<number, number>;
}

/** Works out automatic numbers. They are not in the text, yet specifications refer to their clauses by them. */
export class Numbering {
  readonly #lists = new Map<string | undefined, List>();

  constructor(root: Element | undefined) {
    const depthOf = (element: Element) => Number(prefixed(element, 'ilvl'));
    const definitions = new Map<string | undefined, Omit<List, 'restarts'>>();
    for (const definition of children(root, 'abstractNum')) {
      const levels: Element[] = [];
      for (const level of children(definition, 'lvl')) levels[depthOf(level)] = level;
      definitions.set(prefixed(definition, 'abstractNumId'), { levels, counts: [] });
    }
    for (const instance of children(root, 'num')) {
      const definition = definitions.get(setting(instance, 'abstractNumId'));
      if (!definition) continue;
      const list: List = { levels: definition.levels.slice(0, 9), counts: definition.counts, restarts: new Map() };
      for (const override of children(instance, 'lvlOverride')) {
        const depth = depthOf(override);
        list.levels[depth] = child(override, 'lvl') ?? list.levels[depth];
        const start = setting(override, 'startOverride');
        if (start) list.restarts.set(depth, Number(start));
      }
      this.#lists.set(prefixed(instance, 'numId'), list);
    }
  }

  /** Counts a paragraph, given with its styles, and returns its number or bullet. Empty if it has neither. */
  next(paragraph: Element[]): string {
    const inherited = (name: string) => paragraph.map((source) => setting(source, 'pPr', 'numPr', name)).find(Boolean);
    const list = this.#lists.get(inherited('numId'));
    const depth = Number(inherited('ilvl') ?? 0);
    if (!list?.levels[depth]) return '';
    const { levels, counts, restarts } = list;
    for (let at = 0; at <= depth; at++) counts[at] ??= Number(setting(levels[at], 'start') ?? 0) - Number(at === depth);
    counts[depth] = restarts.get(depth) ?? counts[depth] + 1;
    restarts.delete(depth);
    counts.length = depth + 1;
    if (setting(levels[depth], 'numFmt') === 'bullet') return '-';
    return (setting(levels[depth], 'lvlText') ?? '').replace(/%([1-9])/g, (_, place: string) => {
      const at = Number(place) - 1;
      return numeral(counts[at] ?? 1, setting(levels[at], 'numFmt'));
    });
  }
}

function numeral(count: number, format: string | undefined): string {
  if (format === 'none') return '';
  if (format === 'decimalZero') return String(count).padStart(2, '0');
  if (format === 'decimalFullWidth')
    return String(count).replace(/\d/g, (digit) => '０１２３４５６７８９'[Number(digit)]);
  return SERIES.get(format)?.[count - 1] ?? String(count);
}
