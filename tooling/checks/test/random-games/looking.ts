import { schemaOf } from '@tickwork/scene';

export const placeOf = (node) =>
  node.inScene
    ? [node.name, node.parent.name, node.getPosition(), node.getRotation(), node.getScale(), node.visible]
    : null;

/** Makes a feature that sets random numbers, flags and colours of objects, as their schemas describe them. */
export function varyProperties(name, { replay, random }, targets) {
  replay.addObject(name, targets);
  const choices = targets.flatMap((target) =>
    [...schemaOf(target).properties]
      .filter(([, { type, options }]) => !options.readOnly && !options.transient && /number|boolean|color/.test(type))
      .map(([key, property]) => ({ target, key, property })),
  );
  const read = ({ target, key, property: { options } }) => (options.get ? options.get(target) : target[key]);
  const vary = () => {
    const choice = random.pick(choices);
    const { target, key, property } = choice;
    const [now, type] = [read(choice), property.type];
    const value =
      type === 'number' ? now * random.range(0.8, 1.2) : type === 'boolean' ? !now : [random.next(), 0.5, 1];
    if (!property.accepts(value)) return;
    if (property.options.set) property.options.set(target, value);
    else target[key] = value;
  };
  return { moves: [() => [vary(), vary(), vary(), vary()]], look: () => choices.map(read), uses: targets };
}
