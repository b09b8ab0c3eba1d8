// Gives ordered layers their x positions. Nodes that should line up are moved as one column.

const GAP = 26;
const TRACK_GAP = 14;
const PASSES = 60;

/** Returns the width. */
export function placeAcross(layers, margin) {
  const columns = leftToRight(formColumns(layers));
  for (const column of columns) column.x = Math.max(0, lowest(column));
  const packedLeft = columns.map((column) => column.x);
  const edge = Math.max(...packedLeft);
  for (const column of columns.toReversed()) column.x = Math.min(edge, highest(column));
  columns.forEach((column, at) => (column.x = (column.x + packedLeft[at]) / 2));
  for (let pass = 0; pass < PASSES; pass++) (pass % 2 ? columns.toReversed() : columns).forEach(settle);

  const nodes = layers.flat();
  const left = Math.min(...nodes.map((node) => node.column.x - node.width / 2));
  for (const node of nodes) node.x = node.column.x - left + margin;
  return Math.max(...nodes.map((node) => node.x + node.width / 2 + (node.aside ?? 0))) + margin;
}

function formColumns(layers) {
  const columns = [];
  for (const layer of layers) {
    const above = alignments(layer);
    layer.forEach((node, at) => {
      node.column = above.get(node)?.column ?? columns[columns.push({ nodes: [], left: [], right: [] }) - 1];
      node.column.nodes.push(node);
      if (!at) return;
      const [before, gap] = [layer[at - 1].column, separation(layer[at - 1], node)];
      node.column.left.push([before, gap]);
      before.right.push([node.column, gap]);
    });
  }
  return columns;
}

// Picks the pairs to align: trunks first, then a box and a label linked only to each other. Crossing pairs are skipped.
function alignments(layer) {
  const pairs = layer.flatMap((node) => node.up.map((upper) => [node, upper]));
  const isTrunk = ([node, upper]) => !node.width && !upper.width;
  const isAlone = ([node, upper]) => node.up.length === 1 && upper.down.length === 1 && Boolean(node.width) === Boolean(upper.width);
  const chosen = new Map();
  for (const [node, upper] of [...pairs.filter(isTrunk), ...pairs.filter(isAlone)]) {
    if ([...chosen].every(([other, its]) => (other.at - node.at) * (its.at - upper.at) > 0)) chosen.set(node, upper);
  }
  return chosen;
}

function separation(left, right) {
  return left.width / 2 + (left.aside ?? 0) + (left.real || right.real ? GAP : TRACK_GAP) + right.width / 2;
}

function leftToRight(columns) {
  const sorted = new Set();
  function add(column) {
    if (sorted.has(column)) return;
    for (const [before] of column.left) add(before);
    sorted.add(column);
  }
  columns.forEach(add);
  return [...sorted];
}

const lowest = (column) => Math.max(...column.left.map(([other, gap]) => other.x + gap));
const highest = (column) => Math.min(...column.right.map(([other, gap]) => other.x - gap));

// Moves a column toward its neighbours, as far as there is room. A label weighs more than a passing trunk.
function settle(column) {
  const pulls = column.nodes.flatMap((node) =>
    [...node.up, ...node.down].filter((other) => other.column !== column).map((other) => [other.column.x, node.width && other.width ? 4 : 1]),
  );
  if (!pulls.length) return;
  const wanted = pulls.reduce((sum, [x, weight]) => sum + x * weight, 0) / pulls.reduce((sum, [, weight]) => sum + weight, 0);
  column.x = Math.min(Math.max(wanted, lowest(column)), highest(column));
}
