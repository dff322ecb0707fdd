/** The line rules that find definitions in languages that describe data, interfaces and infrastructure. */

import { CLASS, IN_OBJECT, MEMBER, type OutlineRules, rules, TOP } from './language-rules.ts';
import * as syntax from './lexical-syntax.ts';
import { SQL } from './sql.ts';

export const SCHEMA_LANGUAGES: OutlineRules[] = [
  SQL,
  {
    format: 'graphql',
    syntax: syntax.GRAPHQL_SYNTAX,
    continues: /^[|&=@]/,
    rules: rules(
      'extend',
      [/MODIFIERStype\s+(\w*(?:Query|Mutation|Subscription)(?:Root|Type)?)\b/, { ...TOP, opens: 'object' }],
      [/MODIFIERS(?:type|interface)\s+(NAME)/, { ...TOP, ...CLASS }],
      [/MODIFIERS(?:input|enum|union|scalar|directive|query|mutation|subscription|fragment)\s+@?(NAME)/, TOP],
      // Each field of a root type is an operation. In other types, only a field with arguments is like a method.
      [/(NAME)\s*[(:]/, IN_OBJECT],
      [/(NAME)\s*\(/, MEMBER],
      [/"/, { role: 'prefix' }],
    ),
  },
  {
    format: 'hcl',
    syntax: syntax.HCL_SYNTAX,
    rules: rules(
      '',
      [/locals\s*\{$/, { ...TOP, ...CLASS }],
      [/([\w-]+)\s*=/, MEMBER],
      [/[\w-]+\s+"?([^\s"{=]+)"?(?:\s+"?([^\s"{=]+)"?)?\s*\{|([\w-]+)\s*\{/, TOP],
    ),
  },
  {
    format: 'protobuf',
    syntax: syntax.PROTOBUF_SYNTAX,
    rules: rules('', [/(?:message|service)\s+(NAME)/, CLASS], [/(?:enum|rpc)\s+(NAME)/]),
  },
];
