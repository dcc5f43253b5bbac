/** WebGPU's words for which GL has others. The rest differ only in case and hyphens. */
const GL_NAMES: Record<string, string | undefined> = {
  'not-equal': 'NOTEQUAL',
  'less-equal': 'LEQUAL',
  'greater-equal': 'GEQUAL',
  add: 'FUNC_ADD',
  subtract: 'FUNC_SUBTRACT',
  'reverse-subtract': 'FUNC_REVERSE_SUBTRACT',
  'src-alpha-saturated': 'SRC_ALPHA_SATURATE',
  'increment-clamp': 'INCR',
  'decrement-clamp': 'DECR',
  'increment-wrap': 'INCR_WRAP',
  'decrement-wrap': 'DECR_WRAP',
  'point-list': 'POINTS',
  'line-list': 'LINES',
  'triangle-list': 'TRIANGLES',
};

/** GL's number for one of WebGPU's words, such as a blend factor or a comparison, or for one of its own names. */
export function constantOf(gl: WebGL2RenderingContext, word: string): GLenum {
  const name =
    GL_NAMES[word] ??
    word
      .replace(/(src|dst|constant)$/, '$1-color')
      .replaceAll('-', '_')
      .toUpperCase();
  return gl[name as 'ZERO'];
}
