/** True in development. The build expands it in place (source-transforms.js) so that bundlers drop what it guards. */
declare const __DEV__: boolean;

declare module '*.wgsl' {
  const code: string;
  export default code;
}

// gl-matrix ships types for its barrel only, and importing the barrel costs 7 KB where a module costs 0.7 KB.
declare module 'gl-matrix/esm/mat4.js' {
  import { mat4 } from 'gl-matrix';
  export = mat4;
}
declare module 'gl-matrix/esm/quat.js' {
  import { quat } from 'gl-matrix';
  export = quat;
}
declare module 'gl-matrix/esm/vec3.js' {
  import { vec3 } from 'gl-matrix';
  export = vec3;
}
