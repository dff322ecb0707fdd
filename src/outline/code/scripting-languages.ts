/** The line rules that find definitions in scripting languages. */

import { JAVASCRIPT } from './javascript.ts';
import { AT_SIGN, CLASS, MEMBER, MODULE, type OutlineRules, rules, TOP, WRAPPER } from './language-rules.ts';
import * as syntax from './lexical-syntax.ts';

export const SCRIPTING_LANGUAGES: OutlineRules[] = [
  { ...JAVASCRIPT, format: 'javascript', syntax: syntax.SCRIPT_SYNTAX },
  { ...JAVASCRIPT, format: 'vue', syntax: syntax.VUE_SYNTAX },
  {
    format: 'python',
    syntax: syntax.PYTHON_SYNTAX,
    blocks: 'indentation',
    attribute: AT_SIGN,
    rules: rules(
      'async cdef',
      [/MODIFIERSdef\s+(NAME)/],
      [/MODIFIERSclass\s+(NAME)/, CLASS],
      [/if __name__\b/],
      [/(?:if|elif|else|try|except|finally|with)\b/, WRAPPER],
      [/(?:type )?(_*[A-Z]\w*)(?:\[[\w, *:]+\])?\s*(?::[^=]+)?=(?!=)/, TOP],
    ),
  },
  {
    format: 'php',
    syntax: syntax.PHP_SYNTAX,
    attribute: /^#\[/,
    rules: rules(
      'public protected private static final abstract readonly',
      [/MODIFIERSfunction\s+&?\s*([^\s(]+)/],
      [/MODIFIERS(?:class|interface|trait|enum)\s+(NAME)/, CLASS],
      [/MODIFIERSconst\s+(?:\S+ )?(NAME)\s*=|define\(\s*['"](NAME)/],
      [/<\?|namespace\b|(?:if|else|elseif)\b/, WRAPPER],
    ),
  },
  {
    format: 'ruby',
    syntax: syntax.RUBY_SYNTAX,
    blocks: 'indentation',
    startsBlock: /^(?:\w+ )?(?:class|module|def|begin|case)\b|\bdo\b/,
    closes: /^end\b/,
    continues: /^(?:rescue|ensure|else|elsif|when|private$|protected$)\b/,
    rules: rules(
      'private protected public module_function private_class_method',
      [/MODIFIERSdef\s+(?:self\.|(NAME)\.)?(NAME(?:[?!]|=(?=[(\s]\w))?|[^\s\w(]+)/],
      [/(?:class|module)\s+(?:::)?(?:(NAME)::)*(NAME)/, CLASS],
      [/([A-Z]\w*)\s*= (?:Struct|Class|Module|Data)\.\w+.* do$/, CLASS],
      [/([A-Z]\w*)\s*=(?![=~])/],
      [/sig\b/, { role: 'annotation' }],
      [/\w+ do$/, { ...MEMBER, ...WRAPPER }],
      [
        /class\s*<<|(?:private|protected|public|module_function|begin)$|(?:if|unless|else|elsif|rescue)\b|(?:refine .*|[\w:.]*class_eval) do$/,
        WRAPPER,
      ],
    ),
  },
  {
    format: 'lua',
    syntax: syntax.LUA_SYNTAX,
    blocks: 'indentation',
    closes: /^end\b/,
    continues: /^\{/,
    rules: rules(
      'local',
      [/MODIFIERSfunction\s+(?:(NAME)[.:])*(NAME)/],
      [/MODIFIERS(?:(NAME)\.)*(NAME)\s*=\s*function\b/],
      [/MODIFIERS(?:(NAME)\.)*([A-Z][A-Z\d_]+)\s*=(?!\s*require)/, TOP],
      [/(?:return|MODIFIERS[\w.]+\s*=)\s*\{$/, { ...TOP, ...CLASS }],
      [/(?:do|else)$|(?:if|elseif)\b/, WRAPPER],
    ),
  },
  {
    format: 'elixir',
    syntax: syntax.PYTHON_SYNTAX,
    blocks: 'indentation',
    closes: /^end\b/,
    continues: /^(?:rescue|catch|after|else)$/,
    rules: rules(
      '',
      [/def(?:module|protocol)\s+([\w.]+)/, MODULE],
      [/(defimpl [\w.]+(?:, for: [\w.]+)?)/, MODULE],
      [/(?:def(?:p|macrop?|guardp?|delegate)?|@(?:typep?|opaque|callback))[\s(]+(?!unquote\b)(NAME[?!]?)/],
      [/@(?:doc|typedoc|spec|impl|deprecated)\b/, { role: 'annotation' }],
      [/(?:if|unless|else)\b/, WRAPPER],
    ),
  },
  {
    format: 'shell',
    syntax: syntax.SHELL_SYNTAX,
    rules: rules(
      '',
      [/function\s+([\w:.+-]+)|([\w:.+-]+)\s*\(\s*\)|@(test .*\S)\s+\{$/],
      [/(?:readonly|declare -\w*r\w*)\s+(?:-\w+ )?(NAME)=/],
      [/(?:if|then|else|elif)\b/, WRAPPER],
    ),
  },
  {
    format: 'powershell',
    syntax: syntax.POWERSHELL_SYNTAX,
    rules: rules(
      'static hidden',
      [/(?:function|filter|workflow|configuration|enum)\s+(?:\w+:)?(NAME(?:-NAME)*)/i],
      [/class\s+(NAME)/i, CLASS],
      [/MODIFIERS(?:\[[^(]*\]\s*)?(NAME)\s*\(/i, { ...MEMBER, needsBody: true }],
    ),
  },
];
