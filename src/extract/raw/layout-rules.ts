import { parse, type Rule } from 'postcss';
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
}

/** The rules of a style sheet that bear on marks. Throws if the sheet is broken. */
export function layoutRulesOf(css: string): LayoutRule[] {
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
      if (!token) return;
      const effect = [...conditions, declaration].join(';');
      for (const selector of selectorsOf(rule)) rules.push({ selector, effect, token });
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
