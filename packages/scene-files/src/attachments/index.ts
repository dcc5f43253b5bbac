import { ANIMATION, CLIP_EVENTS, MORPH_WEIGHTS } from './animation.js';
import type { Attachment } from './attachment.js';
import { BODY, CHARACTER, JOINTS } from './physics.js';
import { OBJECTS, TILES } from './tiles.js';

export const ATTACHMENTS: readonly Attachment[] = [
  ANIMATION,
  CLIP_EVENTS,
  MORPH_WEIGHTS,
  TILES,
  OBJECTS,
  CHARACTER,
  BODY,
  JOINTS,
];
