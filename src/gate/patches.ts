/** Takes patches out of a commit message, since they may show any file, a withheld one included. */

/** What `git commit --verbose` and mailed patches append. The message ends there. */
const APPENDED = /^(diff --git a\/|# -+ >8 -+$|--- a\/.*\n\+\+\+ b\/)[\s\S]*/m;
/** The line that opens a patch or a hunk, after its margin: the indentation, or the marks that quote it. */
const OPENING =
  /^([^\p{L}\p{N}]{0,80}?|\w{1,20}>[> ]*)(diff -\S+ \S|Index: \S|--- \S|\*\*\* \S|@@+ -\d[-+\d, ]* @@|(?:```|~~~) ?(?:diff|patch)\b|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\s*$)/u;
/** What must come next, so that a sentence which only starts like a patch stays. */
const SECOND_LINES: [opening: RegExp, next: RegExp][] = [
  [/^---/, /\+\+\+ \S/],
  [/^\*/, /--- \S/],
  [/^Index/, /={10}|--- \S/],
  [/^\d/, /[<>] /],
  [
    /^diff/,
    /^[^\p{L}\p{N}]*([-+@]|\*\*\* |index |(old|new|deleted) (file )?mode |(dis)?similarity |\d+(,\d+)?[acd]\d)|> ?index /u,
  ],
];
const PATCH_LINE = /^([-+\s\\!<>]|@@|\*\*\*|diff -|index \w+\.\.|(literal|delta) \d+\s*$)/;
const FENCE = /^(```|~~~)\s*$/;

export function withoutPatches(message: string): string {
  const lines = message.replace(APPENDED, '').split('\n');
  const kept: string[] = [];
  /** That of the last patch. A reply may interrupt a quoted patch, which then goes on with no new opening. */
  let margin: string | undefined;
  for (let at = 0; at < lines.length; ) {
    const opened = marginOfOpening(lines[at], lines[at + 1]);
    margin = opened ?? margin;
    if (margin !== undefined && (opened !== undefined || (margin !== '' && isPatchLine(lines[at], margin)))) {
      // A fence that opens the patch goes with it, as the one that closes it does.
      if (opened !== undefined && FENCE.test(kept.at(-1)?.slice(margin.length) ?? '')) kept.pop();
      at = endOfPatch(lines, at, margin);
      if (kept.at(-1)?.trim() === '' && lines[at]?.trim() === '') at++;
    } else kept.push(lines[at++]);
  }
  return kept.join('\n');
}

function marginOfOpening(line: string, next = ''): string | undefined {
  const [, margin, opening] = OPENING.exec(line) ?? [];
  const isOpening = opening && SECOND_LINES.every(([first, second]) => !first.test(opening) || second.test(next));
  return isOpening ? margin : undefined;
}

function isPatchLine(line: string, margin: string): boolean {
  return line.startsWith(margin) && PATCH_LINE.test(line.slice(margin.length));
}

/** The index of the first line after the patch: one outside its margin, or a paragraph that is not like a patch. */
function endOfPatch(lines: readonly string[], start: number, margin: string): number {
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at];
    if (line.trim() === '' || line.trimEnd() === margin.trimEnd()) continue;
    if (line.startsWith(margin) && FENCE.test(line.slice(margin.length))) return at + 1;
    // Pasting often indents the lines of one patch unevenly.
    const goesOn = at === end && (line.startsWith(margin) || /^[\s>]|^[-+@]/.test(line));
    if (!goesOn && !isPatchLine(line, margin)) break;
    end = at + 1;
  }
  return end;
}
