// Lays the changes out as a graph of two columns. Each cell stands beside the
// first place that it reaches, so nearly every line is short however large the graph is.
import type { Change } from "../../api/types";
import { byCell, type Reach } from "../../documents/reach";

export interface CellNode {
  id: string;
  row: number;
  reach: Reach;
  linked: PlaceNode[];
}

export interface PlaceNode {
  id: string;
  row: number;
  change: Change;
  linked: CellNode[];
}

export type Node = CellNode | PlaceNode;

export interface Graph {
  /** Both are in the order of their rows. */
  cells: CellNode[];
  places: PlaceNode[];
  rows: number;
  nodes: Map<string, Node>;
}

export function isCell(node: Node): node is CellNode {
  return "reach" in node;
}

export function layOut(changes: readonly Change[]): Graph {
  const graph: Graph = { cells: [], places: [], rows: 0, nodes: new Map() };
  const placed = new Map<Change, PlaceNode>();
  for (const reach of byCell(changes)) {
    const cell: CellNode = { id: reach.id, row: graph.rows, reach, linked: [] };
    for (const change of reach.changes) {
      const place = placed.get(change) ?? { id: change.figure, row: graph.rows++, change, linked: [] };
      placed.set(change, place);
      place.linked.push(cell);
      cell.linked.push(place);
    }
    graph.rows = Math.max(graph.rows, cell.row + 1);
    graph.cells.push(cell);
  }
  graph.places = [...placed.values()];
  graph.nodes = new Map([...graph.cells, ...graph.places].map((node) => [node.id, node]));
  return graph;
}

/** The node that a key leads to. Up and down stay in a column; left and right follow a line. */
export function step(graph: Graph, from: Node, key: string): Node | undefined {
  const column: Node[] = isCell(from) ? graph.cells : graph.places;
  const at = column.indexOf(from);
  const clamped = (to: number): Node | undefined => column[Math.min(Math.max(to, 0), column.length - 1)];
  const moves: Record<string, Node | undefined> = {
    ArrowDown: clamped(at + 1),
    ArrowUp: clamped(at - 1),
    PageDown: clamped(at + 10),
    PageUp: clamped(at - 10),
    Home: column[0],
    End: column.at(-1),
    ArrowRight: isCell(from) ? from.linked[0] : from,
    ArrowLeft: isCell(from) ? from : from.linked[0],
  };
  return moves[key];
}
