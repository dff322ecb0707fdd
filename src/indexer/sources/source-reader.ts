import type { Refusal } from '../skip-reasons.ts';
import type { Address, SourceFile } from './source.ts';
import { waitForClockTick } from './working-tree/clock-tick.ts';
import { readFile } from './working-tree/read-file.ts';

/** Reads the bytes of any source's files. */
export class SourceReader {
  async read(address: Address, sizeLimit: number): Promise<Buffer | Refusal> {
    return readFile(address, sizeLimit);
  }
}

/** Waits until any later change to these files is sure to change their stamps. */
export function waitUntilReadable(files: readonly Pick<SourceFile, 'address' | 'stamp'>[]): Promise<void> {
  return waitForClockTick(files.filter(({ address }) => address.kind === 'disk').map(({ stamp }) => stamp));
}
