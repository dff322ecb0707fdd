/** Works out the type of an expression: from written types, assigned values, results and type arguments. */
import {
  type CallExpression,
  type Declaration,
  type Expression,
  isReference,
  type Reference,
  UNKNOWN,
} from '../facts/facts.ts';
import { languageAt } from '../languages/languages.ts';
import { arePlain, libraryResult } from './library-results.ts';
import { applyLibraryType, awaited, callbackItem, functionTypeParameter, itemOf, locate } from './library-types.ts';
import { NameLookup, type Referent } from './name-lookup.ts';
import {
  accepts,
  agree,
  asInstance,
  type Bindings,
  bind,
  external,
  type FunctionValue,
  lastName,
  substitute,
  unify,
  type Value,
} from './values.ts';

const MAX_DEPTH = 150;
/** A variable with more assignments than this is taken to be of no one type. */
const MAX_VALUES = 20;

export class Resolver extends NameLookup {
  private readonly declaredTypes = new Map<Declaration, Value>();
  private readonly results = new Map<CallExpression, Value>();
  private depth = 0;

  async evaluate(expression: Expression | undefined): Promise<Value> {
    if (!expression || this.depth >= MAX_DEPTH) return UNKNOWN;
    await this.workspace.keepPace();
    this.depth++;
    return this.compute(expression).finally(() => this.depth--);
  }

  private async evaluateEach(expressions: readonly Expression[]): Promise<Value[]> {
    const values: Value[] = [];
    for (const expression of expressions) values.push(await this.evaluate(expression));
    return values;
  }

  private async evaluateTypes(types: readonly Expression[]): Promise<Value[]> {
    return (await this.evaluateEach(types)).map(asInstance);
  }

  private async compute(expression: Expression): Promise<Value> {
    switch (expression.kind) {
      case 'unknown':
      case 'null':
      case 'module':
        return expression;
      case 'name':
      case 'member':
        return this.referentValue(await this.lookUp(expression), expression);
      case 'call': {
        const result = this.results.get(expression) ?? (await this.callResult(expression));
        this.results.set(expression, result);
        return result;
      }
      case 'builtin':
        return external(expression.name, await this.evaluateTypes(expression.args));
      case 'generic':
        return this.applyArguments(expression.base, await this.evaluateTypes(expression.args));
      case 'instance':
        return asInstance(await this.evaluate(expression.of));
      case 'awaited':
        return awaited(await this.evaluate(expression.of));
      case 'indexed':
      case 'iterated': {
        const container = await this.libraryBase(await this.evaluate(expression.of));
        return container ? itemOf(container, expression.kind === 'iterated') : UNKNOWN;
      }
      case 'part':
        return partOf(await this.evaluate(expression.of), expression.index);
      case 'narrowed':
        return this.narrow(await this.evaluate(expression.of), asInstance(await this.evaluate(expression.to)));
      case 'either':
        return expression.options.length > MAX_VALUES ? UNKNOWN : agree(await this.evaluateEach(expression.options));
      case 'literal':
        return this.declaredValue([expression.declaration]);
      case 'self': {
        const { declaration } = expression;
        const args = (declaration.typeParameters ?? []).map(
          (each): Value => ({ kind: 'typeParameter', declaration: each }),
        );
        return { kind: 'type', declaration, args, isInstance: true, isSelf: true };
      }
      case 'super':
        return asInstance(await this.evaluate(expression.declaration.supertypes?.[0]));
    }
  }

  /** Only a class of the index replaces what was known: a value that has an interface may have any other members too. */
  private async narrow(known: Value, tested: Value): Promise<Value> {
    if (tested.kind !== 'type' || tested.declaration.form !== 'class') return known;
    const ancestors = known.kind === 'type' ? await this.ancestors(known) : [];
    return ancestors.some((each) => each.kind === 'type' && each.declaration === tested.declaration) ? known : tested;
  }

