import { describeValue, TickworkError } from '@tickwork/core';

/** A class, which may be abstract. */
export type ClassOf<Instance extends object = object> = abstract new (...args: never) => Instance;

/** What a property of any type may say about itself. */
export interface PropertyOptions<Value = unknown> {
  /** Lets it be null. */
  nullable?: boolean;
  /** It cannot be written: the class's `create` takes it. */
  readOnly?: boolean;
  /** It follows from where the object is used, as a camera's aspect does. Clones copy it; files and snapshots do not. */
  transient?: boolean;
  /** Reads it, where the object has no property of this name. */
  get?(owner: never): Value | null;
  /** Writes it, where the object has no property of this name. */
  set?(owner: never, value: Value): void;
  /** Gives a clone the value as it is stored, where `get` and `set` would be much slower. */
  clone?(original: never, copy: never): void;
}

/** Replaces an object that a value refers to. */
export type ReferenceMap = (target: object) => object;

/** One typed property of a {@link Schema}. The functions of {@link property} make them. */
export abstract class Property<Value = unknown> {
  /** Tells editors and files what the value is. */
  abstract readonly type: string;
  /** What it is unless given. Undefined if it must be given. */
  readonly default: Value | undefined;
  /** What it was made with. */
  readonly options: Readonly<PropertyOptions<Value>>;
  /** Names it in messages. Its schema sets this. */
  label = 'The value';

  constructor(defaultValue: Value | undefined, options: PropertyOptions<Value> = {}) {
    this.default = defaultValue;
    this.options = options;
  }

  /** What it takes, in words: "a finite number above 0". */
  abstract get expected(): string;

  /** Whether it takes `value`. */
  accepts(value: unknown): boolean {
    return value === null ? this.options.nullable === true : this.isValid(value);
  }

  /** Returns `value`, or throws an error that names the property, the value and what it takes. */
  check<Given>(value: Given, label: string = this.label): Given {
    if (!this.accepts(value)) this.refuse(value, label);
    return value;
  }

  /** A value that shares no list or record with `value`, and whose references have passed through `map`. */
  copy(value: Value, _map?: ReferenceMap): Value {
    return value;
  }

  /** Whether two values mean the same. */
  equals(one: Value, another: Value): boolean {
    return Object.is(one, another);
  }

  /** Whether it takes `value`, which is not null. */
  protected abstract isValid(value: unknown): boolean;

  /** Throws the error for a value that it does not take. */
  protected refuse(value: unknown, label: string): never {
    throw new TickworkError('INVALID_ARGUMENT', this.refusal(value, label));
  }

  /** The message of that error. */
  protected refusal(value: unknown, label: string): string {
    return `${label} is ${describeValue(value)}. Pass ${this.expected}${this.options.nullable ? ', or null' : ''}.`;
  }
}
