/** The line rules that find definitions in compiled languages. */

import { SIGNATURE } from './function-headers.ts';
import {
  AT_SIGN,
  BLOCK_HEADER,
  CLASS,
  IN_OBJECT,
  MEMBER,
  MODULE,
  type OutlineRules,
  rules,
  TOP,
  WRAPPER,
} from './language-rules.ts';
import * as syntax from './lexical-syntax.ts';

const C_FAMILY: Omit<OutlineRules, 'format' | 'syntax'> = {
  attribute: /^(?:(?:[A-Z_]+ |export )?template\s*<|\[(?=\[))/,
  continues: /^(?::|,|->|__(?:acquires|releases|must_hold)\b|(?:noexcept|const|try)$)/,
  rules: rules(
    'typedef static const export inline [A-Z][A-Z_]+',
    [
      /(?:inline )?namespace\b|extern "C(?:\+\+)?"\s*\{?$|(?:public|protected|private|signals|Q_SIGNALS)[\w ]*:$/,
      WRAPPER,
    ],
    [
      /typedef\s+(?:const )?(?:struct|union|enum)\b\s*SPECIFIERS(NAME)?\s*\{?$/,
      { needsBody: true, nameAtEnd: /^\}[\s*]*(?:__\w+(?:\(.*\))? )*(\w+)/ },
    ],
    [
      /typedef\b(?:[^(]*\([\w\s]*\*\s*(NAME)\)|[^(]*[\s*&}](NAME)\s*(?:\(|(?:\[.*\])?;))|using (NAME) =|concept (NAME) =/,
      TOP,
    ],
    [/MODIFIERSenum\s+(?:class |struct )?SPECIFIERS(?:NAME::)*(NAME)\s*(?:[:{]|$)/, { needsBody: true }],
    [
      /MODIFIERS(?:class|struct|union)\s+SPECIFIERS(?:(NAME)::)*(NAME)\s*(?:<[^{]*)?(?:final\s*)?(?:\{|:(?!:)|$)/,
      { ...CLASS, needsBody: true },
    ],
    [/(?:COMPAT_)?SYSCALL_DEFINE\d\((\w+)/],
    [/(?:TEST|TEST_[FP]|TEST_CASE|TYPED_TEST)\(/],
    [SIGNATURE, { needsBody: true }],
    [/(?=(?:\w+ ){0,3}?(?:const|constexpr) )(?!extern)[^=(]*[\s*&](NAME)\s*(?:\[[^=]*\]\s*)?=/, TOP],
    [/\w[^=(]*?[\s*](?!__)(NAME)(?:\[[^=]*\])?\s+(?:__\w+\s+)*=\s*\{?$/, TOP],
    [/\w[\w\s:<>,*&]*$/, { role: 'prefix' }],
  ),
};

export const COMPILED_LANGUAGES: OutlineRules[] = [
  {
    format: 'go',
    syntax: syntax.GO_SYNTAX,
    rules: rules(
      '',
      [/(?:type )?(NAME)(?:\[.*\])? +(?:= )?interface ?\{$/, { opens: 'object' }],
      [/(NAME)\(/, IN_OBJECT],
      [/func (?:\((?:\w+ +)?\*?(NAME)[^)]*\) ?)?(NAME)|(?:type|const|var) (?!_\b)(NAME)/, TOP],
      [/(?:type|const|var) \($/, CLASS],
      [/(?!_\b)(NAME)/, MEMBER],
    ),
  },
  {
    format: 'rust',
    syntax: syntax.RUST_SYNTAX,
    attribute: /^#\[/,
    continues: /^(?:where\b|>|->)/,
    rules: rules(
      String.raw`pub(?:\([^)]*\))? default const async unsafe auto extern(?:\s"[^"]*")?`,
      [/MODIFIERS(?:fn|struct|enum|union|macro_rules!)\s+(?:r#)?(NAME)/],
      [/MODIFIERS(?:const|static(?: mut| ref)?) (?!_\b)(NAME)\s*:/],
      [/MODIFIERStype (NAME)/, TOP],
      [/MODIFIERStrait (NAME)/, CLASS],
      [/MODIFIERSmod (NAME)/, { ...MODULE, needsBody: true }],
      [BLOCK_HEADER, CLASS],
      [/(?:[\w:]+! ?[{(]|(?:unsafe )?extern (?:"[^"]*" )?\{)$/, WRAPPER],
    ),
  },
  {
    format: 'java',
    syntax: syntax.JVM_SYNTAX,
    attribute: AT_SIGN,
    continues: /^(?:throws|extends|implements|permits|default [^(]*;$)/,
    wraps: /^[^(={;]*[^(={};]$/,
    rules: rules(
      'public protected private static final abstract sealed non-sealed strictfp',
      // Imports and plain fields are the commonest lines, and are passed over before the slower patterns see them.
      [/import |private (?:final )?\w+ [a-z]\w*;/],
      [/MODIFIERS(?:class|@?interface|enum|record)\s+(NAME)/, CLASS],
      [/[^=(]*?\s([A-Z_][A-Z\d_]*)(?:\[\])*\s*[=;]/, MEMBER],
      [/(NAME)\s*\((?:$|\)|(?!new )[@\w.]+(?:<|[[\]]*\s+[\w@]))/, { ...MEMBER, needsBody: true, lastLine: /\}$/ }],
      // An enum's constants.
      [/NAME\s*[({,;]/, MEMBER],
      [SIGNATURE, MEMBER],
      [/(?:public|protected|private) (NAME) \{$/, MEMBER],
      [/(?:public|protected|private|static|final|abstract)\b[^(={;]*$/, { role: 'prefix' }],
    ),
  },
  {
    format: 'kotlin',
    syntax: syntax.JVM_SYNTAX,
    continues: /^(?:where\b|[:.=>]|\?[.:])/,
    attribute: AT_SIGN,
    rules: rules(
      'public protected private internal open final abstract sealed data enum annotation inner value inline override suspend operator infix tailrec external expect actual lateinit',
      [/MODIFIERScompanion object\b/, CLASS],
      [/MODIFIERS(?:class|(?:fun )?interface|object)\s+(?:(NAME)|`([^`]+)`)/, CLASS],
      [/MODIFIERS(constructor)\s*\(/, MEMBER],
      [/MODIFIERSfun\s+(?:<[^(]*?>\s+)?(?:(?:(?:\w+\.)*?(NAME)(?:<.*?>)?|\(.*?\))\??\.)?(?:(NAME)|`([^`]+)`)\s*\(/],
      [/MODIFIERS(?:typealias|const val)\s+(NAME)/],
      [/MODIFIERSva[lr]\s+(?:<[^=]*?>\s+)?(?:(?:\w+\.)*(NAME)(?:<[^=]*>)?\??\.)?(NAME)/, TOP],
    ),
  },
  {
    format: 'scala',
    syntax: syntax.JVM_SYNTAX,
    blocks: 'indentation',
    attribute: AT_SIGN,
    continues: /^\{/,
    closes: /^end\b/,
    rules: rules(
      String.raw`(?:private|protected)(?:\[\w+\])? final abstract sealed case implicit lazy override inline opaque transparent open package`,
      [/MODIFIERS(?:class|trait|object|enum)\s+(NAME)/, CLASS],
      [/MODIFIERS(?:def|type|given(?= NAME\s*[:[(])|val(?= [A-Z]\w*\s*[:=]))\s+(NAME|[^\s\w([`]+)/],
      [/MODIFIERSval\s+(NAME)/, TOP],
      [/(?:package|extension|extends|with)\b/, WRAPPER],
    ),
  },
  {
    format: 'csharp',
    syntax: syntax.CSHARP_SYNTAX,
    attribute: /^\[/,
    continues: /^(?:where\b|:|=)/,
    wraps: /^(?!namespace\b)[^(={;]*[^(={};]$/,
    rules: rules(
      'public protected private internal static abstract sealed partial readonly unsafe ref file new',
      [/namespace\b/, WRAPPER],
      [/MODIFIERS(?:class|interface|struct|record(?: class| struct)?)\s+(NAME)/, CLASS],
      [/MODIFIERS(?:enum|const \S+|delegate [^(]*?(?= NAME(?:<[^(]*>)?\s*\())\s+(NAME)/],
      [SIGNATURE, MEMBER],
      [/[^=({]*[\s.](this)\s*\[/, MEMBER],
      [/[\w<(][^={]*[\s.]@?(NAME)\s*(?:\{|=>|$)/, { ...MEMBER, lastLine: /[;}]$/ }],
    ),
  },
  {
    format: 'visual-basic',
    syntax: syntax.VB_SYNTAX,
    blocks: 'indentation',
    attribute: /^(?:<|_$)/,
    startsBlock: /\b(?:Sub|Function|Property|Class|Module|Structure|Interface|Enum|Type) /i,
    closes: /^End (?:Sub|Function|Property|Class|Module|Structure|Interface|Enum|Type|Operator)\b/i,
    continues:
      /^(?!(?:Public|Private|Protected|Friend|Shared|Partial|Overrides|Overloads|MustOverride|Sub|Function|Property|Class|Module|Structure|Interface|Enum|Event|End Namespace)\b|<)/i,
    rules: rules(
      'Public Protected Private Friend Shared Static Partial Overrides Overridable NotOverridable Overloads MustOverride MustInherit NotInheritable ReadOnly WriteOnly Shadows Default Async Iterator Delegate Declare PtrSafe',
      [/MODIFIERS(?:Class|Module|Structure|Interface)\s+(NAME)/i, CLASS],
      [/MODIFIERS(?:Sub|Function|Property(?: [GLS]et\b)?|Enum|Type|Event|Const)\s+\[?(NAME)/i],
      [/./, WRAPPER],
    ),
  },
  { ...C_FAMILY, format: 'c', syntax: syntax.C_SYNTAX },
  { ...C_FAMILY, format: 'cpp', syntax: syntax.CPP_SYNTAX },
  {
    format: 'swift',
    syntax: syntax.SWIFT_SYNTAX,
    attribute: AT_SIGN,
    rules: rules(
      String.raw`(?:public|private|fileprivate|internal|package)(?:\(set\))? open final static class override mutating nonmutating required convenience indirect nonisolated dynamic lazy`,
      [/MODIFIERS(?:(?:func|typealias)\s+`?(NAME|[^\s\w(]+)|(init|deinit|subscript)\b)/],
      [/MODIFIERS(?:let|var)\s+(NAME)/, TOP],
      [/MODIFIERS(?:var\s+(NAME)[^=]*\{|(?<=static )let\s+(NAME))/],
      [/MODIFIERS(?:class|struct|enum|protocol|actor)\s+(?!var\b|let\b)(NAME)/, CLASS],
      [/MODIFIERS(extension NAME[\w.]*)/, CLASS],
    ),
  },
  {
    format: 'dart',
    syntax: syntax.DART_SYNTAX,
    attribute: AT_SIGN,
    rules: rules(
      'abstract base final sealed interface mixin static external',
      [/MODIFIERS(?:class|mixin|enum|extension(?: type)?)\s+(?!on\b)(NAME)/, CLASS],
      [/(extension on NAME)/, CLASS],
      [/typedef\s+(NAME)[^=(]*=|(?:[^=(]*\s)?get\s+(NAME)/],
      [/(?:const|final)\s(?:[^=(]*\s)?(NAME)\s*=/, TOP],
      [/static const\s(?:[^=(]*\s)?(NAME)\s*=/],
      [SIGNATURE],
    ),
  },
  {
    format: 'haskell',
    syntax: syntax.HASKELL_SYNTAX,
    blocks: 'indentation',
    rules: rules(
      '',
      [/(?:data|newtype|type|pattern)\s+(?:family\s+)?(?:.*?=>\s*(?=[^=]*=))?([A-Z][\w']*)/],
      [/class\s+(?:.*=>\s*)?([A-Z][\w']*)/, CLASS],
      [BLOCK_HEADER],
      [/(?:module|import|infix[lr]?|deriving|foreign|default|type|data|where)\b/],
      [
        /\(([^\s\w()]+)\)|[^=`]*`([a-z][\w']*)`|(?:\w+|\([^()]*\)) (?![=|] |:: )([-+*/<>=&|.!$^]+) [^=]*=|([a-z_][\w']*)/,
      ],
    ),
  },
  {
    format: 'zig',
    syntax: syntax.ZIG_SYNTAX,
    rules: rules(
      'pub export inline noinline threadlocal extern(?:\\s"[^"]*")? packed',
      [/MODIFIERSfn (NAME)\(.*\) type \{$/, CLASS],
      [/return MODIFIERS(?:struct|union|enum)\b/, WRAPPER],
      [/MODIFIERSfn (NAME)|(test "[^"]*")/],
      [/MODIFIERSconst (NAME) = MODIFIERS(?:struct|enum|union|opaque)\b/, MODULE],
      [/const NAME = (?:@import|@This|std\.[\w.]+;)/],
      [/MODIFIERS(?:const|var) (NAME)/, TOP],
    ),
  },
];
