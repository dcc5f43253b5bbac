// Development-only checks for the set-ups that would leave a canvas blank, or drawn twice, with no word of why.
import { log, refuseArgument } from '@tickwork/core';
import { Camera } from '@tickwork/scene';
import type { Application } from './application.js';
import type { ApplicationOptions } from './options.js';

/** Long enough for a game that adds its first view just after it starts. */
const FRAMES_TO_WAIT_FOR_A_VIEW = 60;

interface SetUp {
  readonly renderer: ApplicationOptions['renderer'];
  hasStarted: boolean;
  awaitsView: boolean;
}

const setUps = /* @__PURE__ */ new WeakMap<Application, SetUp>();
/** Who last started to draw on each canvas. A canvas outlives its applications, and must not keep them. */
const lastStarted = /* @__PURE__ */ new WeakMap<object, WeakRef<Application>>();

/** Notes what the later checks need, and warns of a canvas that was looked for and not found. */
export function checkConstruction(app: Application, options: ApplicationOptions): void {
  const { renderer } = options;
  setUps.set(app, { renderer, hasStarted: false, awaitsView: true });
  if (typeof renderer === 'string' && options.canvas === null && typeof document === 'object') {
    log.warn(
      'new Application: canvas is null, so nothing will be shown. Make the application once the <canvas> is in the ' +
        'page. To draw off screen, leave the option out.',
    );
  }
}

/** Warns of views that nothing will draw, and of a canvas that another application is drawing on. */
export function checkStart(app: Application): void {
  const setUp = setUps.get(app);
  const { canvas } = app;
  if (!setUp || setUp.hasStarted || !canvas) return;
  setUp.hasStarted = true;
  if (setUp.renderer === undefined && app.views.length > 0 && 'isConnected' in canvas) {
    log.warn(
      "Application.start: it has a canvas and views but no renderer, so nothing is drawn. Pass renderer: 'auto', " +
        'or null if that is meant.',
    );
  }
  // Applications may share a renderer instance, and its canvas with it.
  if (typeof setUp.renderer !== 'string') return;
  if (lastStarted.get(canvas)?.deref()?.running) {
    log.warn(
      'Application.start: another application is still running on this canvas. Call its disposeAll() first, as in ' +
        "an effect's clean-up or before a hot reload.",
    );
  }
  lastStarted.set(canvas, new WeakRef(app));
}

/** Refuses an entry of `views` that is no viewport, and warns once of a camera in a scene that never had a view. */
export function checkViews(app: Application): void {
  const { views } = app;
  for (let index = 0; index < views.length; index++) {
    if (views[index]?.camera) continue;
    const expected = 'a viewport with a camera, such as createFullscreenViewport(camera)';
    refuseArgument('Application', `views[${index}]`, views[index], expected);
  }
  const setUp = setUps.get(app);
  if (!setUp?.awaitsView || (views.length === 0 && app.time.frame < FRAMES_TO_WAIT_FOR_A_VIEW)) return;
  setUp.awaitsView = false;
  if (views.length === 0 && app.renderer && app.scene.find((node) => node instanceof Camera)) {
    log.warn(
      'Application: the scene has a camera but app.views is empty, so nothing is drawn. ' +
        'Call app.views.push(createFullscreenViewport(camera)).',
    );
  }
}
