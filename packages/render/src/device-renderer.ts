import { log, requireAtLeast, requirePositive, Signal, TickworkError } from '@tickwork/core';
import type { FrameBuffer, PoseStore, Scene, SceneNode, Viewport } from '@tickwork/scene';
import type { Device, DeviceFactory } from './device/device.js';
import { DeviceLink, isLoss } from './device/device-link.js';
import type { OnDemandList } from './device/on-demand.js';
import { Faults } from './faults.js';
import { FrameContext } from './frame/frame-context.js';
import { FrameDrawer } from './frame/frame-drawer.js';
import { startPreparing } from './frame/prepare.js';
import { Surface, type SurfaceSize } from './frame/surface.js';
import type { GpuAccess } from './guest.js';
import type { FrameCounts, Renderer, RendererInitializeOptions, RendererOptions, RenderOptions } from './renderer.js';

/**
 * The renderer of every backend, which differ only in the device they give it. After a lost GPU it gets a new one by
 * itself and uploads the scene again.
 */
export abstract class DeviceRenderer implements Renderer {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly #faults = new Faults(() => this.#redrawSoon());

  abstract readonly backend: string;
  readonly onLost: Signal<[reason: string]> = new Signal();
  readonly onRestored: Signal<[]> = new Signal();
  readonly onGivenUp: Signal<[error: unknown]> = new Signal();
  readonly onError: Signal<[error: TickworkError]> = this.#faults.onError;

  readonly #createDevice: DeviceFactory;
  readonly #options: RendererOptions;
  readonly #counts = { drawCalls: 0, triangles: 0, instances: 0 };
  #size: SurfaceSize | null = null;
  #link: DeviceLink | null = null;
  #initializing: Promise<void> | null = null;
  /** Null without a device. */
  #drawer: FrameDrawer | null = null;
  /** The present device's, when drawing on demand. */
  #onDemand: OnDemandList | null = null;
  #isInitialized = false;
  #isDisposed = false;
  #isTimed = false;
  #owesRedraw = false;

  // What readPixels draws again.
  #lastScene: Scene | null = null;
  #lastViews: readonly Viewport[] = [];
  #lastPoses: PoseStore | null = null;

  /** @internal */
  protected constructor(createDevice: DeviceFactory, options: RendererOptions) {
    this.#createDevice = async (deviceOptions) => {
      if (options.drawOnDemand) this.#onDemand = new (await import('./device/on-demand.js')).OnDemandList();
      return createDevice({ ...deviceOptions, transparent: options.transparent, uploads: this.#onDemand ?? undefined });
    };
    this.#options = { ...options };
  }

  get lastGpuFrameTimeSeconds(): number {
    this.#isTimed = true;
    return this.#drawer === null ? Number.NaN : this.#drawer.context.device.gpuFrameTime;
  }

  get frameCounts(): FrameCounts {
    return this.#counts;
  }

  /** The width of the buffer in pixels, and so of what {@link readPixels} gives; 0 without a GPU. */
  get pixelWidth(): number {
    return this.#drawer?.context.surface.pixelWidth ?? 0;
  }

  /** The height of the buffer in pixels; 0 without a GPU. */
  get pixelHeight(): number {
    return this.#drawer?.context.surface.pixelHeight ?? 0;
  }

  /** Whether {@link dispose} was called. */
  get disposed(): boolean {
    return this.#isDisposed;
  }

  async initialize(options: RendererInitializeOptions = {}): Promise<void> {
    this.#requireAlive('initialize');
    const canvas = options.canvas ?? null;
    if (this.#link !== null && canvas !== null && canvas !== this.#link.canvas) {
      throw new TickworkError(
        'CANVAS_MISMATCH',
        'renderer.initialize: this renderer was initialized for another canvas. Make one renderer for each canvas.',
      );
    }
    this.#initializing ??= this.#connect(canvas);
    await this.#initializing;
  }

  resize(width: number, height: number, resolution: number = this.#size?.resolution ?? 1): void {
    this.#requireAlive('resize');
    this.#size = {
      width: requireAtLeast('renderer.resize', 'width', width, 0),
      height: requireAtLeast('renderer.resize', 'height', height, 0),
      resolution: requirePositive('renderer.resize', 'resolution', resolution),
    };
    this.#drawer?.context.surface.resize(this.#size);
    this.#drawer?.context.images.retryFeatures();
  }

