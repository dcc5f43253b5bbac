import { type Camera, OrthographicCamera, PerspectiveCamera } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';

function readPerspective(json: JsonValue): Camera {
  return new PerspectiveCamera({
    fov: json.get('yfov').number(),
    // Exporters write 0 for "that of the viewport".
    aspect: json.get('aspectRatio').number(0) || undefined,
    near: json.get('znear').number(),
    far: json.get('zfar').exists ? json.get('zfar').number() : Infinity,
  });
}

function readOrthographic(json: JsonValue): Camera {
  const right = json.get('xmag').number();
  const top = json.get('ymag').number();
  const near = json.get('znear').number();
  return new OrthographicCamera({ left: -right, right, bottom: -top, top, near, far: json.get('zfar').number() });
}

export function readCamera(json: JsonValue): Camera {
  const read = json.get('type').choice({ perspective: readPerspective, orthographic: readOrthographic });
  const projection = json.get(json.get('type').string());
  const camera = projection.attempt(() => read(projection));
  camera.name = json.name;
  return camera;
}
