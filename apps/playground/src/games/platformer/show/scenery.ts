// Scenery that is scattered by chance. A constructor makes it, so a course needs only one entry for hundreds of pieces.
import { Model } from '@tickwork/assets';
import { Random } from '@tickwork/replay';
import { createFromOptions, defineSchema, Mesh, property, SceneNode } from '@tickwork/scene';

const FIXED = { readOnly: true };

abstract class Scatter extends SceneNode {
  static override readonly schema = defineSchema(
    this,
    'Scatter',
    {
      kit: property.reference(() => Model, { nullable: false, ...FIXED }),
      seed: property.number(0, { integer: true, ...FIXED }),
    },
    { create: createFromOptions },
  );

  /** A model with a scene for each piece. */
  readonly kit: Model;
  readonly seed: number;

  constructor({ kit, seed }: Pick<Scatter, 'kit' | 'seed'>) {
    super();
    this.kit = this.keep(kit);
    this.seed = seed;
  }

  protected addPiece(name: string): SceneNode {
    const piece = this.add(this.kit.instantiate(name));
    for (const mesh of piece.findAll((node) => node instanceof Mesh)) mesh.castShadow = false;
    return piece;
  }
}

/** Grass and flowers in a ring. */
export class Lawn extends Scatter {
  static override readonly schema = defineSchema(this, 'Lawn', {
    radius: property.number(3, { min: 0, max: 20, ...FIXED }),
    clearing: property.number(1, { min: 0, ...FIXED }),
  });

  readonly radius: number;
  readonly clearing: number;

  constructor({ radius, clearing, ...options }: Pick<Lawn, 'kit' | 'seed' | 'radius' | 'clearing'>) {
    super(options);
    this.radius = radius;
    this.clearing = clearing;
    const random = new Random(this.seed);
    for (let count = radius * radius * 2.4; count > 0; count--) {
      const reach = clearing + (radius - clearing - 0.25) * Math.sqrt(random.next());
      const angle = random.range(0, 2 * Math.PI);
      this.addPiece(random.pick(['tuft', 'tuft', 'tuft', 'daisy', 'poppy']))
        .setPosition(reach * Math.sin(angle), 0, reach * Math.cos(angle))
        .setEuler(0, angle * 7, 0)
        .setScale(random.range(0.7, 1.25));
    }
  }
}

/** They lie well below the way, or far to its sides. */
export class Clouds extends Scatter {
  static override readonly schema = defineSchema(this, 'Clouds', {});

  constructor(options: Pick<Clouds, 'kit' | 'seed'>) {
    super(options);
    const random = new Random(this.seed);
    for (let number = 0; number < 36; number++) {
      const [x, z] = [random.range(-1, 1) * (22 + number * 1.6), 2 - number * 3.8];
      const y = -z * 0.12 + (Math.abs(x) > 34 ? random.range(-12, 8) : random.range(-22, -13));
      const size = random.range(1.6, 2.4 + number * 0.06);
      this.addPiece('cloud')
        .setPosition(x, y, z)
        .setEuler(0, random.range(-0.7, 0.7), 0)
        .setScale(size * 1.2, size * 0.85, size);
    }
  }
}
