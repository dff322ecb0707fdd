// Counts the check boxes and attached connectors in a folder's workbooks, and looks for each in the extracted text.
// npx tsx bench/documents-coverage.ts FOLDER
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeXML } from 'entities/decode';
import glob from 'fast-glob';
import { unzipSync } from 'fflate';
import { DEFAULT_LIMITS } from '../src/gate/documents/extraction.ts';
import { child, children, descendants, type Element, prefixed } from '../src/gate/documents/office/xml.ts';
import { parseXml } from '../src/gate/documents/office/xml-parser.ts';
import { readWorkbook } from '../src/gate/documents/workbook/read-workbook.ts';

const compact = (text: string) => text.replace(/\s/g, '');

function drawingsOf(file: string): string[] {
  const parts = unzipSync(readFileSync(file), { filter: ({ name }) => name.startsWith('xl/drawings/') });
  return Object.values(parts).map((part) => Buffer.from(part).toString());
}

/** Each workbook's sheets, as LibreOffice reads them. */
function sheetsByLibreOffice(files: string[]): Element[][] {
  const folder = mkdtempSync(join(tmpdir(), 'documents-'));
  const copies = files.map((_, index) => join(folder, `${index}.xlsx`));
  for (const [index, copy] of copies.entries()) writeFileSync(copy, readFileSync(files[index]));
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  execFileSync('soffice', [profile, '--headless', '--convert-to', 'fods', '--outdir', folder, ...copies], {
    stdio: 'pipe',
  });
  const sheets = copies.map((copy) =>
    children(child(parseXml(readFileSync(copy.replace(/xlsx$/, 'fods'))), 'body', 'spreadsheet'), 'table'),
  );
  rmSync(folder, { recursive: true });
  return sheets;
}

const counts = {
  'check boxes': [0, 0],
  'connectors between two texts': [0, 0],
  'connectors to a shape with no text': [0, 0],
};
function tally(kind: keyof typeof counts, isFound: boolean, description: string): void {
  counts[kind][0] += Number(isFound);
  counts[kind][1]++;
  if (!isFound) console.log(`Missing: ${description}`);
}

let coveredBoxes = 0;

/** Copying cells stacks boxes at exactly one place, where a reader sees only the top one. */
function topBoxes(sheet: Element): Element[] {
  const all = [...descendants(sheet, 'checkbox'), ...descendants(sheet, 'radio')];
  const byId = new Map(all.map((box) => [prefixed(box, 'id'), box]));
  const depthOf = (shape: Element) => Number(prefixed(shape, 'z-index'));
  const byPlace = new Map<string, Element>();
  for (const [index, holder] of [...children(sheet, 'shapes'), ...descendants(sheet, 'table-cell')].entries()) {
    for (const shape of descendants(holder, 'control').sort((a, b) => depthOf(a) - depthOf(b))) {
      const box = byId.get(prefixed(shape, 'control'));
      if (!box) continue;
      byId.delete(prefixed(shape, 'control'));
      byPlace.set([index, prefixed(shape, 'x'), prefixed(shape, 'y'), prefixed(box, 'label')].join(), box);
    }
  }
  const visible = [...byPlace.values(), ...byId.values()];
  coveredBoxes += all.length - visible.length;
  return visible;
}

function countCheckBoxes(sheet: Element, text: string, file: string): void {
  const boxes = topBoxes(sheet).map((box) => {
    const isOn = prefixed(box, 'current-state') === 'checked' || prefixed(box, 'current-selected') === 'true';
    return (isOn ? '☑' : '☐') + compact(prefixed(box, 'label') ?? '');
  });
  let rest = text;
  // Each box in the text answers for one. Long labels go first, since `CR` also opens `CR+LF`.
  for (const wanted of boxes.sort((a, b) => b.length - a.length)) {
    tally('check boxes', rest.includes(wanted), `${wanted} in ${file}`);
    rest = rest.replace(wanted, '');
  }
}

interface Connector {
  from: string;
  to: string;
  sign: string;
}

/** LibreOffice Calc drops attachments, so they are taken from the XML by patterns that the reader does not share. */
function countConnectors(drawings: string[], lines: string[], file: string): void {
  const arrows = lines.map((line) => compact(line.slice(line.indexOf('|') + 1))).filter((line) => /.[→↔—]./.test(line));
  const wanted = drawings.flatMap((xml): Connector[] => {
    // A long text is named by its first lines, and a shape with no text may have any name.
    const nameOf = (id: string) => {
      const shape = xml.split('<xdr:cNvPr ').find((piece) => piece.startsWith(`id="${id}"`)) ?? '';
      const paragraphs = shape.split(/<\/a:p>|<a:br\b/).map((each) => each.match(/(?<=<a:t>)[^<]*/g)?.join('') ?? '');
      const whole = compact(paragraphs.join(''));
      return decodeXML(whole.length < 50 ? whole : (paragraphs.map(compact).find(Boolean) ?? ''));
    };
    return (xml.match(/<xdr:cxnSp\b.*?<\/xdr:cxnSp>/gs) ?? []).flatMap((connector) => {
      const ends = [...connector.matchAll(/<a:(?:st|end)Cxn id="(\d+)"/g)].map(([, id]) => nameOf(id));
      const [atStart, atEnd] = ['head', 'tail'].map((end) => RegExp(`${end}End type="(?!none)`).test(connector));
      const [from, to] = atStart && !atEnd ? ends.toReversed() : ends;
      return ends.length === 2 ? { from, to, sign: atStart && atEnd ? '↔' : atStart || atEnd ? '→' : '—' } : [];
    });
  });
  const fits = ({ from, to, sign }: Connector, arrow: string) => arrow.startsWith(from) && arrow.includes(sign + to);
  // Each line answers for one connector. One that fits several lines gives way to another that needs its line.
  const owners = new Map<number, Connector>();
  const assign = (connector: Connector, tried: Set<number>): boolean =>
    arrows.some((arrow, index) => {
      if (tried.has(index) || !fits(connector, arrow)) return false;
      const owner = owners.get(index);
      tried.add(index);
      return (!owner || assign(owner, tried)) && owners.set(index, connector);
    });
  for (const connector of wanted) {
    const { from, to, sign } = connector;
    const kind = from && to ? 'connectors between two texts' : 'connectors to a shape with no text';
    tally(kind, assign(connector, new Set()), `${from} ${sign} ${to} in ${file}`);
  }
}

const files = glob.sync('**/*.xls[xm]', { cwd: process.argv[2], absolute: true });
const having = (pattern: RegExp) => files.filter((file) => drawingsOf(file).some((xml) => pattern.test(xml)));
const forms = having(/ObjectType=/);
for (const [index, sheets] of sheetsByLibreOffice(forms).entries()) {
  const { text, sections } = readWorkbook(readFileSync(forms[index]), DEFAULT_LIMITS);
  const lines = text.split('\n').map(compact);
  for (const sheet of sheets) {
    const section = sections.find(({ line }) => lines[line - 1] === compact(prefixed(sheet, 'name') ?? ''));
    countCheckBoxes(sheet, lines.slice(section?.first, section?.last ?? 0).join('\n'), forms[index]);
  }
}
for (const file of having(/stCxn/)) {
  countConnectors(drawingsOf(file), readWorkbook(readFileSync(file), DEFAULT_LIMITS).text.split('\n'), file);
}
console.log(`${files.length} workbooks; ${coveredBoxes} check boxes lie under a copy and are not counted`);
for (const [kind, [found, all]] of Object.entries(counts)) console.log(`${kind}: ${found} of ${all}`);
