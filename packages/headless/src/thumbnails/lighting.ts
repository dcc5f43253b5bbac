import { AmbientLight, DirectionalLight, type Scene, SceneNode } from '@tickwork/scene';

/** Lights a scene like a small studio. Turn the node that is returned with the camera, which looks along its -Z. */
export function addStudioLighting(scene: Scene): SceneNode {
  scene.add(new AmbientLight({ color: '#f4f7ff', groundColor: '#8d8478', intensity: 0.55 }));
  const rig = new SceneNode({ name: 'studio lights' });
  rig.add(new DirectionalLight({ name: 'key', color: '#fff6ea', intensity: 2.2 })).lookAt(0.75, -0.9, -0.8);
  rig.add(new DirectionalLight({ name: 'rim', color: '#dfe9ff', intensity: 1.2 })).lookAt(-0.9, -0.4, 0.7);
  return scene.add(rig);
}
