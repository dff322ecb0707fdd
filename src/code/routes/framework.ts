/** What a framework's rules are, and the call or annotation that they are given to read. */
import type { Grammar } from '../grammars.ts';
import { type CallExpression, type Entry, type Expression, lastName } from './expression.ts';
import type { ProjectCode } from './project-code.ts';
import { httpMethod, UNKNOWN_PART } from './route-pattern.ts';
import {
  type ClassValue,
  type Environment,
  type Frame,
  flatItems,
  itemNamed,
  newRouter,
  originOf,
  type Router,
  type Trial,
  textIn,
  type Value,
} from './values.ts';

export interface Framework {
  name: string;
  grammars: readonly Grammar[];
  /** A project uses the framework if any of its files has one of these texts. By default they are the `signs`. */
  library?: readonly string[];
  /** A file that has one of these texts is parsed and run. Any other is parsed only when a route needs it. */
  signs: readonly string[];
  /** The qualified names of the types of routers: those that are served at `/`, and those that need a mount. */
  types?: { root?: RegExp; group?: RegExp };
  /** Likewise, the names of variables that are taken for routers where neither value nor type is known. */
  variables?: { root?: RegExp; group?: RegExp };
  /** Reads a call of something outside the project. `call.name` is qualified, as in `express.Router`. */
  onLibraryCall?(call: RuleCall): Promise<Value | undefined>;
  /** Reads a call of a router's method. Without a result, the method is taken to return the router. */
  onRouterCall?(router: Router, call: RuleCall): Promise<Value | undefined>;
  /** The group that a file's own statements add their routes to. */
  fileRouter?(path: string): Router | undefined;
  /** The names of the functions and methods whose calls `finish` needs to see. */
  keptCalls?: RegExp;
  /** Runs last, for routes that annotations or settings declare. */
  finish?(program: Program): Promise<void>;
}

export interface Handler {
  name: string;
  /** Its class, or the name that it was reached through. */
  owner?: string;
  /** Whether the owner is a class, and so a part of its name. */
  isMethod?: boolean;
  definition?: { path: string; line: number };
}

export interface DeclaredRoute {
  router: Router;
  methods: string[];
  path: string;
  handler?: Handler;
  file: string;
  line: number;
  /** A declaration of a call to another service, as in Feign. */
  isClient?: boolean;
  trial?: Trial;
}

/** What rules may ask of the interpreter. */
export interface Program {
  code: ProjectCode;
  routes: DeclaredRoute[];
  /** Every class and file that has been run. */
  classes: readonly ClassValue[];
  modules: ReadonlyMap<string, Environment>;
  /** The calls that a framework asked to have kept. */
  calls: readonly RuleCall[];
  evaluate(expression: Expression, scope: Environment): Promise<Value>;
  /** Works out a pending value. */
  force(value: Value): Promise<Value>;
  forceExpression(expression: Expression, scope: Environment): Promise<Value>;
  forceMember(value: Value, name: string): Promise<Value>;
  invoke(target: Value, args: Value[], frame: Frame): Promise<Value>;
  /** Runs a file's statements inside a group. */
  include(path: string, frame: Frame): Promise<void>;
  /** A class and those that it inherits from, nearest first, and the qualified names of its bases in libraries. */
  lineage(type: ClassValue): Promise<{ classes: ClassValue[]; libraryBases: string[] }>;
  classScope(type: ClassValue): Environment;
}

/** An argument's position, negative from the end, or its key, which may also be a key of an options object. */
type Where = number | string;

const WRAPPER = /HandlerFunc|async|catch|wrap|middleware|auth|login|csrf|cache|require|^(with|use)/i;

/** A call or an annotation. Its arguments are evaluated only as the rules ask for them. */
export class RuleCall {
  readonly positional: Entry[];
  /** The function or class that it decorates. */
  decorated?: Value;
  private readonly values = new Map<Entry, Value>();

  constructor(
    readonly program: Program,
    readonly code: CallExpression,
    readonly scope: Environment,
    readonly name = lastName(code) ?? '',
  ) {
    this.positional = code.args.filter(({ key }) => key === undefined);
  }

  async evaluate(entry: Entry): Promise<Value> {
    const value = this.values.get(entry) ?? (await this.program.evaluate(entry.value, this.scope));
    this.values.set(entry, value);
    return value;
  }

  private entry(where: Where): Entry | undefined {
    return typeof where === 'number' ? this.positional.at(where) : this.code.args.find(({ key }) => key === where);
  }

  /** The first of these arguments, as it is written. */
  expression(...places: Where[]): Expression | undefined {
    return places.map((where) => this.entry(where)).find(Boolean)?.value;
  }

