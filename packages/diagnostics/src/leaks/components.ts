/**
 * The strongly connected components of a graph, each before those that it leads to (Kosaraju's algorithm, without
 * recursion, since a hierarchy may be any depth).
 */
export function findComponents<Node>(
  nodes: readonly Node[],
  successorsOf: (node: Node) => readonly Node[],
  predecessorsOf: (node: Node) => readonly Node[],
): Node[][] {
  const finished: Node[] = [];
  const unassigned = new Set<Node>();
  for (const start of nodes) {
    const path = unassigned.has(start) ? [] : [{ node: start, next: 0 }];
    unassigned.add(start);
    while (path.length > 0) {
      const top = path[path.length - 1];
      const successor = successorsOf(top.node)[top.next++];
      if (successor === undefined) {
        finished.push(top.node);
        path.pop();
      } else if (!unassigned.has(successor)) {
        unassigned.add(successor);
        path.push({ node: successor, next: 0 });
      }
    }
  }

  const components: Node[][] = [];
  for (const start of finished.reverse()) {
    if (!unassigned.delete(start)) continue;
    const component = [start];
    for (const node of component) {
      for (const predecessor of predecessorsOf(node)) if (unassigned.delete(predecessor)) component.push(predecessor);
    }
    components.push(component);
  }
  return components;
}
