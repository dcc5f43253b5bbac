import { type Camera, OrthographicCamera, PerspectiveCamera } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';

function readFar(json: JsonValue, near: number): number {
  const far = json.number();
  return far > near ? far : json.expected(`more than the znear of ${near}`);
}

function readPerspective(json: JsonValue): Camera {
  const fov = json.get('yfov').number();
  if (!(fov > 0 && fov < Math.PI)) json.get('yfov').expected('radians between 0 and pi');
  // Exporters write 0 for a value that they do not know, and the largest double for no far plane. 1 is three.js's choice.
  const near = json.get('znear').number(0) || 1;
  if (near < 0) json.get('znear').expected('a number above 0');
  const far = json.get('zfar');
  return new PerspectiveCamera({
    fov,
    aspect: Math.max(0, json.get('aspectRatio').number(0)) || undefined,
    near,
    far: !far.value || (far.value as number) > 1e38 ? Infinity : readFar(far, near),
  });
}

function readOrthographic(json: JsonValue): Camera {
  const [right, top] = [json.get('xmag'), json.get('ymag')].map((half) => half.number() || half.expected('a size'));
  const near = json.get('znear').number(0);
  const far = readFar(json.get('zfar'), near);
  return new OrthographicCamera({ left: -right, right, bottom: -top, top, near, far });
}

export function readCamera(json: JsonValue): Camera {
  const read = json.get('type').choice({ perspective: readPerspective, orthographic: readOrthographic });
  const projection = json.get(json.get('type').string());
  const camera = projection.attempt(() => read(projection));
  camera.name = json.name;
  return camera;
}
