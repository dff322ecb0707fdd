/** The few functions of the languages' own libraries with which programs put routes and lists of them together. */
import { posix } from 'node:path';
import type { RuleCall } from './framework.ts';
import { UNKNOWN_PART } from './route-pattern.ts';
import { flatItems, listValue, textIn, textValue, UNKNOWN, type Value } from './values.ts';

const PLACEHOLDER = /%[sdv]|\{(\w*)\}/g;

async function allTexts(call: RuleCall): Promise<string[]> {
  const texts: string[] = [];
  for (const at of call.positional.keys()) texts.push(textIn((await call.value(at)) ?? UNKNOWN));
  return texts;
}

function format(template: string, values: string[]): Value {
  let next = 0;
  return textValue(template.replace(PLACEHOLDER, (_, key) => values[key ? Number(key) : next++] ?? UNKNOWN_PART));
}

/** A function that is called by its qualified name. */
export async function callBuiltin(call: RuleCall): Promise<Value | undefined> {
  if (/^(fmt\.Sprintf|sprintf|[Ss]tring\.Format)$/.test(call.name)) {
    const [template = '', ...values] = await allTexts(call);
    return format(template, values);
  }
  if (/^(path(\.posix)?\.(join|resolve)|(path|filepath)\.Join)$/.test(call.name)) {
    return textValue(posix.join(...(await allTexts(call))));
  }
  if (/^(Object\.freeze|list|tuple)$/.test(call.name)) return call.value(0);
  if (call.name !== 'Object.values') return undefined;
  return listValue(flatItems(await call.value(0)).map((value) => ({ value })));
}

export const BUILTIN_METHODS = /^(forEach|each|map|push|append|extend|format|freeze)$/;

/** A method of a text or a list. */
export async function callBuiltinMethod(receiver: Value, call: RuleCall): Promise<Value> {
  if (receiver.kind === 'text' && call.name === 'format') return format(receiver.text, await allTexts(call));
  if (call.name === 'freeze') return receiver;
  if (receiver.kind !== 'list') return UNKNOWN;
  const argument = (await call.value('&', 0)) ?? UNKNOWN;
  if (/^(push|append|extend)$/.test(call.name)) {
    const added = call.name === 'extend' ? flatItems(argument) : [argument];
    const longer = listValue([...receiver.items, ...added.map((value) => ({ value }))]);
    if (longer.kind === 'list') receiver.items = longer.items;
    return UNKNOWN;
  }
  const results = [];
  for (const { key, value } of receiver.items) {
    const args = key === undefined ? [value] : [textValue(key), value];
    results.push({ value: await call.program.invoke(argument, args, call.scope.frame) });
  }
  return listValue(results);
}
