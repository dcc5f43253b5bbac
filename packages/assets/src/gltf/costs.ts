// What things are reckoned to cost against `limits.decodedBytes`, besides their numbers. Those that live on the
// JavaScript heap are reckoned at several times their size, since that heap is the smaller one.

export const BYTES_PER_PRIMITIVE = 4096;
export const BYTES_PER_JOINT = 512;
export const BYTES_PER_TRACK = 2048;
/** For each mesh that a skin or morph targets deform. */
export const BYTES_PER_DEFORMER = 8192;
export const BYTES_PER_EXTRA = 256;
export const BYTES_PER_SCENE_ROOT = 64;
/** For each node that has its weight. */
export const BYTES_PER_MORPH_TARGET = 64;
/** For each vertex and attribute of a target. */
export const BYTES_PER_MORPH_ROW = 16;
