/** What the frameworks share whose routes are annotations on classes and methods. */
import type { Grammar } from '../../grammars.ts';
import { type CallExpression, declaredMethods, type FunctionExpression, lastName } from '../expression.ts';
import { type Handler, type Program, RuleCall } from '../framework.ts';
import { readKeys } from '../keyed-lines.ts';
import { closest } from '../project-code.ts';
import { UNKNOWN_PART } from '../route-pattern.ts';
import type { ClassValue } from '../values.ts';

interface AnnotatedMethod {
  code: FunctionExpression;
  annotations: RuleCall[];
  /** The override that is nearest to the class, which may have no annotations of its own. */
  handler: Handler;
}

export interface AnnotatedClass {
  /** Its own first, then those of its bases. */
  annotations: RuleCall[];
  /** Its own and those that it inherits. */
  methods: AnnotatedMethod[];
  bases: ClassValue[];
  libraryBases: string[];
}

export const hasAnnotation = ({ annotations }: { annotations: CallExpression[] }, name: RegExp): boolean =>
  annotations.some((annotation) => name.test(lastName(annotation) ?? ''));

export const annotationLike = (annotations: readonly RuleCall[], name: RegExp): RuleCall | undefined =>
  annotations.find((annotation) => name.test(annotation.name));

export function classesIn(program: Program, ...grammars: Grammar[]): ClassValue[] {
  return program.classes.filter(({ scope }) => grammars.includes(scope.file.grammar));
}

/** An override that has an annotation like `routing` hides the method above it. */
export async function readClass(program: Program, type: ClassValue, routing: RegExp): Promise<AnnotatedClass> {
  const { classes, libraryBases } = await program.lineage(type);
  const annotations: RuleCall[] = [];
  const methods: AnnotatedMethod[] = [];
  for (const each of classes) {
    const scope = program.classScope(each);
    const read = (all: CallExpression[]): RuleCall[] => all.map((code) => new RuleCall(program, code, scope));
    annotations.push(...read(each.code.annotations));
    const below = [...methods];
    for (const code of declaredMethods(each.code)) {
      const overrides = below.filter((method) => method.code.name === code.name);
      if (overrides.some((method) => hasAnnotation(method.code, routing))) continue;
      const definition = { path: scope.file.path, line: code.line };
      const handler = overrides[0]?.handler ?? {
        name: code.name ?? '',
        owner: each.code.name,
        isMethod: true,
        definition,
      };
      methods.push({ code, annotations: read(code.annotations), handler });
    }
  }
  return { annotations, methods, bases: classes.slice(1), libraryBases };
}

/** Reads the `application.properties` or `application.yml` of the module that a file is in. */
export function applicationSettings({ code }: Program): (path: string) => Map<string, string> {
  const files = code.files.paths.filter(
    (path) => /(^|\/)application\.(properties|ya?ml)$/.test(path) && !/(^|\/)test\//.test(path),
  );
  const moduleOf = (path: string): string => path.replace(/(^|\/)(src|config)\/.*|[^/]*$/, '$1');
  const byModule = new Map<string, Map<string, string>>();
  return (path) => {
    const nearest = closest(
      files.filter((file) => path.startsWith(moduleOf(file))),
      path,
    );
    if (nearest === undefined) return new Map();
    const module = moduleOf(nearest);
    const settings = byModule.get(module) ?? new Map<string, string>();
    for (const file of byModule.has(module) ? [] : files.filter((each) => moduleOf(each) === module)) {
      // The documents after the first are for profiles.
      const [first] = code.files.read(file).split(/(?<=\S\n+)#?---/);
      for (const { keys, value } of readKeys(file, first, 8)) settings.set(keys.join('.'), value);
    }
    byModule.set(module, settings);
    return settings;
  };
}

/** Fills in `${key}` and `${key:default}`. What only the environment can give is unknown. */
export function withSettings(text: string, settings: ReadonlyMap<string, string>): string {
  const placeholder = /\$\{([^{}:]*)(?::([^{}]*))?\}/g;
  return text
    .replace(
      placeholder,
      (all, key, fallback) => settings.get(key) ?? (/[a-z]/.test(key) ? fallback : undefined) ?? all,
    )
    .replace(placeholder, UNKNOWN_PART);
}
