import { type ClassOf, Property, type PropertyOptions, type ReferenceMap } from './property.js';

/** The numbers that a property takes. With no bounds, that is every finite one. */
export interface NumberRange {
  /** The least. `-Infinity` lets that in too. */
  min?: number;
  /** The most. `Infinity` lets that in too. */
  max?: number;
  /** A lower bound that is itself refused. */
  above?: number;
  /** An upper bound that is itself refused. */
  below?: number;
  /** Takes whole numbers only. */
  integer?: boolean;
  /** Ends the message for a refused number, such as "in radians". */
  unit?: string;
}

/** A number within a range. One outside it gets a `RangeError`. */
export class NumberProperty extends Property<number> {
  readonly type = 'number';
  /** The numbers that it takes. */
  readonly range: Readonly<NumberRange>;
  readonly #min: number;
  readonly #max: number;
  readonly #above: number;
  readonly #below: number;
  readonly #isInteger: boolean;

  constructor(defaultValue: number | undefined, options: NumberRange & PropertyOptions<number> = {}) {
    super(defaultValue, options);
    this.range = options;
    this.#min = options.min ?? -Number.MAX_VALUE;
    this.#max = options.max ?? Number.MAX_VALUE;
    // No number is at most NaN, or at least it.
    this.#above = options.above ?? NaN;
    this.#below = options.below ?? NaN;
    this.#isInteger = options.integer === true;
  }

  get expected(): string {
    const { min, max, above, below, integer, unit } = this.range;
    const bounds = Object.entries({ 'at least': min, above, 'at most': max, below })
      .filter(([, bound]) => Number.isFinite(bound))
      .map(([words, bound]) => `${words} ${bound}`)
      .join(' and ');
    const isBounded = min !== -Infinity && max !== Infinity;
    const kind = integer ? 'a whole number' : isBounded ? 'a finite number' : 'a number';
    return `${kind}${bounds && (bounds.startsWith('at') ? ' of ' : ' ')}${bounds}${unit ? `, ${unit}` : ''}`;
  }

  /** A method of its own, so that V8 inlines it and a setter allocates no double. */
  override check<Given>(value: Given, label: string = this.label): Given {
    if (typeof value === 'number' ? !this.#isWithin(value) : !this.accepts(value)) this.refuse(value, label);
    return value;
  }

  protected isValid(value: unknown): boolean {
    return typeof value === 'number' && this.#isWithin(value);
  }

  protected override refuse(value: unknown, label: string): never {
    throw new RangeError(this.refusal(value, label));
  }

  #isWithin(value: number): boolean {
    if (value <= this.#above || value >= this.#below) return false;
    return value >= this.#min && value <= this.#max && (!this.#isInteger || Math.floor(value) === value);
  }
}

/** True or false. */
export class BooleanProperty extends Property<boolean> {
  readonly type = 'boolean';

  get expected(): string {
    return 'true or false';
  }

  protected isValid(value: unknown): boolean {
    return typeof value === 'boolean';
  }
}

/** Any text. */
export class StringProperty extends Property<string> {
  readonly type = 'string';

  get expected(): string {
    return 'a string';
  }

  protected isValid(value: unknown): boolean {
    return typeof value === 'string';
  }
}

/** One of some strings or numbers. */
export class ChoiceProperty<Choice extends string | number> extends Property<Choice> {
  readonly type = 'choice';
  /** What it takes. */
  readonly choices: readonly Choice[];

  constructor(choices: readonly Choice[], defaultValue: Choice | undefined, options?: PropertyOptions<Choice>) {
    super(defaultValue, options);
    this.choices = choices;
  }

  get expected(): string {
    return `one of: ${this.choices.join(', ')}`;
  }

  protected isValid(value: unknown): boolean {
    return this.choices.includes(value as Choice);
  }
}

/** Another object, such as a node or a material. Copies share it, unless it is copied along with them. */
export class ReferenceProperty<Target extends object> extends Property<Target | null> {
  readonly type = 'reference';
  readonly #target: () => ClassOf<Target>;

  constructor(target: () => ClassOf<Target>, options: PropertyOptions<Target | null> = {}) {
    const { nullable = true } = options;
    super(nullable ? null : undefined, { ...options, nullable });
    this.#target = target;
  }

  /** The class of what it refers to. */
  get target(): ClassOf<Target> {
    return this.#target();
  }

  get expected(): string {
    return `a ${this.target.name}`;
  }

  override copy(value: Target | null, map?: ReferenceMap): Target | null {
    return value && map ? (map(value) as Target) : value;
  }

  protected isValid(value: unknown): boolean {
    return value instanceof this.target;
  }
}
