/** The items with each name, in the order in which the names first occur. Node 20 lacks `Map.groupBy`. */
export function groupBy<Item>(items: Iterable<Item>, nameOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return [...groups.values()];
}
