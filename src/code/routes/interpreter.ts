/**
 * Runs lowered code just far enough to see which routes it declares. It follows routers and strings through variables,
 * fields, calls and imports, takes every branch, and hands calls of a framework to that framework's rules. Nothing of
 * the project's is really executed.
 */
import { BUILTIN_METHODS, callBuiltin, callBuiltinMethod } from './builtins.ts';
import { type CallExpression, declaredMethods, type Entry, type Expression, lastName } from './expression.ts';
import { type DeclaredRoute, type Program, RuleCall } from './framework.ts';
import { EXPORTS, Names, SELF_NAMES } from './names.ts';
import {
  type ClassValue,
  concatenate,
  Environment,
  type Frame,
  type FunctionValue,
  holdsRouter,
  type ListItem,
  listValue,
  type ObjectValue,
  originOf,
  pending,
  type Router,
  textValue,
  UNKNOWN,
  type Value,
} from './values.ts';

const MAX_STEPS = 2_000_000;
const MAX_CALL_DEPTH = 24;
/** A call of a method so named is worth parsing another file for, to learn whether its receiver is a router. */
const ROUTER_METHOD =
  /^(get|post|put|patch|delete|all|any|use|route|group|mount|register\w*|handle(func)?|include_router|add_\w+|api_route)$/i;

/** A call that passed a router to a method whose receiver is not known, as through an interface. */
interface OpenCall {
  name: string;
  args: Value[];
  frame: Frame;
  code: CallExpression;
}

export class Interpreter extends Names implements Program {
  readonly routes: DeclaredRoute[] = [];
  readonly classes: ClassValue[] = [];
  readonly calls: RuleCall[] = [];
  readonly modules = new Map<string, Environment>();
  /** The functions that may declare routes, in the order in which they were met. */
  readonly functions: FunctionValue[] = [];
  readonly openCalls: OpenCall[] = [];
  /** The functions and files that other code was seen to run. */
  readonly called = new Set<object>();
  private steps = 0;

  get isExhausted(): boolean {
    return this.steps > MAX_STEPS || this.code.pacer.timedOut;
  }

  async runFiles(paths: readonly string[]): Promise<void> {
    const last: string[] = [];
    for (const path of paths) {
      const file = await this.code.parse(path);
      if (file) this.noteDeclarations(file);
      // C# imports no files, so the extension methods must be known before a file's own statements call them.
      if (file?.grammar === 'c-sharp' && file.statements.every(({ kind }) => kind !== 'call')) await this.load(path);
      else last.push(path);
    }
    for (const path of last) await this.load(path);
  }

  protected async load(path: string): Promise<Environment | undefined> {
    const file = await this.code.parse(path);
    if (!file || this.modules.has(path)) return this.modules.get(path);
    this.noteDeclarations(file);
    const ambient = this.frameworksFor(file).flatMap((framework) => framework.fileRouter?.(path) ?? [])[0];
    const scope = new Environment(file, { ambient, trial: ambient && { code: file }, callers: [file], returned: [] });
    this.modules.set(path, scope);
    await this.runBlock(file.statements, scope);
    return scope;
  }

  async include(path: string, frame: Frame): Promise<void> {
    const file = await this.code.parse(path);
    if (!file || frame.callers.includes(file)) return;
    this.called.add(file);
    await this.runBlock(file.statements, new Environment(file, { ...frame, callers: [...frame.callers, file] }));
  }

  private async runBlock(body: readonly Expression[], scope: Environment): Promise<void> {
    // Most of these languages let a function be called above its declaration.
    const isHoisted = (part: Expression): boolean =>
      part.kind === 'assign' &&
      part.value.kind === 'function' &&
      Boolean(part.declares) &&
      scope.file.grammar !== 'python';
    for (const part of body) if (isHoisted(part)) await this.evaluate(part, scope);
    for (const part of body) if (!isHoisted(part)) await this.evaluate(part, scope);
  }

