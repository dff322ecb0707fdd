/** Reads blobs, one after another, from a single `git cat-file`. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Problem } from '../../problem.ts';
import type { Git } from './git.ts';

export class BlobReader {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly output: AsyncIterator<Buffer>;
  private complaint = '';

  constructor(git: Git) {
    this.child = git.start('cat-file', '--batch');
    this.output = this.child.stdout[Symbol.asyncIterator]();
    const note = (cause: Buffer | Error): void => {
      this.complaint += cause;
    };
    this.child.on('error', note).stderr.on('data', note);
    // If git has ended, so has its output, and `read` reports that.
    this.child.stdin.on('error', () => {});
  }

  async read(id: string): Promise<Buffer> {
    this.child.stdin.write(`${id}\n`);
    // The reply is `ID blob SIZE`, a line end, the bytes, and another line end.
    let head = await this.next(id);
    while (!head.includes(0x0a)) head = Buffer.concat([head, await this.next(id)]);
    const start = head.indexOf(0x0a) + 1;
    const [, size] = / blob (\d+)\n/.exec(head.toString('latin1', 0, start)) ?? [];
    if (size === undefined) throw new Problem(`git lacks the object ${id}. Check the repository with "git fsck".`);
    const end = start + Number(size);
    const chunks = [head];
    for (let length = head.length; length <= end; length += chunks[chunks.length - 1].length) {
      chunks.push(await this.next(id));
    }
    return Buffer.concat(chunks).subarray(start, end);
  }

  close(): void {
    this.child.stdin.end();
  }

  private async next(id: string): Promise<Buffer> {
    const { value, done } = await this.output.next();
    if (done) throw new Problem(`git cannot read the object ${id}: ${this.complaint.trim()}`);
    return value;
  }
}
