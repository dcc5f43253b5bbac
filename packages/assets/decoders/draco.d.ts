// The part of Draco's decoder that is used. Whatever is made with `new` must be given to `destroy`.

export interface DracoGeometry {
  num_points(): number;
}

export interface DracoMesh extends DracoGeometry {
  num_faces(): number;
}

export interface DracoAttribute {
  /** 0 for one that does not exist. */
  readonly ptr: number;
  num_components(): number;
}

export interface DracoStatus {
  ok(): boolean;
  error_msg(): string;
}

export interface DracoIntegers {
  size(): number;
  GetValue(index: number): number;
}

export interface DracoDecoder {
  DecodeArrayToMesh(bytes: Uint8Array, length: number, out: DracoMesh): DracoStatus;
  DecodeArrayToPointCloud(bytes: Uint8Array, length: number, out: DracoGeometry): DracoStatus;
  GetAttributeByUniqueId(geometry: DracoGeometry, id: number): DracoAttribute;
  GetAttributeDataArrayForAllPoints(
    geometry: DracoGeometry,
    attribute: DracoAttribute,
    type: number,
    byteLength: number,
    out: number,
  ): boolean;
  GetTrianglesUInt16Array(mesh: DracoMesh, byteLength: number, out: number): boolean;
  GetTrianglesUInt32Array(mesh: DracoMesh, byteLength: number, out: number): boolean;
  GetTriangleStripsFromMesh(mesh: DracoMesh, out: DracoIntegers): number;
}

export type DracoDataType = `DT_${'INT8' | 'UINT8' | 'INT16' | 'UINT16' | 'UINT32' | 'FLOAT32'}`;

export interface Draco extends Record<DracoDataType, number> {
  readonly HEAPU8: Uint8Array;
  readonly Decoder: new () => DracoDecoder;
  readonly Mesh: new () => DracoMesh;
  readonly PointCloud: new () => DracoGeometry;
  readonly DracoInt32Array: new () => DracoIntegers;
  _malloc(byteLength: number): number;
  _free(address: number): void;
  destroy(object: object): void;
}

export const packedWasm: string;
export function start(settings: object): Promise<Draco>;
