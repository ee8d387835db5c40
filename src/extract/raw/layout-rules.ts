import { parse, type Rule } from 'postcss';
import { groupBy } from '../../model/group-by.ts';
import { namesIconFont, type Token } from '../../model/snapshot.ts';

const LAYOUT_PROPERTY =
  /^(display|visibility|position|float|opacity|clip|clip-path|content-visibility|animation(-name)?|all)$/i;

/** Whether a declaration bears on the marks of its element, or on those of its children. */
export function affectsMarks(property: string, value: string): boolean {
  // Text is also hidden by moving it off the screen, or by shrinking it or its box.
  if (property === 'left' || property === 'top') return /^-\d{3}/.test(value);
  if (property === 'font-size' || property === 'font') return /^0[a-z%]*(\/|\s|$)/.test(value);
  return property === 'width' ? value === '1px' : LAYOUT_PROPERTY.test(property);
}

/** The token whose marks a declaration bears on, in its element and anywhere below. */
export function affectedToken(property: string, value: string): Token | undefined {
  if (property.endsWith('user-select')) return 'number';
  if (property === 'font' || property === 'font-family') return namesIconFont(value) ? 'name' : undefined;
  return property.endsWith('font-feature-settings') && value.includes('liga') ? 'name' : undefined;
}

export interface LayoutRule {
  selector: string;
  /** Its declarations of layout properties, with the conditions that they stand under. */
  effect: string;
  /** Set if the effect is only on the elements that hold such a token. */
  token?: Token;
  /** Set if the effect is to give this custom property a value, for the element and all below it. */
  variable?: string;
}

/** The rules of the style sheets that bear on marks. Throws if a sheet is broken. */
export function layoutRulesOf(sheets: string[]): LayoutRule[] {
  const rules = sheets.flatMap(candidatesIn);
  const setters = new Map(groupBy(rules, ({ variable = '' }) => variable).map((same) => [same[0]?.variable, same]));

  // `undefined` stands for the rules that set no variable. The loop also visits what it adds, so it reaches a variable
  // that only another one refers to.
  const needed = new Set<string | undefined>([undefined]);
  for (const variable of needed) {
    for (const { effect } of setters.get(variable) ?? [])
      for (const [, name] of effect.matchAll(/var\(\s*(--[^\s,)]+)/g)) needed.add(name);
  }
  return rules.filter(({ variable }) => needed.has(variable));
}

function candidatesIn(css: string): LayoutRule[] {
  const rules: LayoutRule[] = [];
  parse(css).walkRules((rule) => {
    const conditions: string[] = [];
    for (let node = rule.parent; node && node.type !== 'root'; node = node.parent as Rule['parent']) {
      if ('params' in node) conditions.push(`@${node.name} ${node.params}`);
    }
    if (conditions.some((condition) => /^@(\S*keyframes|media (only )?print$)/.test(condition))) return;

    const declarations: string[] = [];
    rule.walkDecls(({ prop, value, important }) => {
      const declaration = `${prop}:${value}${important ? '!' : ''}`;
      if (affectsMarks(prop, value)) declarations.push(declaration);
      const token = affectedToken(prop, value);
      const variable = prop.startsWith('--') ? prop : undefined;
      if (!token && !variable) return;
      const effect = [...conditions, declaration].join(';');
      for (const selector of selectorsOf(rule)) rules.push({ selector, effect, token, variable });
    });
    if (declarations.length === 0) return;
    const effect = [...conditions, ...declarations].join(';');
    for (const selector of selectorsOf(rule)) rules.push({ selector, effect });
  });
  return rules;
}

function selectorsOf(rule: Rule): string[] {
  let outer = rule.parent;
  while (outer && outer.type !== 'rule' && outer.type !== 'root') outer = outer.parent as Rule['parent'];
  if (outer?.type !== 'rule') return rule.selectors;
  const parent = `:is(${selectorsOf(outer).join(',')})`;
  return rule.selectors.map((selector) =>
    selector.includes('&') ? selector.replaceAll('&', parent) : `${parent} ${selector}`,
  );
}