  render(scene: Scene, views: readonly Viewport[], options?: RenderOptions): void {
    this.#requireInitialized('render');
    const poses = options?.poses ?? null;
    if (poses !== null && options?.alpha !== undefined) poses.alpha = options.alpha;
    this.#lastScene = scene;
    this.#lastViews = views;
    this.#lastPoses = poses;
    this.#draw(this.#isTimed);
  }

  async prepare(scene: SceneNode, views: readonly Viewport[]): Promise<void> {
    await this.#withDevice('prepare', async (drawer) => {
      const finish = startPreparing(drawer, scene, views, this.#lastScene?.disposed ? null : this.#lastScene);
      await Promise.all([...drawer.context.resources.compiler.pending, drawer.context.device.verify()]);
      finish();
    });
  }

  readPixels(): Promise<Uint8Array> {
    return this.#withDevice('readPixels', async (drawer) => {
      const { resources, surface, device } = drawer.context;
      this.#draw(false);
      if (resources.compiler.pending.size > 0) await this.#completePicture(drawer);
      if (device.isLost) return new Uint8Array(0);
      const pixels = await surface.read().finally(() => device.verify());
      this.#link?.noteFinished(device);
      return pixels;
    });
  }

  readFrameBuffer(frameBuffer: FrameBuffer): Promise<Uint8Array | Float32Array> {
    let tries = 0;
    return this.#withDevice('readFrameBuffer', async (drawer) => {
      const { resources, device } = drawer.context;
      if (tries++ > 0 || this.#owesRedraw) this.#draw(false);
      if (resources.compiler.pending.size > 0) await this.#completePicture(drawer);
      return resources.frameBuffers.read(frameBuffer).finally(() => device.verify());
    });
  }

  /** Resolves when the GPU has finished every frame so far. For measuring; an ordinary loop never needs it. */
  async finish(): Promise<void> {
    await this.#drawer?.context.device.finish();
  }

  /** Null while the GPU is lost. @internal */
  accessGpu(call: string): GpuAccess | null {
    this.#requireInitialized(call);
    const resources = this.#drawer?.context.resources;
    if (!resources) return null;
    return { resources, faults: this.#faults, onDemand: this.#onDemand, redraw: () => this.#redrawSoon() };
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#link?.close();
    this.#lastScene = this.#lastPoses = null;
    this.#lastViews = [];
    for (const signal of [this.onLost, this.onRestored, this.onGivenUp, this.onError]) signal.destroy();
  }

  #draw(isTimed: boolean): void {
    this.#resetCounts();
    const drawer = this.#drawer;
    if (this.#lastScene === null || drawer === null || drawer.context.device.isLost) return;
    this.#owesRedraw = false;
    if (this.#lastViews.length > 0) this.#link?.noteFrame();
    try {
      drawer.draw(this.#lastScene, this.#lastViews, this.#lastPoses, isTimed);
    } catch (error) {
      // A context that is lost in mid-frame answers with null, which the browser then refuses as an argument.
      if (!drawer.context.device.isLost) throw error;
    }
  }

  /** Draws the last frame again until it leaves out nothing that is still compiling. */
  async #completePicture(drawer: FrameDrawer): Promise<void> {
    const { pending } = drawer.context.resources.compiler;
    while (pending.size > 0 && drawer === this.#drawer) {
      await Promise.all(pending);
      this.#draw(false);
    }
  }

  /** Makes good a frame that the GPU voided or lost, since a host that draws on demand would not. */
  async #redrawSoon(): Promise<void> {
    // An image that is drawn only once may have been in that frame.
    this.#drawer?.context.images.dispose();
    this.#onDemand?.invalidate();
    this.#owesRedraw = true;
    await this.#drawer?.context.device.verify();
    const isGone = this.#lastScene?.disposed || this.#lastViews.some(({ camera }) => camera.disposed);
    try {
      if (this.#owesRedraw && !isGone) this.#draw(false);
    } catch {
      // The host's own next frame throws the same to someone who can act on it.
    }
  }

  #resetCounts(): void {
    const counts = this.#counts;
    counts.drawCalls = counts.triangles = counts.instances = 0;
  }

  async #connect(canvas: DeviceLink['canvas']): Promise<void> {
    this.#link = new DeviceLink(this.#createDevice, canvas, {
      attach: (device) => this.#attach(device, canvas),
      detach: () => {
        this.#drawer?.dispose();
        this.#drawer = this.#onDemand = null;
      },
      outOfMemory: ({ label, leaveOut }) => {
        leaveOut?.();
        const message = `The GPU has no memory for "${label || 'unnamed data'}". Dispose something, or make it smaller.`;
        this.#faults.reportLate(new TickworkError('OUT_OF_MEMORY', message));
      },
      lost: (reason) => {
        log.warn(`The GPU was lost (${reason}). Drawing goes on once there is a new one.`);
        this.onLost.dispatch(reason);
      },
      restored: () => {
        void this.#redrawSoon();
        this.onRestored.dispatch();
      },
      gaveUp: (error) => {
        log.error('The GPU did not come back, so nothing more is drawn.', error);
        this.onGivenUp.dispatch(error);
      },
    });
    try {
      await this.#link.ready;
    } catch (error) {
      // Nothing was taken, so another call may try again.
      this.#link.close();
      this.#link = this.#initializing = null;
      throw error;
    }
    this.#requireAlive('initialize');
    this.#isInitialized = true;
  }

  #attach(device: Device, canvas: DeviceLink['canvas']): void {
    const surface = new Surface(device, canvas !== null, this.#options);
    this.#size ??= { width: canvas?.width ?? 0, height: canvas?.height ?? 0, resolution: 1 };
    surface.resize(this.#size);
    this.#drawer = new FrameDrawer(
      new FrameContext(
        device,
        surface,
        this.#counts,
        this.#options.compileInBackground ?? false,
        this.#faults,
        this.#onDemand,
      ),
    );
  }

  /** Runs `work` on the device, waiting for one if it is lost, and starting over if it is lost or voids a frame meanwhile. */
  async #withDevice<Result>(call: string, work: (drawer: FrameDrawer) => Promise<Result>): Promise<Result> {
    for (;;) {
      this.#requireInitialized(call);
      const drawer = this.#drawer;
      if (drawer === null) {
        await this.#link?.ready;
        continue;
      }
      const { lateCount } = this.#faults;
      const { device } = drawer.context;
      try {
        const result = await work(drawer);
        if (!device.isLost && lateCount === this.#faults.lateCount) return result;
      } catch (error) {
        if (isLoss(error) && drawer === this.#drawer) await this.#link?.dropped;
        else if (!device.isLost && lateCount === this.#faults.lateCount) throw error;
      }
      if (device.isLost && drawer === this.#drawer) await this.#link?.dropped;
    }
  }

  #requireAlive(call: string): void {
    if (this.#isDisposed)
      throw new TickworkError('DISPOSED', `renderer.${call}: the renderer is disposed. Make a new one.`);
  }

  #requireInitialized(call: string): void {
    this.#requireAlive(call);
    if (this.#isInitialized) return;
    throw new TickworkError('NOT_INITIALIZED', `renderer.${call}: there is no GPU yet. Await initialize() first.`);
  }
}