  async evaluate(expression: Expression, scope: Environment): Promise<Value> {
    const { pacer } = this.code;
    if (++this.steps % 64 === 0 && pacer.due) await pacer.proceed();
    if (this.isExhausted) return UNKNOWN;
    switch (expression.kind) {
      case 'text':
        return textValue(expression.text);
      case 'name':
        return this.lookUp(expression.name, scope);
      case 'member':
        return this.member(await this.evaluate(expression.of, scope), expression.name);
      case 'import':
        return this.code.resolveImport(expression.from, scope.file);
      case 'join':
        return this.join(expression.parts, scope);
      case 'list':
        return this.list(expression.entries, expression.type, scope);
      case 'call':
        return this.call(expression, scope);
      case 'function':
        return this.defineFunction({ kind: 'function', code: expression, scope });
      case 'class':
        return this.defineClass({ kind: 'class', code: expression, scope });
      case 'assign':
        return this.assign(expression, scope);
      case 'import all':
        scope.wildcards.push(await this.evaluate(expression.from, scope));
        return UNKNOWN;
      case 'return':
        scope.frame.returned.push(await this.evaluate(expression.value, scope));
        return UNKNOWN;
      case 'loop':
        return this.loop(expression, scope);
      case 'block':
        await this.runBlock(expression.body, expression.hasScope ? scope.child() : scope);
        return UNKNOWN;
    }
  }

  private async join(parts: readonly Expression[], scope: Environment): Promise<Value> {
    const values: Value[] = [];
    for (const part of parts) values.push(await this.evaluate(part, scope));
    if (values.every(({ kind }) => kind !== 'pending')) return concatenate(values);
    return pending(undefined, async () => {
      for (const [at, value] of values.entries()) values[at] = await this.force(value);
      return concatenate(values);
    });
  }

  private async list(entries: readonly Entry[], type: Expression | undefined, scope: Environment): Promise<Value> {
    const items: ListItem[] = [];
    for (const { key, value: expression, isSpread } of entries) {
      const evaluated = await this.evaluate(expression, scope);
      const value = isSpread ? await this.force(evaluated) : evaluated;
      items.push(...(isSpread && value.kind === 'list' ? value.items : [{ key, value }]));
    }
    const struct = type && (await this.evaluate(type, scope));
    const construct = (of: Value): Value => {
      if (of.kind !== 'class') return listValue(items);
      const names = of.code.body.map((part) => (part.kind === 'assign' ? lastName(part.target) : undefined));
      const known = items.flatMap(({ key, value }, at) =>
        value.kind === 'unknown' ? [] : [[key ?? names[at] ?? '', value] as const],
      );
      const object: ObjectValue = { kind: 'object', of, fields: new Map(known) };
      of.instance ??= object;
      return object;
    };
    if (struct?.kind !== 'pending') return construct(struct ?? UNKNOWN);
    const work = async (): Promise<Value> => construct(await this.force(struct));
    return items.some(({ value }) => value.kind === 'router') ? work() : pending(undefined, work);
  }

  private async loop({ names, over, body }: Extract<Expression, { kind: 'loop' }>, scope: Environment): Promise<Value> {
    const list = await this.forceExpression(over, scope);
    const items = list.kind === 'list' && list.items.length > 0 ? list.items : [{ key: undefined, value: UNKNOWN }];
    for (const { key, value } of items) {
      const inner = scope.child();
      inner.names.set(names[0], key === undefined ? UNKNOWN : textValue(key));
      inner.names.set(names[names.length - 1], value);
      await this.evaluate(body, inner);
    }
    return UNKNOWN;
  }

  private async assign(expression: Extract<Expression, { kind: 'assign' }>, scope: Environment): Promise<Value> {
    const { target, declares, type } = expression;
    const name = lastName(target) ?? '';
    const evaluated = await this.evaluate(expression.value, scope);
    const isLibrary = evaluated.kind === 'unknown' && expression.value.kind !== 'call' && Boolean(evaluated.name);
    const value = isLibrary && !type ? evaluated : await this.typed(evaluated, name, type, scope);
    const scopes = [...scope.chain()];
    if (target.kind === 'name') {
      const holder = declares ? scope : scopes.find(({ names }) => names.has(name));
      (holder ?? scope).names.set(name, value);
    } else if (target.kind === 'member' && (name === 'exports' || lastName(target.of) === 'exports')) {
      scopes[scopes.length - 1].names.set(name === 'exports' ? EXPORTS : name, value);
    } else if (target.kind === 'member') {
      const object = await this.evaluate(target.of, scope);
      if (object.kind === 'list') object.items.push({ key: name, value });
      if (object.kind === 'object' && value.kind !== 'unknown') object.fields.set(name, value);
    }
    return value;
  }

