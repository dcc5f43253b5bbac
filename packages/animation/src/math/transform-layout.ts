// Where the parts of a node's local transform lie among its ten numbers in `node.page.local`.

export const TRANSFORM_LENGTH = 10;

export const PART_OFFSETS = { position: 0, rotation: 3, scale: 7 } as const;

export type TransformPart = keyof typeof PART_OFFSETS;
