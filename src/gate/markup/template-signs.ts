/** Tells a page of prose from HTML that is code: a template, a component, or the shell of an application. */

/** A server or a compiler takes these out, so no finished page has them. */
const SERVER_ATTRIBUTE =
  /^(?:(?:xmlns:|data-)?th[:-]|xmlns:th$|(?:layout|sec|wicket|tal|py):|jsfc$|asp-|\*ng|\[\(?[a-z][\w.-]*\)?\]$|\([a-z][\w.]*\)$)/;
const SERVER_TAG =
  /^(?:(?:c|f|h|ui|jsp|fmt|form|spring|th|wicket|bean|logic|html|tiles):|ng-(?:container|template|content)$|router-outlet$)/;
const SERVER_TEXT = /<%[\s=@!#-]|<#[a-z]/;
/** These stay in a page that has a script for a menu, and a page may also speak of them. */
const CLIENT_ATTRIBUTE = /^(?:v-(?!pre$)|[:@][a-z]|(?:data-)?ng-|data-bind$)/;
const DIRECTIVE_LINE = /^[ \t]*(?:#(?:foreach|if|set|parse) ?\(|@(?:model|using|extends|section|foreach|if)[ (])/m;
const PLACEHOLDER = /\{\{|\{%|[$#]\{/g;
/** Each sign outweighs this many characters of text. */
const WEIGHTS = { directive: 1000, placeholder: 200 };
/** With less text than this, a page that has a longer script is there for the script. */
const LEAST_TEXT_BESIDE_SCRIPT = 300;

export class TemplateSigns {
  #weight = 0;
  #scriptChars = 0;

  addTag(name: string, attributes: Record<string, string>, depth: number): void {
    if (SERVER_TAG.test(name) || (name === 'template' && depth === 1)) this.#weight = Number.POSITIVE_INFINITY;
    for (const key in attributes) {
      if (key === 'class') continue;
      if (SERVER_ATTRIBUTE.test(key)) this.#weight = Number.POSITIVE_INFINITY;
      else if (CLIENT_ATTRIBUTE.test(key)) this.#weight += WEIGHTS.directive;
      else if (attributes[key].includes('{')) this.#addPlaceholders(attributes[key]);
    }
  }

  /** Text as it stands in the markup, outside samples of code. */
  addText(text: string): void {
    if (!/[<#@{]/.test(text)) return;
    if (SERVER_TEXT.test(text)) this.#weight = Number.POSITIVE_INFINITY;
    else if (DIRECTIVE_LINE.test(text)) this.#weight += WEIGHTS.directive;
    this.#addPlaceholders(text);
  }

  addInstruction(name: string): void {
    if (name === '?php' || name.startsWith('?=')) this.#weight = Number.POSITIVE_INFINITY;
  }

  addScript(text: string): void {
    this.#scriptChars += text.length;
  }

  /** `textChars` is how much text the page's body has. */
  isCode(textChars: number): boolean {
    return (
      this.#weight >= textChars ||
      (textChars < LEAST_TEXT_BESIDE_SCRIPT && this.#scriptChars > 2 * textChars + LEAST_TEXT_BESIDE_SCRIPT)
    );
  }

  #addPlaceholders(text: string): void {
    for (const [sign] of text.matchAll(PLACEHOLDER))
      this.#weight += sign === '{%' ? WEIGHTS.directive : WEIGHTS.placeholder;
  }
}
