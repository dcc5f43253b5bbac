// A chunk of its own, so that a program that loads no environment carries none of its shaders.
import { Environment, type EnvironmentOptions, type Texture } from '@tickwork/scene';

export function createEnvironment(texture: Texture, options: EnvironmentOptions): Environment {
  return new Environment(texture, options);
}
