import { cpus, totalmem } from 'node:os';

export const time = (ms: number): string =>
  ms < 999.5 ? `${ms.toPrecision(3)} ms` : `${Number((ms / 1000).toPrecision(3))} s`;
export const size = (bytes: number): string => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;
export const times = (ratio: number): string => `${Number(ratio.toPrecision(2))}×`;

/** Starts a Markdown table. Rows are printed as they are measured. */
export function heading(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => '---'));
}

export function row(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function machine(): string {
  return `Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, ${size(totalmem())} of memory`;
}