  private async defineFunction(value: FunctionValue): Promise<Value> {
    if (value.code.mayRoute) this.functions.push(value);
    return this.decorate(value);
  }

  /** In Python, a decorator such as `@app.get(…)` is a call of a router's method. */
  private async decorate(value: FunctionValue | ClassValue): Promise<Value> {
    for (const annotation of value.scope.file.grammar === 'python' ? value.code.annotations : []) {
      if (annotation.callee.kind === 'member') await this.call(annotation, value.scope, value);
    }
    return value;
  }

  private async defineClass(type: ClassValue): Promise<Value> {
    this.classes.push(type);
    const scope = this.classScope(type);
    for (const code of declaredMethods(type.code)) {
      await this.defineFunction({
        kind: 'function',
        code,
        scope,
        self: code.receiver ? undefined : scope.names.get('this'),
      });
    }
    return this.decorate(type);
  }

  private async call(code: CallExpression, scope: Environment, decorated?: Value): Promise<Value> {
    const { callee } = code;
    const call = new RuleCall(this, code, scope);
    call.decorated = decorated;
    if (this.frameworksFor(scope.file).some(({ keptCalls }) => keptCalls?.test(call.name))) this.calls.push(call);
    if (callee.kind !== 'member') return this.callValue(await this.evaluate(callee, scope), call);
    const evaluated = await this.evaluate(callee.of, scope);
    const mayBeRouter = ROUTER_METHOD.test(callee.name) && scope.file.grammar !== 'php';
    const isNeeded = mayBeRouter || BUILTIN_METHODS.test(callee.name);
    let receiver = isNeeded ? await this.force(evaluated) : evaluated;
    if (receiver.kind === 'object' && mayBeRouter)
      receiver = (await this.embeddedRouter(receiver, callee.name)) ?? receiver;
    if (receiver.kind === 'router') return this.callRouter(receiver, call);
    const isPlain = receiver.kind === 'text' || receiver.kind === 'list';
    if (isPlain && BUILTIN_METHODS.test(callee.name)) return callBuiltinMethod(receiver, call);
    return this.callValue(await this.member(receiver, callee.name), call);
  }

  /** The router that a struct of Go embeds, and whose methods it therefore has. */
  private async embeddedRouter(object: ObjectValue, method: string): Promise<Router | undefined> {
    if (object.of.scope.file.grammar !== 'go' || (await this.ownMember(object, object.of, method))) return undefined;
    for (const base of object.of.code.bases) {
      const value = await this.ownMember(object, object.of, lastName(base) ?? '');
      if (value?.kind === 'router') return value;
    }
    return undefined;
  }

  private async callRouter(router: Router, call: RuleCall): Promise<Value> {
    const framework = this.frameworksFor(call.scope.file).find(({ name }) => name === router.framework);
    const declared = this.routes.length;
    const result = await framework?.onRouterCall?.(router, call);
    // A function that is no handler may declare routes itself, as in `app.ready().then(…)`.
    for (const entry of this.routes.length === declared ? call.positional : []) {
      if (entry.value.kind === 'function' && !ROUTER_METHOD.test(call.name)) await call.evaluate(entry);
    }
    if (result) return result;
    if (call.scope.file.grammar !== 'c-sharp') return router;
    const extension = this.functions.find(
      ({ code, scope }) => code.name === call.name && code.receiver && scope.file.grammar === 'c-sharp',
    );
    if (extension) await this.invoke({ ...extension, self: router }, await this.arguments(call), call.scope.frame);
    return router;
  }

  private async arguments(call: RuleCall): Promise<Value[]> {
    const args: Value[] = [];
    for (const entry of call.positional) args.push(await call.evaluate(entry));
    return args;
  }

  private async callLibrary(name: string, { code, scope }: RuleCall): Promise<Value | undefined> {
    const call = new RuleCall(this, code, scope, name);
    for (const framework of this.frameworksFor(scope.file)) {
      const result = await framework.onLibraryCall?.(call);
      if (result) return result;
    }
    return callBuiltin(call);
  }

