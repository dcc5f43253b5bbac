import { DirectionalLight, type Light, PointLight, SpotLight } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension, GltfReader } from '../extension.js';
import { spare } from '../slips.js';

const NAME = 'KHR_lights_punctual';

function readConeAngle(json: JsonValue, fallback: number): number {
  return Math.min(Math.max(json.number(fallback), 0), Math.PI / 2);
}

function readLight(reader: GltfReader, json: JsonValue): Light {
  const type = json.get('type').choice({ directional: DirectionalLight, point: PointLight, spot: SpotLight });
  // Exporters write 0, or the largest double, for no limit.
  const range = (json.get('range').value as number) > 1e38 ? 0 : json.get('range').number(0);
  const options = {
    name: json.name,
    color: json.get('color').fractions([1, 1, 1]),
    intensity: Math.max(0, json.get('intensity').number(1)),
    range: range > 0 ? range : Infinity,
    innerConeAngle: readConeAngle(json.get('spot').get('innerConeAngle'), 0),
    outerConeAngle: readConeAngle(json.get('spot').get('outerConeAngle'), Math.PI / 4),
  };
  const light = reader.own(json.attempt(() => new type(options)));
  Object.assign(light.userData, reader.readUserData(json));
  return light;
}

export const lightsPunctual: GltfExtension = {
  name: NAME,
  createAttachment: (data, reader) =>
    spare(data, 'The light is left out.', () => {
      const list = reader.json.get('extensions').get(NAME).get('lights');
      return readLight(reader, data.get('light').lenient.follow(list).lenient);
    }),
};
