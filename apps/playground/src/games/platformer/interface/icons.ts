// The HUD's pictures, painted on canvases in units of their radius.
const SIZE = 128;
const TEETH = 8;

function paint(outline: string, fill: string, trace: (pen: CanvasRenderingContext2D) => void): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.setTransform(SIZE / 2, 0, 0, SIZE / 2, SIZE / 2, SIZE / 2);
  trace(pen);
  Object.assign(pen, { strokeStyle: outline, fillStyle: fill, lineWidth: 0.26, lineJoin: 'round' });
  pen.stroke();
  pen.fill('evenodd');
  return canvas;
}

export function paintCog(outline: string): HTMLCanvasElement {
  return paint(outline, '#ffc53a', (pen) => {
    for (let tooth = 0; tooth < TEETH; tooth++) {
      const angleAt = (share: number): number => ((tooth + share) / TEETH) * 2 * Math.PI;
      pen.arc(0, 0, 0.84, angleAt(-0.17), angleAt(0.17));
      pen.arc(0, 0, 0.6, angleAt(0.32), angleAt(0.68));
    }
    pen.closePath();
    pen.moveTo(0.27, 0);
    pen.arc(0, 0, 0.27, 0, 2 * Math.PI);
  });
}

export function paintPause(outline: string): HTMLCanvasElement {
  return paint(outline, '#fff6e4', (pen) => {
    pen.arc(0, 0, 0.8, 0, 2 * Math.PI);
    for (const left of [-0.32, 0.1]) pen.roundRect(left, -0.36, 0.22, 0.72, 0.06);
  });
}
