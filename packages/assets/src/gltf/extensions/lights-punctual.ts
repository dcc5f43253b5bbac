import { DirectionalLight, type Light, PointLight, SpotLight } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension } from '../extension.js';

const NAME = 'KHR_lights_punctual';

function readConeAngle(json: JsonValue, fallback: number): number {
  return Math.min(Math.max(json.number(fallback), 0), Math.PI / 2);
}

export const lightsPunctual: GltfExtension = {
  name: NAME,
  createAttachment(data, reader): Light {
    const json = data.get('light').follow(reader.json.get('extensions').get(NAME).get('lights'));
    const type = json.get('type').choice({ directional: DirectionalLight, point: PointLight, spot: SpotLight });
    const range = json.get('range').number(0);
    const options = {
      name: json.name,
      color: json.get('color').fractions([1, 1, 1]),
      intensity: Math.max(0, json.get('intensity').number(1)),
      // Exporters write 0 for no limit.
      range: range > 0 ? range : Infinity,
      innerConeAngle: readConeAngle(json.get('spot').get('innerConeAngle'), 0),
      outerConeAngle: readConeAngle(json.get('spot').get('outerConeAngle'), Math.PI / 4),
    };
    const light = reader.own(new type(options));
    Object.assign(light.userData, reader.readUserData(json));
    return light;
  },
};