  private async applyArguments(base: Expression, args: Value[]): Promise<Value> {
    if (!isReference(base)) return UNKNOWN;
    const referent = await this.lookUp(base);
    const { declarations } = referent;
    const declaration = declarations.find((each) => each.typeParameters?.length === args.length) ?? declarations[0];
    if (declaration?.kind === 'type') return { kind: 'type', declaration, args, isInstance: false };
    const value = await this.referentValue(referent, base);
    if (declaration) return substitute(value, bind(declaration, args));
    if (value.kind !== 'module' && value.kind !== 'external') return UNKNOWN;
    return applyLibraryType(lastName(value.name), args, !languageAt(base.scope).isStatic);
  }

  private async referentValue(referent: Referent, expression: Reference): Promise<Value> {
    const { declarations, receiver, holder, value, isBeanProperty } = referent;
    if (declarations.length === 0) return (await libraryResult(this, referent, expression, [])) ?? value ?? UNKNOWN;
    const found = substitute(
      await this.declaredValue(declarations),
      holder ? bind(holder.declaration, holder.args) : new Map(),
    );
    if (found.kind !== 'function') return found;
    const method = { ...found, receiver };
    return isBeanProperty ? this.functionResult(method, { args: [], typeArgs: [] }) : method;
  }

  private async declaredValue(declarations: Declaration[]): Promise<Value> {
    const [declaration] = declarations;
    switch (declaration.kind) {
      case 'type':
        return { kind: 'type', declaration, args: [], isInstance: declaration.form === 'object' };
      case 'typeParameter':
        return { kind: 'typeParameter', declaration };
      case 'function':
        return {
          kind: 'function',
          overloads: declarations.filter(({ kind }) => kind === 'function'),
          bindings: new Map(),
        };
      default:
        return this.declaredType(declaration);
    }
  }

  /** A variable's type, a function's result, or what an alias stands for. */
  private async declaredType(declaration: Declaration): Promise<Value> {
    const known = this.declaredTypes.get(declaration);
    if (known) return known;
    // A declaration may depend on itself.
    this.declaredTypes.set(declaration, UNKNOWN);
    try {
      const value = await this.inferType(declaration);
      this.declaredTypes.set(declaration, value);
      return value;
    } catch (error) {
      this.declaredTypes.delete(declaration);
      throw error;
    }
  }

  private async inferType(declaration: Declaration): Promise<Value> {
    const { kind, type, values = [], scope, isAsync } = declaration;
    if (type)
      return kind === 'variable' || kind === 'function' ? asInstance(await this.evaluate(type)) : this.evaluate(type);
    const position = scope.owner?.parameters?.indexOf(declaration) ?? -1;
    const found = scope.owner && position >= 0 ? [await this.callbackParameter(scope.owner, position)] : [];
    for (const value of values.length > MAX_VALUES ? [UNKNOWN] : values) {
      // In `query = query.where()`, the variable has the type that it had so far.
      if (found.length > 0) this.declaredTypes.set(declaration, agree(found));
      found.push(await this.evaluate(value));
    }
    const agreed = agree(found);
    // What only ever holds null gets its real value from somewhere that was not seen.
    if (agreed.kind === 'null') return UNKNOWN;
    return isAsync ? external('Promise', [awaited(agreed)]) : agreed;
  }

