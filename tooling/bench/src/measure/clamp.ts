// The wrappers name their parameters, because rest parameters would cost an engine time and garbage for each draw.

const MOST_VERTICES = 3;

function clampWebGl(prototype: WebGL2RenderingContext): void {
  const { drawArrays, drawElements, drawArraysInstanced, drawElementsInstanced } = prototype;
  prototype.drawArrays = function (mode, first, count): void {
    drawArrays.call(this, mode, first, Math.min(count, MOST_VERTICES));
  };
  prototype.drawElements = function (mode, count, type, offset): void {
    drawElements.call(this, mode, Math.min(count, MOST_VERTICES), type, offset);
  };
  prototype.drawArraysInstanced = function (mode, first, count, instances): void {
    drawArraysInstanced.call(this, mode, first, Math.min(count, MOST_VERTICES), Math.min(instances, 1));
  };
  prototype.drawElementsInstanced = function (mode, count, type, offset, instances): void {
    drawElementsInstanced.call(this, mode, Math.min(count, MOST_VERTICES), type, offset, Math.min(instances, 1));
  };
}

function clampWebGpu(prototype: GPURenderCommandsMixin): void {
  const { draw, drawIndexed } = prototype;
  prototype.draw = function (count, instances = 1, first = 0, firstInstance = 0): undefined {
    draw.call(this, Math.min(count, MOST_VERTICES), Math.min(instances, 1), first, firstInstance);
  };
  prototype.drawIndexed = function (count, instances = 1, first = 0, baseVertex = 0, firstInstance = 0): undefined {
    drawIndexed.call(this, Math.min(count, MOST_VERTICES), Math.min(instances, 1), first, baseVertex, firstInstance);
  };
  // Their counts are on the GPU, out of reach, so a direct draw stands in.
  prototype.drawIndirect = function (): undefined {
    draw.call(this, MOST_VERTICES);
  };
  prototype.drawIndexedIndirect = function (): undefined {
    drawIndexed.call(this, MOST_VERTICES);
  };
}

/**
 * From now on every draw in the page is still submitted, but as one triangle of one instance, so that a software GPU
 * does not compete with the main thread for the cores.
 */
export function clampDraws(): void {
  clampWebGl(WebGL2RenderingContext.prototype);
  clampWebGpu(GPURenderPassEncoder.prototype);
  clampWebGpu(GPURenderBundleEncoder.prototype);
}
