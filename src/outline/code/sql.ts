/** The line rules for SQL and its procedural dialects, and where their statements end. */

import { MEMBER, type OutlineRules, rules } from './language-rules.ts';
import { SQL_SYNTAX } from './lexical-syntax.ts';
import type { SourceLines } from './source-lines.ts';

const MODIFIERS = String.raw`or replace alter global local temp temporary unlogged unique bitmap fulltext clustered nonclustered columnstore materialized recursive virtual foreign external constraint public (?:non)?editionable editioning (?:no)?force definer\s?=\s?\S+ algorithm\s?=\s?\w+ sql\ssecurity\s\w+ member static constructor overriding final map order`;
/** A name and the one before it, each bare or in any dialect's quotes. */
const PART = String.raw`(?:["\x60[]([^"\x60\]]+)["\x60\]]|#{0,2}(NAME))`;
const QUALIFIED_NAME = String.raw`(?:concurrently\s+)?(?:if not exists\s+)?(?!on\b)(?:${PART}\.)*${PART}`;
const named = (head: RegExp): RegExp => new RegExp(String.raw`${head.source}\s+${QUALIFIED_NAME}`, 'i');

export const SQL: OutlineRules = {
  format: 'sql',
  syntax: SQL_SYNTAX,
  blocks: 'sql',
  wraps:
    /^(?:(?:create|alter)\b.*)?\b(?:create|replace|(?:non)?editionable|function|proc|procedure|package|body|table|view|trigger|index|exists)$/i,
  rules: rules(
    MODIFIERS,
    [named(/create\s+MODIFIERS(?:package(?:\s+body)?|type\s+body)/), { opens: 'member' }],
    [
      named(
        /create\s+MODIFIERS(?:table|view|index|function|proc|procedure|trigger|event|type|sequence|synonym|domain|schema|aggregate|policy)/,
      ),
    ],
    // ALTER gives the whole definition anew, unless it only changes a property.
    [
      named(
        /alter(?!.*\s(?:owner|rename|compile|enable|disable|set|reset|comment)\b)\s+MODIFIERS(?:view|function|proc|procedure|trigger)/,
      ),
    ],
    [named(/MODIFIERS(?:function|procedure|cursor|(?:sub)?type)/), MEMBER],
    [/(NAME)\s+constant\b/i, MEMBER],
    [/(?:is|as)$/i, { ...MEMBER, role: 'wrapper' }],
  ),
};

const PACKAGE = /^(?:create\b.*\s|(?:non)?editionable\s+)?(?:package|type\s+body)\b/i;
const ROUTINE = /\b(?:function|proc|procedure|trigger|event)\b/i;
const MEMBER_ROUTINE = /^(?!create\b|alter\b)(?:\w+\s+){0,3}(?:function|procedure)\b/i;
const SEPARATOR =
  /^(?:go$|\/$|delimiter\b|create\b(?! +(?:temp|table\s+#))|alter\s+(?:proc|procedure|function|view)\b)/i;
const END = /^end\b(?!\s+(?:if|loop|case|while|repeat|try|catch)\b)/i;

/**
 * The last line of a statement: its semicolon, a routine's outermost END, or a package's last END. It is never past a
 * batch separator or the next CREATE.
 */
export function sqlStatementEnd(lines: SourceLines, start: number, limit: number): number {
  const base = lines.indent(start);
  const isWrapped =
    start < limit && /^create(?:\s+or\s+(?:replace|alter))?(?:\s+\w*editionable)?$/i.test(lines.code(start));
  const header = isWrapped ? `${lines.code(start)} ${lines.code(start + 1)}` : lines.code(start);
  const isPackage = PACKAGE.test(header);
  const isRoutine = ROUTINE.test(header);
  const isMember = MEMBER_ROUTINE.test(header);
  let inBody = false;
  let last = start;
  let lastEnd: number | undefined;
  for (let index = start; index <= limit; index++) {
    if (lines.isBlank(index) || lines.isComment(index)) continue;
    const code = lines.code(index);
    const isOuter = lines.indent(index) >= 0 && lines.indent(index) <= base;
    if (index > start && isOuter && SEPARATOR.test(code)) break;
    if (index > start && isOuter && isMember && MEMBER_ROUTINE.test(code)) break;
    last = index;
    if (isPackage) {
      if (/\bend\b[^;]*;$/i.test(code)) lastEnd = index;
      continue;
    }
    if (lines.isContinued(index) || (isOuter && END.test(code))) inBody = false;
    else if (isRoutine && /\b(?:begin|declare|is|as)$|^declare\b/i.test(code)) inBody = true;
    else if (isMember && /\b(?:is|as)\b/i.test(code) && !/\bend\b[^;]*;$|\b(?:language|self as)\b/i.test(code))
      inBody = true;
    if (!inBody && lines.lastCharacter(index) === ';') break;
  }
  return lastEnd ?? last;
}
