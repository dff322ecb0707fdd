import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const patient = { testTimeout: 120_000, hookTimeout: 120_000 };

/** They need no other program, but spend long on breaking things or waiting for them. */
const FAULT_RUNS = [
  'test/{faults,limits}/*.test.ts',
  'test/freshness/{moved-sources,random-changes,serve-folders,stale-remarks,states,watch}.test.ts',
  'test/documents/extractor.test.ts',
  'test/http/load.test.ts',
  'test/setup/at-once.test.ts',
  'test/versions/urls.test.ts',
  'test/past/random-privacy.test.ts',
];

export default defineConfig({
  test: {
    // The tests mostly wait for the program, so one worker more than there are cores keeps them all busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // Files share a process, and so the loaded programs of test/support/warm-cli.mjs.
      {
        test: {
          ...patient,
          name: 'core',
          env: { WARM_STARTS: '1' },
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: ['test/system/**', ...FAULT_RUNS],
        },
      },
      { test: { ...patient, name: 'faults', isolate: false, include: FAULT_RUNS } },
      { test: { ...patient, name: 'system', include: ['test/system/**/*.test.ts'] } },
    ],
  },
});