  private async callValue(target: Value, call: RuleCall): Promise<Value> {
    const { frame } = call.scope;
    const origin = originOf(target);
    const result = origin ? await this.callLibrary(origin, call) : undefined;
    if (result) return result;
    const args = await this.arguments(call);
    const keyed = new Map<string, Value>();
    for (const entry of call.code.args) if (entry.key) keyed.set(entry.key, await call.evaluate(entry));
    const passesRouter = [...args, ...keyed.values()].some(holdsRouter);
    const run = async (): Promise<Value> => {
      const callee = await this.force(target);
      if (callee.kind === 'class') return this.construct(callee, args, call, keyed);
      if (callee.kind === 'function') return this.invoke(callee, args, frame, keyed);
      const name = originOf(callee);
      const late = name && name !== origin ? await this.callLibrary(name, call) : undefined;
      if (late) return late;
      if (passesRouter) this.openCalls.push({ name: call.name, args, frame, code: call.code });
      return { kind: 'unknown', name: `${name}()` };
    };
    const isRouting =
      target.kind === 'function' ? target.code.mayRoute || holdsRouter(target.self) : target.kind === 'class';
    const isAtHand = target.kind === 'unknown' || (target.kind === 'module' && this.code.isParsed(target.file ?? ''));
    return passesRouter || isRouting || isAtHand ? run() : pending(`${origin}()`, run);
  }

  private async construct(of: ClassValue, args: Value[], call: RuleCall, keyed: Map<string, Value>): Promise<Value> {
    // A project's own kind of router is the library's with other defaults.
    for (const base of of.scope.file.grammar === 'python' ? (await this.lineage(of)).libraryBases : []) {
      const router = await this.callLibrary(base, call);
      if (router?.kind === 'router') return router;
    }
    const object: ObjectValue = { kind: 'object', of, fields: new Map() };
    of.instance ??= object;
    const name = of.scope.file.grammar === 'python' ? '__init__' : 'constructor';
    await this.invoke(await this.member(object, name), args, call.scope.frame, keyed);
    return object;
  }

  async invoke(given: Value, args: Value[], caller: Frame, keyed?: Map<string, Value>): Promise<Value> {
    const target = await this.force(given);
    if (target.kind !== 'function' || caller.callers.includes(target.code)) return UNKNOWN;
    if (caller.callers.length > MAX_CALL_DEPTH) return UNKNOWN;
    const { code, self } = target;
    if (caller.trial?.code !== code) this.called.add(code);
    const scope = target.scope.child({ ...caller, callers: [...caller.callers, code], returned: [] });
    const bind = async (name: string, value: Value, type?: Expression) =>
      scope.names.set(name, await this.typed(value, name, type, target.scope));
    if (code.receiver) await bind(code.receiver.name, self ?? UNKNOWN, code.receiver.type);
    else if (self) for (const name of SELF_NAMES) scope.names.set(name, self);
    if (code.name === 'constructor' && self?.kind === 'object') await this.bindSuper(self, target, scope);
    for (const [at, { name, type, fallback }] of code.parameters.entries()) {
      const passed = args[at] ?? keyed?.get(name) ?? (fallback && (await this.evaluate(fallback, scope)));
      await bind(name, passed ?? UNKNOWN, type);
    }
    if (code.body) await this.evaluate(code.body, scope);
    const known = scope.frame.returned.filter(({ kind }) => kind !== 'unknown');
    const texts = new Set(scope.frame.returned.map((value) => (value.kind === 'text' ? value.text : undefined)));
    const result =
      texts.size > 1 && known.some(({ kind }) => kind === 'text')
        ? undefined
        : (known.find(holdsRouter) ?? known.at(-1));
    return this.typed(result ?? UNKNOWN, '', code.result, target.scope);
  }

  /** Makes `super(…)` run the constructor of the class above the one whose constructor is running. */
  private async bindSuper(self: ObjectValue, running: FunctionValue, scope: Environment): Promise<void> {
    const { classes } = await this.lineage(self.of);
    const above = classes[classes.findIndex(({ code }) => declaredMethods(code).includes(running.code)) + 1];
    scope.names.set('super', (above && (await this.ownMember(self, above, 'constructor'))) ?? UNKNOWN);
  }
}