  /** A lambda's parameter has the type that the function which it is passed to gives it. */
  private async callbackParameter({ passedTo }: Declaration, index: number): Promise<Value> {
    const callee = passedTo?.call.callee;
    if (!passedTo || !isReference(callee)) return UNKNOWN;
    const referent = await this.lookUp(callee);
    if (referent.declarations.length === 0) {
      const container = referent.receiver && (await this.libraryBase(referent.receiver));
      return container && index === 0 && passedTo.position === 0 ? callbackItem(container, callee.name) : UNKNOWN;
    }
    const called = await this.referentValue(referent, callee);
    if (called.kind !== 'function') return UNKNOWN;
    const options: Value[] = [];
    for (const overload of called.overloads.filter((each) => accepts(each, callee.argumentCount))) {
      const callback = await this.evaluate(overload.parameters?.[passedTo.position]?.type);
      const written = callback.kind === 'function' && callback.overloads[0].parameters?.[index]?.type;
      const parameter = written ? substitute(asInstance(await this.evaluate(written)), callback.bindings) : UNKNOWN;
      const value = callback.kind === 'external' ? functionTypeParameter(callback, index) : parameter;
      options.push(substitute(value, await this.bindArguments(called, overload, passedTo.call), called.receiver));
    }
    return agree(options);
  }

  private async callResult(call: CallExpression): Promise<Value> {
    const { callee } = call;
    if (!isReference(callee)) return this.invoke(await this.evaluate(callee), call);
    const referent = await this.lookUp(callee);
    if (referent.isBeanProperty) return callee.name.startsWith('set') ? UNKNOWN : this.referentValue(referent, callee);
    if (referent.declarations.length > 0) return this.invoke(await this.referentValue(referent, callee), call);
    const [given] = await this.evaluateEach([...call.typeArgs, ...call.args].slice(0, 1));
    const result =
      locate(callee.name, given) ?? (await libraryResult(this, referent, callee, [...call.typeArgs, ...call.args]));
    if (result) return result;
    // Where no `new` is written, a capital letter tells a constructor. One that is given our code may stand in for it.
    const { value } = referent;
    const isConstructor = /^[A-Z]/.test(callee.name) && !languageAt(callee.scope).capitalizesMembers;
    if (!isConstructor || (value?.kind !== 'module' && value?.kind !== 'external')) return UNKNOWN;
    const typeArgs = await this.evaluateTypes(call.typeArgs);
    return (await arePlain(this, call.args)) ? external(callee.name, typeArgs) : UNKNOWN;
  }

  private async invoke(callee: Value, call: CallExpression): Promise<Value> {
    if (callee.kind === 'function') return this.functionResult(callee, call);
    if (callee.kind !== 'type') return UNKNOWN;
    if (!callee.isInstance) return { ...callee, args: await this.evaluateTypes(call.typeArgs), isInstance: true };
    const underlying = (await this.ancestors(callee)).find((each) => each.kind === 'function');
    return underlying ? this.functionResult(underlying, call) : UNKNOWN;
  }

  private async functionResult(called: FunctionValue, call: Pick<CallExpression, 'args' | 'typeArgs'>): Promise<Value> {
    const fitting = called.overloads.filter((overload) => accepts(overload, call.args.length));
    const results: Value[] = [];
    for (const overload of fitting.length > 0 ? fitting : called.overloads) {
      const result = await this.declaredType(overload);
      results.push(substitute(result, await this.bindArguments(called, overload, call), called.receiver));
    }
    return agree(results);
  }

  private async bindArguments(
    called: FunctionValue,
    overload: Declaration,
    { args, typeArgs }: Pick<CallExpression, 'args' | 'typeArgs'>,
  ): Promise<Bindings> {
    if (!overload.typeParameters?.length) return called.bindings;
    const bindings = new Map([...called.bindings, ...bind(overload, await this.evaluateTypes(typeArgs))]);
    for (const [at, { type }] of (overload.parameters ?? []).slice(0, args.length).entries()) {
      if (type && args[at].kind !== 'literal')
        unify(await this.evaluate(type), await this.evaluate(args[at]), bindings);
    }
    return bindings;
  }
}

/** In `value, ok := items[key]` the first part is the value itself. */
function partOf(value: Value, index: number): Value {
  if (value.kind === 'external' && /^tuple$/i.test(value.name)) return value.args[index] ?? UNKNOWN;
  return value.kind === 'external' && value.name === '' ? value : UNKNOWN;
}
