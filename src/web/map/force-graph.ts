import type ForceGraph from 'force-graph';

/**
 * As it loads, the library appends style elements for its tooltips and cursors. The page's content security policy
 * would refuse them with an error each, and the map uses neither, so they are dropped.
 */
export async function loadForceGraph(): Promise<typeof ForceGraph> {
  document.head.appendChild = (node) => node;
  try {
    return (await import('force-graph')).default;
  } finally {
    Reflect.deleteProperty(document.head, 'appendChild');
  }
}
