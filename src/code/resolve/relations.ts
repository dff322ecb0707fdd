/** How two types, or two methods of one name, are related: by inheritance, or by having an interface's methods. */
import { type Declaration, type Expression, enclosingType } from '../facts/facts.ts';
import { languageAt } from '../languages/languages.ts';
import type { Resolver } from './resolver.ts';
import { identify, instanceOf, type Value } from './values.ts';

export type Likelihood = 'yes' | 'maybe' | 'no';

export class Relations {
  constructor(private readonly resolver: Resolver) {}

  /** The type that a member belongs to, also where it is declared outside it. */
  async ownerOf(member: Declaration): Promise<Declaration | undefined> {
    if (!member.receiver) return enclosingType(member);
    const receiver = await this.resolver.evaluate(member.receiver);
    return receiver.kind === 'type' ? receiver.declaration : enclosingType(member);
  }

  /** A type also inherits from itself. */
  async inherits(type: Declaration, from: Declaration): Promise<Likelihood> {
    const ancestors = await this.ancestorsOf(type);
    const wanted = identify(from);
    if (ancestors.some((each) => each.kind === 'type' && identify(each.declaration) === wanted)) return 'yes';
    // An import that could not be followed may still lead there.
    const mayBeIt = (each: Value): boolean => each.kind === 'external' && each.name === from.name;
    const isLost = ancestors.some(({ kind }) => kind === 'unknown') && from.form !== 'object' && type.form !== 'object';
    return ancestors.some(mayBeIt) || isLost ? 'maybe' : 'no';
  }

  ancestorsOf(type: Declaration): Promise<Value[]> {
    return this.resolver.ancestors(instanceOf(type));
  }

  /** Whether one of two members overrides or implements the other. */
  async overrides(a: Declaration, b: Declaration): Promise<Likelihood> {
    const language = languageAt(a.scope);
    if (a.name !== b.name || !haveSameSignature(a, b)) return 'no';
    const forwarded = await this.forwards(b, a);
    if (forwarded !== 'no') return forwarded;
    if (language.isStatic && (a.kind !== b.kind || a.parameters?.length !== b.parameters?.length)) return 'no';
    const [first, second] = [await this.ownerOf(a), await this.ownerOf(b)];
    if (!first || !second) return 'no';
    if (language.hasMethodSets) return best(await this.satisfies(first, second), await this.satisfies(second, first));
    const inherited = best(await this.inherits(first, second), await this.inherits(second, first));
    if (inherited !== 'no' || language.modules === 'namespace') return inherited;
    // TypeScript and Python let a class stand for an interface that it never names.
    const fits = best(await this.satisfies(first, second), await this.satisfies(second, first));
    return fits === 'no' ? 'no' : 'maybe';
  }

  /** In Python, `stop = wrap(Player.stop)` is that method with a decorator, and `self.stop = player.stop` is it too. */
  private async forwards(field: Declaration, method: Declaration): Promise<Likelihood> {
    if (field.kind !== 'variable' || method.kind !== 'function' || languageAt(field.scope).family !== 'python')
      return 'no';
    const answers: Likelihood[] = [];
    for (const source of (field.values ?? []).flatMap(partsOf)) {
      if (source.kind !== 'member' || source.name !== method.name) continue;
      const [found] = (await this.resolver.lookUp(source)).declarations;
      if (found?.kind !== 'function') answers.push('maybe');
      else answers.push(identify(found) === identify(method) ? 'yes' : await this.overrides(method, found));
    }
    return best(...answers);
  }

  /** Whether a type has all of an interface's members. */
  private async satisfies(type: Declaration, contract: Declaration): Promise<Likelihood> {
    if (contract.form !== 'interface') return 'no';
    const language = languageAt(contract.scope);
    if (!language.hasMethodSets && type.form === 'interface') return 'no';
    let [present, missing] = [0, 0];
    for (const ancestor of await this.ancestorsOf(contract)) {
      for (const [name, [wanted]] of (ancestor.kind === 'type' && ancestor.declaration.members?.names) || []) {
        const [found] = (await this.resolver.memberOf(instanceOf(type), { name, role: 'call' }, language)).declarations;
        if (found && !haveSameSignature(found, wanted)) return 'no';
        if (found) {
          present++;
          continue;
        }
        const mayInherit = (await this.ancestorsOf(type)).some(
          (each) => each.kind === 'unknown' || (each.kind === 'external' && each.args.length === 0),
        );
        if (!mayInherit || !language.hasMethodSets) return 'no';
        missing++;
      }
    }
    // An embedded type of a library may supply the rest, but hardly most of them.
    return missing === 0 ? 'yes' : missing <= present ? 'maybe' : 'no';
  }
}

/** What a value is made from: the arguments of a call, or each of several options. */
function partsOf(value: Expression): Expression[] {
  if (value.kind === 'call') return value.args.flatMap(partsOf);
  return value.kind === 'either' ? value.options.flatMap(partsOf) : [value];
}

/** A `?` in a signature fits any type. */
function haveSameSignature(a: Declaration, b: Declaration): boolean {
  const [first, second] = [a, b].map(({ signature = '' }) => signature.split(' '));
  return (
    first.length === second.length && first.every((type, at) => [type, second[at]].includes('?') || type === second[at])
  );
}

function best(...answers: Likelihood[]): Likelihood {
  return answers.includes('yes') ? 'yes' : answers.includes('maybe') ? 'maybe' : 'no';
}
