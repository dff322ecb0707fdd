/** Kills builds at seeded moments, and checks the index after each: npx tsx scripts/kill-builds.ts [KILLS] [SEED] */

import { seeded } from '../test/support/generations.ts';
import { inScratchFolder } from '../test/support/processes.ts';
import { firstBuild, killAndMend } from '../test/system/kill-build.ts';

const PROJECT_KIB = 2048;

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
const random = seeded(seed);
await inScratchFolder(async (box) => {
  let buildMs = await firstBuild(box, PROJECT_KIB);
  const rounds = [];
  for (let generation = 1; rounds.length < kills; generation++) {
    // Writing is a short part of a build, which chance alone would seldom hit.
    const moment = generation % 2 ? 'writing' : 1.1 * random() * buildMs;
    const round = await killAndMend(box, generation, PROJECT_KIB, moment);
    if (round.wasKilled) rounds.push(round);
    // The estimate follows the machine's load, so that most kills find a build still running.
    if (moment !== 'writing') buildMs *= round.wasKilled ? 1.03 : 0.8;
  }
  console.log(`${rounds.length} builds killed; the index answered after each, and the next build mended it`);
  console.log(`with unused shards on disk: ${rounds.filter(({ leftShards }) => leftShards).length}`);
  console.log(`after publishing: ${rounds.filter(({ hadPublished }) => hadPublished).length}`);
  console.log(
    `longest from a kill to the next lock: ${Math.max(...rounds.map((round) => round.lockedOutMs)).toFixed(0)} ms`,
  );
});
