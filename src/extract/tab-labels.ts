import type { SnapshotElement } from '../model/snapshot.ts';
import { elementsOf, isUnseen, textOf } from './tree.ts';

/** How many wrappers a tab bar may have that its panels do not share. */
const MAX_WRAPPERS = 3;

export interface LabelledPanel {
  label: SnapshotElement;
  panel: SnapshotElement;
}

/**
 * If the element is a tab bar: its labels, each with the panel that it shows. A bar that does not match the panels
 * after it one to one gives none. `ancestors` runs from the root to its parent.
 */
export function tabsOf(element: SnapshotElement, ancestors: readonly SnapshotElement[]): LabelledPanel[] | undefined {
  if (element.attrs.role === 'tablist') return tabsByRole(element, ancestors);
  return element.tag === 'div' && element.attrs.class?.startsWith('tab') ? radioTabs(element, ancestors) : undefined;
}

function tabsByRole(bar: SnapshotElement, ancestors: readonly SnapshotElement[]): LabelledPanel[] | undefined {
  const labels = withRole(bar, 'tab');
  let panels: SnapshotElement[] = [];
  let passed = bar;
  for (const parent of ancestors.slice(-MAX_WRAPPERS - 1).reverse()) {
    panels = panelsAfter(passed, parent);
    if (panels.length > 0) break;
    passed = parent;
  }

  // Panels that were mounted by clicks stand in the order of the clicks, and none of them is hidden.
  const isInOrder = panels.some((panel) => panel.attrs.hidden !== undefined || isUnseen(panel));
  const tabs = labels.flatMap((label, index) => {
    const panel = panels.find((other) => belongTogether(label, other)) ?? (isInOrder ? panels[index] : undefined);
    return panel ? { label, panel } : [];
  });
  const isOneToOne = labels.length === panels.length && new Set(tabs.map(({ panel }) => panel)).size === panels.length;
  return isOneToOne ? tabs : undefined;
}

/** The tab panels in the siblings after `child`, up to the next tab bar. Empty ones are left out. */
function panelsAfter(child: SnapshotElement, parent: SnapshotElement): SnapshotElement[] {
  const panels: SnapshotElement[] = [];
  for (const sibling of siblingsAfter(child, parent)) {
    for (const found of withRole(sibling, 'tabpanel', 'tablist')) {
      if (found.attrs.role === 'tablist') return panels;
      if (found.children.some((node) => typeof node !== 'string' || node.trim() !== '')) panels.push(found);
    }
  }
  return panels;
}

function belongTogether({ attrs: label }: SnapshotElement, { attrs: panel }: SnapshotElement): boolean {
  return (
    (label.id !== undefined && label.id === panel['aria-labelledby']) ||
    (panel.id !== undefined && panel.id === label['aria-controls'])
  );
}

/** Tabs without a script, as VitePress and MkDocs have them: labels of radio buttons, then a box of as many panels. */
function radioTabs(bar: SnapshotElement, ancestors: readonly SnapshotElement[]): LabelledPanel[] | undefined {
  const labels = elementsOf(bar).filter(({ tag }) => tag !== 'input');
  const parent = ancestors.at(-1);
  if (!parent || !labels.every((label) => label.tag === 'label' && textOf(label).trim() !== '')) return undefined;
  const [box] = siblingsAfter(bar, parent);
  const panels = box ? elementsOf(box) : [];
  if (labels.length !== panels.length) return undefined;
  return labels.flatMap((label, index) => (panels[index] ? { label, panel: panels[index] } : []));
}

function siblingsAfter(child: SnapshotElement, parent: SnapshotElement): SnapshotElement[] {
  const siblings = elementsOf(parent);
  return siblings.slice(siblings.indexOf(child) + 1);
}

/** The outermost elements with one of the roles, of this one and those below it. */
function withRole(element: SnapshotElement, ...roles: string[]): SnapshotElement[] {
  if (roles.includes(element.attrs.role ?? '')) return [element];
  return elementsOf(element).flatMap((child) => withRole(child, ...roles));
}
