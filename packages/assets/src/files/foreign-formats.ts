// Names a file that went to a loader which does not read it. This chunk is fetched only once a file has been refused.

type Format = readonly [name: string, start: RegExp | null, remedy: string, ending?: RegExp];

const TO_GLTF = 'Export it as glTF 2.0.';
const TO_PNG = 'Convert it to PNG, or to KTX2 with Basis Universal.';
const TO_HDR = 'Convert it to a Radiance .hdr file.';
const UNPACK = 'Unpack it first.';

/** A pattern for bytes that a literal may not spell. */
const signature = (pattern: string): RegExp => new RegExp(`^(${pattern})`, 's');

const FORMATS: readonly Format[] = [
  ['a Git LFS pointer', /^version https:\/\/git-lfs/, 'Run "git lfs pull" to get the file itself.'],
  ['an OpenEXR (.exr) image', signature('v/1\x01'), TO_HDR],
  ['a Portable Float Map (.pfm) image', /^P[Ff]\s+\d/, TO_HDR],
  ['a KTX 1 texture', /^\xabKTX 11/, TO_PNG],
  ['a DDS texture', /^DDS /, TO_PNG],
  ['a PVR texture', signature('PVR\x03'), TO_PNG],
  ['an ASTC texture', signature('\x13\xab\xa1\\\\'), TO_PNG],
  ['a Basis Universal (.basis) texture', signature('sB.\0'), TO_PNG],
  ['a Photoshop (PSD) document', /^8BPS/, TO_PNG],
  ['a GIMP (XCF) document', /^gimp xcf/, TO_PNG],
  ['an Aseprite document', /^.{4}\xe0\xa5/s, 'Export it as a sprite sheet with JSON data.'],
  ['a TIFF image', signature('II[*+]\0|MM\0[*+]'), TO_PNG],
  ['a JPEG XL image', signature('\xff\n|.{4}JXL '), TO_PNG],
  ['a JPEG 2000 image', /^.{4}jP {2}/s, TO_PNG],
  ['a HEIC image', /^.{4}ftyphe[iv]/s, TO_PNG],
  ['a QOI image', /^qoif/, TO_PNG],
  ['an SVG drawing', /^[^{]*<svg[\s>]/, TO_PNG],
  ['an FBX model', /^(Kaydara FBX|\W*FBX \d)/, TO_GLTF],
  ['a USDZ model', /^PK.{28}[ -~]*\.usd/s, TO_GLTF],
  ['a USD model', /^(PXR-USDC|#usda)/, TO_GLTF],
  ['a Blender (.blend) file', /^BLENDER/, TO_GLTF, /\.blend$/],
  ['a COLLADA (.dae) model', /^[^{]*<COLLADA/, TO_GLTF],
  ['a PLY model', /^ply\r?\n/, TO_GLTF],
  ['an STL model', /^solid\b.*\s+facet/, TO_GLTF, /\.stl$/],
  ['a bare Draco (.drc) mesh', /^DRACO/, TO_GLTF],
  ['a MagicaVoxel (.vox) model', /^VOX /, TO_GLTF],
  ['a 3D Tiles tile', /^(b3dm|i3dm|pnts|cmpt)/, TO_GLTF],
  ['a 3MF model', /^PK.*3dmodel/is, TO_GLTF, /\.3mf$/],
  ['a 3D Studio (.3ds) model', null, TO_GLTF, /\.3ds$/],
  ['a zip archive', signature('PK(\x03\x04|\x05\x06)'), UNPACK],
  ['a gzip archive', signature('\x1f\x8b'), 'Unpack it, or have the server send Content-Encoding: gzip.'],
  ['a RAR archive', /^Rar!/, UNPACK],
  ['a 7z archive', /^7z\xbc\xaf/, UNPACK],
  ['a Wavefront OBJ model', /^(mtllib \S|v +[-\d.]+ +[-\d.])/m, TO_GLTF, /\.obj$/],
  // Its header: no colour map, true colour or grey, plain or in runs.
  ['a TGA image', signature('.\0[\x02\x03\x0a\x0b]\0{4}.{9}[\x08\x10\x18\x20]'), TO_PNG, /\.tga$/],
];

/** What another of the manager's calls reads. */
const OWN_FORMATS: readonly (readonly [name: string, start: RegExp, call: string])[] = [
  ['a glTF model', /^(glTF|\W*\{.*"(asset|accessors)")/s, 'fetchModel'],
  ['a PNG image', /^\x89PNG/, 'fetchTexture'],
  ['a JPEG image', /^\xff\xd8/, 'fetchTexture'],
  ['a WebP image', /^RIFF.{4}WEBP/s, 'fetchTexture'],
  ['an AVIF image', /^.{4}ftypavi/s, 'fetchTexture'],
  ['a GIF image', /^GIF8/, 'fetchTexture'],
  ['a KTX2 image', /^\xabKTX 20/, 'fetchTexture'],
  ['a Radiance (.hdr) image', /^#\?/, 'fetchTexture'],
];

/** Says what a file is and what to do about it; undefined unless it is of a known kind that `call` does not read. */
export function describeForeignFile(bytes: Uint8Array, url: string, call?: string): string | undefined {
  if (bytes.length === 0) return undefined;
  const head = String.fromCharCode(...bytes.subarray(0, 1024));
  const own = OWN_FORMATS.find(([, start]) => start.test(head));
  if (own) return own[2] === call ? undefined : `this is ${own[0]}. Load it with ${own[2]}.`;
  const path = url.replace(/\?.*/s, '').toLowerCase();
  // The content decides. The name only stands in for a format with no signature.
  const [name, , remedy] =
    FORMATS.find(([, start]) => start?.test(head)) ?? FORMATS.find(([, , , ending]) => ending?.test(path)) ?? [];
  return name && `this is ${name}, which is not read. ${remedy}`;
}
