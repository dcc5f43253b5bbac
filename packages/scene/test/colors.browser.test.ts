import { parseColor, srgbToLinear } from '@tickwork/scene';
import { expect, test } from 'vitest';

const NAMES = `aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet brown
burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan darkblue darkcyan
darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta darkolivegreen darkorange darkorchid
darkred darksalmon darkseagreen darkslateblue darkslategray darkslategrey darkturquoise darkviolet
deeppink deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro
ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink indianred indigo ivory khaki
lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan lightgoldenrodyellow
lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen lightskyblue lightslategray
lightslategrey lightsteelblue lightyellow lime limegreen linen magenta maroon mediumaquamarine
mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen mediumturquoise
mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite navy oldlace olive olivedrab
orange orangered orchid palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru
pink plum powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown seagreen
seashell sienna silver skyblue slateblue slategray slategrey snow springgreen steelblue tan teal thistle
tomato turquoise violet wheat white whitesmoke yellow yellowgreen`.split(/\s/);

const FORMS = [
  'Transparent',
  ' CornflowerBlue ',
  'RGBA(10, 51, 300, 0.4)',
  'rgb(10% none 30% / 20%)',
  'rgb(\n1\n2\n3\n)',
  'hsl(0.3turn 60% 40%)',
  'hsl(2rad 60 40 / 0.6)',
  'HSLA(-50grad, 100%, 70%, 1)',
  'hwb(200 10% 30%)',
  'hwb(20deg 80% 60% / 0.2)',
];

test('every CSS name and form is the colour that the browser paints', () => {
  const { style } = document.body;
  expect(NAMES).toHaveLength(148);
  for (const color of [...NAMES, ...FORMS]) {
    style.color = color;
    const [red, green, blue, alpha = 1] = getComputedStyle(document.body)
      .color.match(/[\d.]+/g)
      .map(Number);
    const wanted = [...[red, green, blue].map((byte) => srgbToLinear(byte / 255)), alpha];
    expect(parseColor(color), color).toEqual(wanted.map((value) => expect.closeTo(value, color.includes('(') ? 2 : 9)));
  }
  style.color = '';
});

test('what only looks like a colour is refused', () => {
  for (const color of ['alice', 'lue', 'r.d', 'constructor', '', 'hsl(1px 2% 3%)', 'rgb(1deg 2 3)', 'hwb(1 2%)']) {
    expect(() => parseColor(color), color).toThrow('is not a colour');
  }
});
