import { Mesh, type PerspectiveCamera, readAttribute, type SceneNode } from '@tickwork/scene';

/** How many times larger than the model the view is. */
const MARGIN = 1.14;
/** A model with more vertices than this to draw is framed by its meshes' boxes. */
const POINT_BUDGET = 6_000_000;

type Visit = (x: number, y: number, z: number) => void;

/** Visits points, in a node's own space, that enclose what it draws. */
function visitOutline(node: SceneNode, mayUseVertices: boolean, visit: Visit): void {
  const box = node.localBounds;
  if (box === null || box.min[0] > box.max[0]) return;
  // A mesh with bounds of its own is deformed, so its vertices are not where they are drawn.
  if (mayUseVertices && node instanceof Mesh && box === node.primitive.bounds) {
    const { indices, drawFirst, drawCount } = node.primitive;
    const position = node.primitive.getAttribute('position');
    for (let at = drawFirst; at < drawFirst + drawCount; at++) {
      const vertex = indices ? indices.data[at] : at;
      visit(readAttribute(position, vertex, 0), readAttribute(position, vertex, 1), readAttribute(position, vertex, 2));
    }
    return;
  }
  for (const { 0: x } of [box.min, box.max]) {
    for (const { 1: y } of [box.min, box.max]) {
      for (const { 2: z } of [box.min, box.max]) visit(x, y, z);
    }
  }
}

/** How far some nodes reach along each of some vectors in world space, times that vector's length. */
function measureReach(nodes: readonly SceneNode[], vectors: readonly number[][]): number[] {
  const points = nodes.reduce((total, node) => total + (node instanceof Mesh ? node.primitive.drawCount : 0), 0);
  const reach = vectors.map(() => -Infinity);
  const world: number[] = [];
  const measure: Visit = (x, y, z) => {
    const worldX = world[0] * x + world[4] * y + world[8] * z + world[12];
    const worldY = world[1] * x + world[5] * y + world[9] * z + world[13];
    const worldZ = world[2] * x + world[6] * y + world[10] * z + world[14];
    for (let index = 0; index < vectors.length; index++) {
      const vector = vectors[index];
      const distance = vector[0] * worldX + vector[1] * worldY + vector[2] * worldZ;
      if (distance > reach[index]) reach[index] = distance;
    }
  };
  for (const node of nodes) {
    node.getWorldMatrix(world);
    visitOutline(node, points <= POINT_BUDGET, measure);
  }
  return reach;
}

/** The tip of the wedge, of two planes with some slope, that just holds a model. */
interface Wedge {
  slope: number;
  /** The tip's place across the view. */
  offset: number;
  /** The tip's place along the camera's backward axis. */
  back: number;
}

/**
 * Moves a camera, without turning it, to where a subtree fills its view and is centred in it. The sides of the frustum
 * are pushed up to the outermost vertices, since a box would leave round and slanting things small and off centre.
 */
export function frameClosely(camera: PerspectiveCamera, root: SceneNode): void {
  const nodes = root.findAll((node) => node.shown && node.localBounds !== null);
  const axes = camera.getWorldMatrix();
  const fromView = (right: number, up: number, back: number): number[] =>
    [0, 1, 2].map((axis) => axes[axis] * right + axes[4 + axis] * up + axes[8 + axis] * back);
  const fitWedge = (right: number, up: number, slope: number): Wedge => {
    const sides = [slope, -slope].map((signed) => fromView(right * signed, up * signed, 1));
    const [first, second] = measureReach(nodes, sides);
    return { slope, offset: (first - second) / (2 * slope), back: (first + second) / 2 };
  };

  const [front, rear] = measureReach(nodes, [fromView(0, 0, 1), fromView(0, 0, -1)]);
  if (!Number.isFinite(front + rear)) return;
  const slope = MARGIN / Math.tan(camera.fov / 2);
  const [across, upright] = [fitWedge(1, 0, slope / camera.aspect), fitWedge(0, 1, slope)];
  // The eye stays clear of a needle that is seen end-on, and of a single point.
  const clearance = Math.max(across.back - front, upright.back - front, (front + rear) / 10) || 1;
  const back = front + clearance;

  // Where there is room to spare, the model is centred by the narrower wedge that has its tip at the eye.
  const centre = (right: number, up: number, widest: Wedge): number => {
    if (widest.back >= back) return widest.offset;
    let [former, wedge] = [widest, fitWedge(right, up, widest.slope * 2)];
    for (let round = 0; round < 4 && Math.abs(wedge.back - back) > clearance / 100; round++) {
      const rate = (wedge.back - former.back) / (wedge.slope - former.slope);
      // A sheet that is seen edge-on fits in any wedge.
      if (!(rate > clearance * 1e-9)) break;
      [former, wedge] = [wedge, fitWedge(right, up, Math.max(widest.slope, wedge.slope + (back - wedge.back) / rate))];
    }
    return wedge.offset;
  };
  const [x, y, z] = fromView(centre(1, 0, across), centre(0, 1, upright), back);
  camera.setWorldPosition(x, y, z);
  camera.near = clearance / 2;
  camera.far = (back + rear) * 1.1;
  camera.updateProjectionMatrix();
}