  /** The first of these arguments that is given. */
  async value(...places: Where[]): Promise<Value | undefined> {
    for (const where of places) {
      const entry = this.entry(where);
      if (entry) return this.program.force(await this.evaluate(entry));
      for (const options of typeof where === 'string' ? this.positional : []) {
        const mayHave = options.value.kind === 'list' || options.value.kind === 'name';
        const option = mayHave ? itemNamed(await this.evaluate(options), String(where)) : undefined;
        if (option) return this.program.force(option);
      }
    }
    return undefined;
  }

  async text(...places: Where[]): Promise<string | undefined> {
    return (await this.texts(...places))?.[0];
  }

  /** An argument that is a text, or a list of them. */
  async texts(...places: Where[]): Promise<string[] | undefined> {
    return (await this.items(...places))?.map(textIn);
  }

  async items(...places: Where[]): Promise<Value[] | undefined> {
    const value = await this.value(...places);
    if (!value) return undefined;
    const items: Value[] = [];
    for (const item of flatItems(value)) items.push(await this.program.force(item));
    return items;
  }

  /** HTTP methods, as texts or as a library's constants such as `http.MethodGet`. */
  async methods(...places: Where[]): Promise<string[] | undefined> {
    const methods = (await this.items(...places))?.map((item) => {
      const word = item.kind === 'text' ? item.text : /(?:Method|METHOD_)?([a-z]+)$/i.exec(originOf(item))?.[1];
      return word?.toUpperCase() === 'ALL'
        ? 'ANY'
        : (httpMethod(word) ?? (item.kind === 'text' ? item.text : UNKNOWN_PART));
    });
    return methods?.length ? methods : undefined;
  }

  /** Names the function in an argument, looking through wrappers, without parsing another file. */
  async handler(...places: Where[]): Promise<Handler | undefined> {
    if (this.decorated) return handlerFor(this.decorated);
    let expression = this.expression(...places);
    while (expression?.kind === 'call' || expression?.kind === 'list') {
      if (expression.kind === 'list') expression = expression.entries.at(-1)?.value;
      else if (expression.callee.kind === 'member' && /^(bind|as_view)$/.test(expression.callee.name)) {
        expression = expression.callee.of;
      } else {
        const inner = expression.args.findLast(({ key, value }) => !key && value.kind !== 'text')?.value;
        expression = inner && WRAPPER.test(lastName(expression) ?? '') ? inner : expression.callee;
      }
    }
    if (expression?.kind === 'function') return expression.name ? { name: expression.name } : undefined;
    if (expression?.kind !== 'name' && expression?.kind !== 'member') return undefined;
    const written = {
      name: expression.name,
      owner: expression.kind === 'member' ? lastName(expression.of) : undefined,
    };
    return handlerFor(await this.program.evaluate(expression, this.scope)) ?? written;
  }

  addRoute(router: Router, methods: string[], path: string | undefined, handler?: Handler): DeclaredRoute {
    const { file, frame } = this.scope;
    const { line } = this.code;
    const route = { router, methods, path: path ?? '', handler, file: file.path, line, trial: frame.trial };
    this.program.routes.push(route);
    return route;
  }

  /** Mounts a router, or each of a list of them. Returns whether there was any. */
  async mount(parent: Router, prefix: string | undefined, child: Value | undefined, replacesOwnPrefix = false) {
    let isMounted = false;
    for (const item of flatItems(child)) {
      const router = await this.program.force(item);
      if (router.kind !== 'router' || router === parent) continue;
      router.mounts.push({ parent, prefix: prefix ?? '', replacesOwnPrefix, trial: this.scope.frame.trial });
      isMounted = true;
    }
    return isMounted;
  }

  /** A new router under another, which inherits its notes. */
  group(parent: Router, prefix: string | undefined, notes: Router['notes'] = {}): Router {
    const mounts = [{ parent, prefix: prefix ?? '' }];
    return { ...newRouter(parent.framework, false), mounts, notes: { ...parent.notes, ...notes } };
  }

  /** Calls a function with a group, which is also the ambient one inside it. */
  async runWith(target: Value | undefined, group: Router, args: Value[] = [group]): Promise<void> {
    if (target) await this.program.invoke(target, args, { ...this.scope.frame, ambient: group });
  }
}

export function handlerFor(value: Value | undefined): Handler | undefined {
  if ((value?.kind === 'function' || value?.kind === 'class') && value.code.name) {
    const { name, line } = value.code;
    const owner = value.kind === 'function' && value.self?.kind === 'object' ? value.self.of.code.name : undefined;
    return { name, owner, isMethod: Boolean(owner), definition: { path: value.scope.file.path, line } };
  }
  const [name, owner] = originOf(value).split(/[./]/).reverse();
  return /^\w+$/.test(name) && name !== 'default' ? { name, owner } : undefined;
}
