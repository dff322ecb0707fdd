import { messageText } from '../gate/commit-text.ts';
import type { Refusal } from '../gate/skip-reasons.ts';
import type { FromSource } from '../indexer/planned-file.ts';
import { BlobReader } from './git/blob-reader.ts';
import { Git } from './git/git.ts';
import type { SourceFile } from './source.ts';
import { waitForClockTick } from './working-tree/clock-tick.ts';
import { readFile } from './working-tree/read-file.ts';

const LFS_POINTER = /^version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;

/** Reads the bytes of any source's files, one at a time. It must be closed. */
export class SourceReader {
  private repository?: { folder: string; blobs: BlobReader };

  async read({ address, stamp, sizeLimit }: FromSource): Promise<Buffer | Refusal> {
    if (address.kind === 'disk') return readFile(address, sizeLimit);
    if (address.kind === 'commit') return Buffer.from(messageText(address));
    if (this.repository?.folder !== address.folder) {
      this.close();
      this.repository = { folder: address.folder, blobs: new BlobReader(new Git(address.folder, address.settings)) };
    }
    const bytes = await this.repository.blobs.read(address.id);
    return LFS_POINTER.test(bytes.toString('latin1', 0, 64)) ? { reason: 'LFS pointer', stamp } : bytes;
  }

  close(): void {
    this.repository?.blobs.close();
  }
}

/** Waits until any later change to these files is sure to change their stamps. */
export function waitUntilReadable(files: readonly Pick<SourceFile, 'address' | 'stamp'>[]): Promise<void> {
  return waitForClockTick(files.filter(({ address }) => address.kind === 'disk').map(({ stamp }) => stamp));
}
