import { isMapping, manifestOutline } from './outline.ts';

const VARIABLE = { $ref: '#/definitions/variable' };

/** For editors. In a file, a variable may stand wherever a number, a switch or a word of some form does. */
export function manifestJsonSchema(): unknown {
  const definitions = { variable: { type: 'string', pattern: '\\$\\{[A-Za-z_]' } };
  return Object.assign({}, withVariables(manifestOutline()), { definitions });
}

function withVariables(node: unknown): unknown {
  if (Array.isArray(node)) return node.map((item) => withVariables(item));
  if (!isMapping(node)) return node;
  const { description, ...form } = node;
  const isNarrow =
    form.type === 'string' ? 'enum' in form || 'pattern' in form : form.type === 'integer' || form.type === 'boolean';
  if (isNarrow) return { description, anyOf: [form, VARIABLE] };
  return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, withVariables(child)]));
}
