import { afterAll, beforeAll, expect } from 'vitest';
import { rawServer } from '../support/processes.ts';
import { Sandbox } from '../support/sandbox.ts';
import { hostileFiles, MEMORY_CAP, request } from './hostile.ts';

/** One server of the hostile files for a whole test file. Its `server` is there once the tests run. */
export function hostileServer() {
  let box;
  const hostile = {
    async call(name, args) {
      const { text } = (await hostile.server.ask(request(1, name, args))).result.content[0];
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000);
      return text;
    },
    search: (query, rest) => hostile.call('search_files', { query, ...rest }),
  };
  beforeAll(() => {
    box = new Sandbox().write(hostileFiles()).build('p');
    hostile.server = rawServer(box, [MEMORY_CAP]);
  });
  afterAll(() => box.dispose());
  return hostile;
}
