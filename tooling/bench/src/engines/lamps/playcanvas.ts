import { type AppBase, Color, Entity, LIGHTFALLOFF_INVERSESQUARED, type LightComponent } from 'playcanvas';
import { LAMPS, type Position, SHADOWS } from '../stage.js';

/** Its inverse-square falloff is this many times as bright as the physical one. */
const FALLOFF_GAIN = 16;

export function addShadowsAndLamps(app: AppBase, positions: readonly Position[]): void {
  Object.assign((app.root.findByName('sun') as Entity).light as LightComponent, {
    castShadows: true,
    shadowResolution: SHADOWS.mapSize,
    shadowDistance: SHADOWS.distance,
    shadowBias: 0.2,
    normalOffsetBias: 0.1,
  });
  Object.assign(app.scene.lighting, { maxLights: positions.length, shadowsEnabled: false });
  const brightness = LAMPS.strength / FALLOFF_GAIN;
  for (const position of positions) {
    const lamp = new Entity('', app);
    lamp.addComponent('light', {
      type: 'omni',
      color: new Color(brightness, brightness, brightness).gamma(),
      range: LAMPS.range,
      falloffMode: LIGHTFALLOFF_INVERSESQUARED,
    });
    lamp.setLocalPosition(...position);
    app.root.addChild(lamp);
  }
}
