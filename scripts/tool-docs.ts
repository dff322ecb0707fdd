/** `npx tsx scripts/tool-docs.ts` writes the tables of arguments in docs/tools.md from the tools' schemas. */
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { meaningsOf } from '../src/tools/arguments.ts';
import { TOOLS } from '../src/tools/tools.ts';

export const PAGE = fileURLToPath(new URL('../docs/tools.md', import.meta.url));

export function withArgumentTables(page: string): string {
  return TOOLS.reduce((text, tool) => {
    const mark = `<!-- The arguments of ${tool.name}, written by scripts/tool-docs.ts -->\n\n`;
    const rows = meaningsOf(tool.arguments).map(([name, meaning]) => `| \`${name}\` | ${meaning} |\n`);
    if (!text.includes(mark)) throw new Error(`docs/tools.md lacks the line ${mark}`);
    return text.replace(
      new RegExp(`${mark}(\\|.*\\n)*`),
      () => `${mark}| Argument | Meaning |\n| --- | --- |\n${rows.join('')}`,
    );
  }, page);
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(PAGE, withArgumentTables(readFileSync(PAGE, 'utf8')));
