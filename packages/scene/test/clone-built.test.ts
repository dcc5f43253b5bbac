import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';

class Tank extends SceneNode {
  turret = this.add(new SceneNode({ name: 'turret' }));
  constructor() {
    super();
    this.turret.add(new SceneNode({ name: 'barrel' }));
    this.add(new SceneNode({ name: 'flag' }));
  }
}

const outline = (node) => [node.name, node.x, node.children.map(outline)];

test('a clone has the children that its constructor makes once, as the original has them now', () => {
  const army = new SceneNode();
  const [tank] = [army.add(new Tank()), army.add(new Tank())];
  Object.assign(tank.turret, { name: 'top', x: 2 });
  tank.find('barrel').x = 3;
  tank.find('flag').removeFromParent();
  tank.insertBefore(new SceneNode({ name: 'crew' }), tank.turret);
  const copy = army.clone();
  expect(outline(copy)).toEqual(outline(army));
  expect(copy.firstChild.turret).toBe(copy.find('top'));
});
