import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';

test('the past is read without AbortSignal.any, which Node lacks before 20.3', () => {
  const box = importHistory(sandbox({ 'older.cjs': 'delete AbortSignal.any;\n' }), 'app', [
    { message: 'Add the rate', files: { 'rate.txt': 'rate 8\n' } },
    { message: 'Raise the rate', files: { 'rate.txt': 'rate 10\n' } },
  ]);
  box.build('app', '--history', 'all');
  const env = { ...box.env, NODE_OPTIONS: '--require ./older.cjs' };
  const { stdout, stderr } = box.spawn(['search', '--mode', 'exact', '--path', 'app@changes', 'rate 10'], { env });
  expect(stdout, stderr).toContain('1: +rate 10');
});
