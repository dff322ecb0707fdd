/** Tells the written types of TypeScript whose values cannot be called, and so cannot stand for a method. */
import { CALL_SIGNATURE, type Expression } from '../facts/facts.ts';
import type { Resolver } from './resolver.ts';
import { PRIMITIVE, type Value } from './values.ts';

const COLLECTION = /^(Readonly)?(Array|Map|Set)$/;
/** Type aliases may form a cycle. */
const MAX_DEPTH = 4;

/** False if it cannot be told. */
export async function isData(resolver: Resolver, type: Expression | undefined, depth = 0): Promise<boolean> {
  if (!type || depth > MAX_DEPTH) return false;
  if (type.kind === 'either') {
    for (const option of optionsOf(type)) if (!(await isData(resolver, option, depth + 1))) return false;
    return true;
  }
  const [named] = type.kind === 'name' ? (await resolver.lookUp(type)).declarations : [];
  if (named?.kind === 'typeAlias') return isData(resolver, named.type, depth + 1);
  const value = await resolver.evaluate(type);
  return (value.kind === 'type' ? await resolver.ancestors(value) : [value]).every(cannotBeCalled);
}

function optionsOf(type: Expression): Expression[] {
  return type.kind === 'either' ? type.options.flatMap(optionsOf) : [type];
}

function cannotBeCalled(value: Value): boolean {
  if (value.kind === 'external') return PRIMITIVE.test(value.name) || COLLECTION.test(value.name);
  return value.kind === 'null' || (value.kind === 'type' && !value.declaration.members?.names.has(CALL_SIGNATURE));
}
