/** True in development. The build expands it in place (source-transforms.js) so that bundlers drop what it guards. */
declare const __DEV__: boolean;

declare module '*.wgsl' {
  const code: string;
  export default code;
}

// gl-matrix ships types for its barrel only, and importing the barrel costs 7 KB where a module costs 0.7 KB.
declare module 'gl-matrix/esm/mat4.js' {
  const functions: typeof import('gl-matrix').mat4;
  export = functions;
}
declare module 'gl-matrix/esm/quat.js' {
  const functions: typeof import('gl-matrix').quat;
  export = functions;
}
declare module 'gl-matrix/esm/vec3.js' {
  const functions: typeof import('gl-matrix').vec3;
  export = functions;
}
