// Rewrites the committed documents from their sources: npx tsx test/documents/regenerate.ts
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { convert, GENERATED } from './libreoffice.ts';

const folder = mkdtempSync(join(tmpdir(), 'documents-'));
for (const { source, filter, committed } of GENERATED) copyFileSync(convert(source, filter, folder), committed);
rmSync(folder, { recursive: true });
