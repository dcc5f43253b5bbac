// The wrappers name their parameters, because rest parameters would cost an engine time and garbage for each draw.

function clampWebGl(prototype: WebGL2RenderingContext): void {
  const { drawArrays, drawElements, drawArraysInstanced, drawElementsInstanced } = prototype;
  prototype.drawArrays = function (mode, first): void {
    drawArrays.call(this, mode, first, 0);
  };
  prototype.drawElements = function (mode, _count, type, offset): void {
    drawElements.call(this, mode, 0, type, offset);
  };
  prototype.drawArraysInstanced = function (mode, first, _count, instances): void {
    drawArraysInstanced.call(this, mode, first, 0, instances);
  };
  prototype.drawElementsInstanced = function (mode, _count, type, offset, instances): void {
    drawElementsInstanced.call(this, mode, 0, type, offset, instances);
  };
}

function clampWebGpu(prototype: GPURenderCommandsMixin): void {
  const { draw, drawIndexed } = prototype;
  prototype.draw = function (_count, instances = 1, first = 0, firstInstance = 0): undefined {
    draw.call(this, 0, instances, first, firstInstance);
  };
  prototype.drawIndexed = function (_count, instances = 1, first = 0, baseVertex = 0, firstInstance = 0): undefined {
    drawIndexed.call(this, 0, instances, first, baseVertex, firstInstance);
  };
  // Their counts are on the GPU, out of reach, so a direct draw stands in.
  prototype.drawIndirect = function (): undefined {
    draw.call(this, 0);
  };
  prototype.drawIndexedIndirect = function (): undefined {
    drawIndexed.call(this, 0);
  };
}

function clampCompute(prototype: GPUComputePassEncoder): void {
  const { dispatchWorkgroups } = prototype;
  prototype.dispatchWorkgroups = function (): undefined {
    dispatchWorkgroups.call(this, 0);
  };
}

/**
 * From now on every draw in the page is still submitted, but with no vertices, so that a software GPU does not compete
 * with the main thread for the cores. Even one triangle a draw would cost it several times an engine's own frame.
 */
export function clampDraws(): void {
  clampWebGl(WebGL2RenderingContext.prototype);
  clampWebGpu(GPURenderPassEncoder.prototype);
  clampWebGpu(GPURenderBundleEncoder.prototype);
  clampCompute(GPUComputePassEncoder.prototype);
}
