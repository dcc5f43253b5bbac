import {
  type Bounds,
  isEmptyBounds,
  Mesh,
  type PerspectiveCamera,
  type Primitive,
  readAttribute,
  type SceneNode,
} from '@tickwork/scene';

/** How many times larger than the model the view is. */
const MARGIN = 1.14;
/** A model with more vertices than this to draw is framed by its meshes' boxes. */
const POINT_BUDGET = 20_000_000;

/** Points, three numbers each, that enclose what a node draws, and the matrix that takes them to world space. */
interface Outline {
  points: ArrayLike<number>;
  world: ArrayLike<number>;
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The positions of the vertices that are drawn: primitives often share one large buffer. */
function listDrawnPoints(primitive: Primitive, read: (vertex: number, axis: number) => number): Float32Array {
  const { indices, drawFirst, drawCount, vertexCount } = primitive;
  const isListed = new Uint8Array(vertexCount);
  const points = new Float32Array(Math.min(vertexCount, drawCount) * 3);
  let length = 0;
  for (let at = drawFirst; at < drawFirst + drawCount; at++) {
    const vertex = indices ? indices.data[at] : at;
    if (isListed[vertex] !== 0) continue;
    isListed[vertex] = 1;
    for (let axis = 0; axis < 3; axis++) points[length++] = read(vertex, axis);
  }
  return points.subarray(0, length);
}

function listCorners(box: Readonly<Bounds>): number[] {
  const ends = isEmptyBounds(box) ? [] : [box.min, box.max];
  return ends.flatMap(({ 0: x }) => ends.flatMap(({ 1: y }) => ends.flatMap(({ 2: z }) => [x, y, z])));
}

function listOutlines(root: SceneNode): Outline[] {
  const meshes = root.findAll((node) => node instanceof Mesh).filter((mesh) => mesh.shown);
  const pointCount = meshes.reduce(
    (total, { primitive }) => total + Math.min(primitive.vertexCount, primitive.drawCount),
    0,
  );
  const pointsByPrimitive = new Map<Primitive, ArrayLike<number>>();
  return meshes.map((mesh) => {
    const { primitive, deformer } = mesh;
    if (pointCount > POINT_BUDGET) return { points: listCorners(mesh.getWorldBounds()), world: IDENTITY };
    if (deformer) {
      const deformed = deformer.computeWorldPositions(mesh, null);
      return { points: listDrawnPoints(primitive, (vertex, axis) => deformed[vertex * 3 + axis]), world: IDENTITY };
    }
    const position = primitive.getAttribute('position');
    const points =
      pointsByPrimitive.get(primitive) ??
      listDrawnPoints(primitive, (vertex, axis) => readAttribute(position, vertex, axis));
    pointsByPrimitive.set(primitive, points);
    return { points, world: mesh.getWorldMatrix() };
  });
}

/** How far some outlines reach along a vector in world space, times that vector's length. */
function measureReach(outlines: readonly Outline[], [x, y, z]: readonly number[]): number {
  let reach = -Infinity;
  for (const { points, world } of outlines) {
    const [alongX, alongY, alongZ, origin] = [0, 4, 8, 12].map(
      (at) => world[at] * x + world[at + 1] * y + world[at + 2] * z,
    );
    for (let at = 0; at < points.length; at += 3) {
      const distance = points[at] * alongX + points[at + 1] * alongY + points[at + 2] * alongZ + origin;
      if (distance > reach) reach = distance;
    }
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
  const outlines = listOutlines(root);
  const axes = camera.getWorldMatrix();
  const fromView = (right: number, up: number, back: number): number[] =>
    [0, 1, 2].map((axis) => axes[axis] * right + axes[4 + axis] * up + axes[8 + axis] * back);
  const fitWedge = (right: number, up: number, slope: number): Wedge => {
    const [first, second] = [slope, -slope].map((signed) =>
      measureReach(outlines, fromView(right * signed, up * signed, 1)),
    );
    return { slope, offset: (first - second) / (2 * slope), back: (first + second) / 2 };
  };

  const [front, rear] = [1, -1].map((sign) => measureReach(outlines, fromView(0, 0, sign)));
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
  camera.near = clearance * 0.95;
  camera.far = (back + rear) * 1.05;
  camera.updateProjectionMatrix();
}
