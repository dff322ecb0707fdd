/**
 * Measures the web page in Chromium: the bytes of a first view, the time from Enter to results, and how a long file
 * scrolls. Usage: tsx bench/page.ts [TREE]. Without TREE it takes Go's from Debian.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { treeOf } from './speed/corpora.ts';
import { GO } from './speed/queries.ts';
import { heading, machine, row, time } from './speed/table.ts';
import { launchChromium } from './support/chromium.ts';
import { scratchFolder } from './support/files.ts';
import { BARE_ENV, build, CLI } from './support/program.ts';
import { median, percentile } from './support/statistics.ts';

const LONG_LINES = 20_000;
const SCROLL = { frames: 600, pixels: 60 };
const VIEWPORT = { width: 1400, height: 900 };
const NAMES = ['ParseDuration', 'Server.Shutdown', 'NewRequestWithContext', 'ErrUnexpectedEOF', 'ReadFull'];
const FIRST_VIEWS = {
  'The projects': '',
  'A search': 'q=ParseDuration',
  'A project, with its README': 'path=own',
  'A source file': 'path=own/short.ts',
};

// These run in the page. They are text, since this program is compiled without a browser's types.
const TIME_SEARCH = `new Promise((done) => {
  const [before, start] = [location.href, performance.now()];
  document.querySelector('#query').form.requestSubmit();
  const look = () => {
    const isShown = location.href !== before && document.querySelector('main[aria-busy=false] :is(.result, .note)');
    if (isShown) setTimeout(() => done(performance.now() - start));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
})`;
const TIME_FRAMES = `(async () => {
  const times = [];
  for (let frame = 0; frame <= ${SCROLL.frames}; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    scrollBy(0, ${SCROLL.pixels});
  }
  return times.slice(1).map((at, frame) => at - times[frame]);
})()`;

async function measureBytes(browser: Browser, address: string): Promise<void> {
  heading('First view', 'Bytes received');
  for (const [title, query] of Object.entries(FIRST_VIEWS)) {
    const page = await browser.newPage({ viewport: VIEWPORT });
    let bytes = 0;
    page.context().on('response', (response) => {
      bytes += Number(response.headers()['content-length']);
    });
    await page.goto(`${address}&${query}`, { waitUntil: 'networkidle' });
    await page.waitForTimeout(2000);
    row(title, `${Math.round(bytes / 1000)} KB`);
    await page.close();
  }
}

async function measureSearches(browser: Browser, address: string): Promise<void> {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(address, { waitUntil: 'networkidle' });
  heading('From Enter to results', 'Queries', 'Median', '95th percentile', 'Slowest');
  for (const [mode, queries] of Object.entries({ ...GO, usages: NAMES })) {
    const times: number[] = [];
    await page.selectOption('.search-box select:not(.scope)', mode);
    for (const query of queries) {
      await page.fill('#query', query);
      times.push(await page.evaluate<number>(TIME_SEARCH));
    }
    row(mode, `${times.length}`, ...[median(times), percentile(times, 0.95), Math.max(...times)].map(time));
  }
  await page.close();
}

async function measureScrolling(browser: Browser, address: string): Promise<void> {
  const page = await browser.newPage({ viewport: VIEWPORT });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpuMs = async (): Promise<number> =>
    1000 *
    ((await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? 0);
  const start = performance.now();
  await page.goto(`${address}&path=own/long.ts`);
  await page.waitForSelector('.line');
  const shownMs = performance.now() - start;
  await page.waitForSelector('.line .is-keyword');
  const colouredMs = performance.now() - start;
  const cpuBefore = await cpuMs();
  const frames = await page.evaluate<number[]>(TIME_FRAMES);
  const cpuPerFrame = ((await cpuMs()) - cpuBefore) / frames.length;
  heading(`${LONG_LINES} lines`, 'Shown', 'Coloured', 'Median frame', '95th percentile', 'Slowest', 'CPU a frame');
  row(
    `${SCROLL.pixels} px a frame`,
    ...[shownMs, colouredMs, median(frames), percentile(frames, 0.95), Math.max(...frames), cpuPerFrame].map(time),
  );
  await page.close();
}

const folder = scratchFolder();
const [own, index] = [join(folder, 'own'), join(folder, 'index.json')];
const ownFile = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8');
const code = ownFile('../src/search/searcher.ts');
mkdirSync(own);
writeFileSync(join(own, 'README.md'), ownFile('../README.md'));
writeFileSync(join(own, 'short.ts'), code);
writeFileSync(join(own, 'long.ts'), code.repeat(200).split('\n').slice(0, LONG_LINES).join('\n'));
build(index, '--no-ignore', `go=${treeOf('go', process.argv[2])}`, own);

const server = spawn(process.execPath, [CLI, 'browse', '--no-open', '--port', '0', '--index', index], {
  env: BARE_ENV,
});
const browser = await launchChromium();
try {
  const address = String(await once(server.stdout, 'data')).trim();
  console.log(`${machine()}, Chromium ${browser.version()} with no GPU`);
  for (const measure of [measureBytes, measureSearches, measureScrolling]) await measure(browser, address);
} finally {
  server.kill();
  await browser.close();
}
