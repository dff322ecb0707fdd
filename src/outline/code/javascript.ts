/** The line rules for JavaScript and TypeScript, where a definition is often a value: a function, or an object of them. */

import { AT_SIGN, CLASS, IN_OBJECT, MEMBER, MODULE, type OutlineRules, rules, TOP, WRAPPER } from './language-rules.ts';

/** Parts that several patterns share, and that stand in them by these names. */
const PARTS = {
  /** The start of a function as a value. Parameters that go on in the next line look like any other parenthesis. */
  FUNCTION: String.raw`(?:async\s*)?(?:function\b|(?:(?:<.*>)?\(.*\)(?::.*)?|NAME)\s*=>|(?:<.*>)?\(\(?(?:[{[]|NAME\??[:,].*)?$|<$)`,
  /** The rest of a line that opens an object or a call's arguments. An argument may be a function that returns the object. */
  OPENS: String.raw`(?:(?:.*[(,]\s*)?(?:\([^()]*\) => \()?\{|.*[\w)>]\()$`,
  /** The names that a value is also assigned to. */
  ALIASES: String.raw`(?:[\w$.]+\s*=\s*)*`,
  KEY: String.raw`(?:#?(NAME)|['"]([^'"]+)['"]|(\[[\w$.]+\]))`,
};
const expand = (pattern: RegExp): RegExp =>
  new RegExp(pattern.source.replace(/FUNCTION|OPENS|ALIASES|KEY/g, (part) => PARTS[part as keyof typeof PARTS]));

const OBJECT = { opens: 'object' } as const;

export const JAVASCRIPT: Omit<OutlineRules, 'format' | 'syntax'> = {
  attribute: AT_SIGN,
  continues: /^[>|&?:.=]/,
  lists: /^((?:export )?(?:const|let|var))\s/,
  wraps: /^(?:(?:export )?(?:const|let|var) )?[\w$. ]+ ?[=:]$/,
  rules: rules(
    'export default declare abstract async public private protected static override readonly get set',
    // The commonest lines define nothing, and are passed over before the slower patterns see them.
    [/import\b|export (?:type )?[{*]|(?:describe|it|test)\(/, TOP],
    [/[\w'"]+: [^({<=]*(?<=[^\w]|\d)$/, IN_OBJECT],
    [/MODIFIERS(?:function\b[\s*]*|(?:const )?enum )(NAME)/, TOP],
    [/MODIFIERSinterface (NAME)/, { ...TOP, ...CLASS }],
    [/MODIFIERStype (NAME)\s*[<=]/, { ...TOP, ...CLASS, needsBody: true }],
    [/MODIFIERStype (NAME)\s*[<=]/, TOP],
    [/MODIFIERSclass\b(?: (?!extends\b)(NAME))?/, { ...TOP, ...CLASS }],
    [
      expand(/MODIFIERS(?:(?:const|let|var) )?(?:NAME\.)*(?!exports\b)(NAME)(?::[^=]*)?\s*=\s*ALIASESclass\b/),
      { ...TOP, ...CLASS },
    ],
    [/module\.exports = class\b(?: (?!extends\b)(NAME))?/, { ...TOP, ...CLASS }],
    [/MODIFIERS(?:namespace|module) (NAME[\w.]*)/, MODULE],
    // The body of a module: ambient, in a component's file, in a function that is called at once, or in AMD or UMD.
    [
      /declare (?:module|global)\b|<script|(?:[;!]?\(|[!+~])\s*(?:(?:async )?function\b|(?:async )?\([^()]*\) =>)|define\(|\}.*\bfunction\b.*\{$/,
      { ...TOP, ...WRAPPER },
    ],
    [
      /MODIFIERS(?:(?:const|let|var)\s+)?(?:NAME\.)*(NAME)\s*=\s*(?:\(|\/\*.*\*\/\s*\(?)\s*(?:function\s*\([^()]*\)|\(\) =>)\s*\{$/,
      { ...TOP, ...MODULE },
    ],
    [/(?:const|let|var) NAME = (?:await import|require)\(/],
    [expand(/MODIFIERS(?:const|let|var)\s+(NAME)(?::[^=]*)?\s*=\s*ALIASESFUNCTION/), TOP],
    [expand(/(?:export default |module\.exports = ALIASES)(?!FUNCTION)OPENS/), { ...TOP, ...OBJECT }],
    [expand(/MODIFIERS(?:const|let|var)\s+(NAME)[^=]*=\s*ALIASESOPENS/), { ...TOP, ...OBJECT }],
    // A call, or a chain of calls, that goes on in the next lines.
    [/MODIFIERSconst (NAME)[^=]*= [\w$.]+(?:\(.*\)|<)?$/, { ...TOP, ...OBJECT, needsBody: true }],
    [/(?:MODIFIERSconst|export (?:declare )?(?:let|var)|(?:let|var)(?= [A-Z][A-Z\d_]+ =))\s+(NAME)/, TOP],
    [expand(/module\.exports = ALIASES(?:async )?function[\s*]+(NAME)/), TOP],
    [expand(/(?:module\.)?exports\.(NAME) = (?!FUNCTION)OPENS/), { ...TOP, ...OBJECT }],
    [/(?:module\.)?exports\.(NAME) = (?!require\(|void 0|exports\.|[\w$.]+;?$)/, TOP],
    [
      expand(/(?:(?:NAME\.)*?(NAME)(?:\.prototype)?\.|[\w$.]+[([][^=]*\.)?(?!exports\b)(NAME)\s*=\s*ALIASESFUNCTION/),
      TOP,
    ],
    [expand(/(?:NAME\.)*?(NAME)(?:\.prototype)?\s*=\s*ALIASES\{$/), { ...TOP, ...OBJECT }],
    [
      expand(
        /(?:(?:const|let|var) [{[].*?= |[\w$.]+\s*=\s*|new )?(?!(?:if|for|while|switch|return)\b)[\w$.]+(?=[(<])OPENS/,
      ),
      { ...TOP, ...OBJECT },
    ],
    [/[\w$.]+[([][^=]*=\s*\{$/, { ...TOP, ...OBJECT }],

    [expand(/MODIFIERS(?:\* ?)?(?!return\b|[A-Z]\w*<$)KEY\??\s*(?:<.*>)?(?:\(|<$)/), MEMBER],
    [expand(/MODIFIERSKEY[?!]?(?::.*? =|\s*=)\s*FUNCTION/), MEMBER],

    [expand(/KEY\s*:\s*FUNCTION/), IN_OBJECT],
    [
      expand(/MODIFIERS(?:\* ?)?(?!(?:if|for|while|switch|return|function|async)\b)KEY\s*(?:<.*>)?(?:\(|<$)/),
      { ...IN_OBJECT, lastLine: /\},?$/ },
    ],
    [expand(/(?:KEY\s*:\s*)?(?!async\b|function\b)OPENS/), { ...IN_OBJECT, ...WRAPPER }],
  ),
};
