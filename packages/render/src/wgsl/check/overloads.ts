// The signatures of operators and built-in functions.
import type { Expression, Scalar, Type } from '../program.js';
import type { Site } from '../syntax/tree.js';
import { canConvert, isScalarOrVector, matrixType, SCALARS, scalarType, vectorType, withScalar } from './types.js';
import { convertArguments, failOverload } from './values.js';

/**
 * Each key gives the scalars that may stand for S, then the parameters, then the result.
 *
 *   T  S or a vector of S      B, I, U  T's shape in bool, i32, u32      2, 3, 4  a vector of that many S
 *   V  a vector of S           C, R     a column and a row of M          b, u     bool, u32
 *   M  a matrix of S           X        M transposed                     Q        M, which must be square
 */
const SIGNATURES: Readonly<Record<string, string>> = {
  'number TT T': '+ - * / % min max',
  'number VS V': '+ - * / %',
  'number SV V': '+ - * / %',
  'float MM M': '+ -',
  'float MS M': '*',
  'float SM M': '*',
  'float MR C': '*',
  'float CM R': '*',
  'number TT B': '< <= > >=',
  'any TT B': '== !=',
  'integer TT T': '& | ^',
  'integer TU T': '<< >>',
  'integer T T': '~',
  'signed T T': '- sign',
  'bool TT T': '& |',
  'bool SS S': '&& ||',
  'bool T T': '!',
  'bool T S': 'all any',
  'any TTb T': 'select',
  'any VVB V': 'select',
  'number T T': 'abs',
  'number TTT T': 'clamp',
  'number VV S': 'dot',
  'float T T':
    'acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log log2 modf ' +
    'quantizeToF16 radians round saturate sin sinh sqrt tan tanh trunc ' +
    'dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine',
  'float TT T': 'atan2 pow step',
  'float TTT T': 'fma mix smoothstep',
  'float TI T': 'ldexp',
  'float T S': 'length',
  'float TT S': 'distance',
  'float V V': 'normalize',
  'float VV V': 'reflect',
  'float VVS V': 'mix refract',
  'float VVV V': 'faceForward',
  'float 33 3': 'cross',
  'float M X': 'transpose',
  'float Q S': 'determinant',
  'bits T T': 'countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits',
  'bits Tuu T': 'extractBits',
  'bits TTuu T': 'insertBits',
  'float 2 u': 'pack2x16float pack2x16snorm pack2x16unorm',
  'float 4 u': 'pack4x8snorm pack4x8unorm',
  'float u 2': 'unpack2x16float unpack2x16snorm unpack2x16unorm',
  'float u 4': 'unpack4x8snorm unpack4x8unorm',
};

const DOMAINS: Readonly<Record<string, readonly Scalar[]>> = {
  any: SCALARS,
  number: ['abstract-int', 'i32', 'u32', 'abstract-float', 'f32'],
  signed: ['abstract-int', 'i32', 'abstract-float', 'f32'],
  integer: ['abstract-int', 'i32', 'u32'],
  bits: ['i32', 'u32'],
  float: ['abstract-float', 'f32'],
  bool: ['bool'],
};

let signaturesByName: Map<string, string[][]> | undefined;

/** An operator's or function's signatures, each split in its three parts; undefined for an unknown name. */
export function findSignatures(name: string): readonly string[][] | undefined {
  if (!signaturesByName) {
    signaturesByName = new Map();
    for (const [signature, names] of Object.entries(SIGNATURES)) {
      for (const each of names.split(' ')) {
        signaturesByName.set(each, [...(signaturesByName.get(each) ?? []), signature.split(' ')]);
      }
    }
  }
  return signaturesByName.get(name);
}

type Overload = [result: Type, parameters: Type[]];

/** By name and argument types. Only scalars, vectors and matrices have overloads, so it stays small. */
const chosenOverloads = /* @__PURE__ */ new Map<string, Overload>();

/** Picks the signature that takes `args`, and converts them to it. */
export function resolveOverload(site: Site, args: readonly Expression[]): [result: Type, args: Expression[]] {
  const key = `${site.text} ${args.map(({ type }) => type.name)}`;
  const overload = chosenOverloads.get(key) ?? chooseOverload(site, args);
  chosenOverloads.set(key, overload);
  return [overload[0], convertArguments(site, args, overload[1])];
}

function chooseOverload(site: Site, args: readonly Expression[]): Overload {
  for (const [domain, parameters, result] of findSignatures(site.text) ?? []) {
    if (parameters.length !== args.length) continue;
    const shapeIndex = parameters.search(/[TVMQ]/);
    const shape = args[Math.max(shapeIndex, 0)].type;
    if (!hasShape(shape, parameters[shapeIndex])) continue;
    for (const scalar of DOMAINS[domain]) {
      const types = [...parameters].map((letter) => instantiate(letter, shape, scalar));
      if (types.every((type, index) => canConvert(args[index].type, type))) {
        return [instantiate(result, shape, scalar), types];
      }
    }
  }
  failOverload(site, args);
}

function hasShape(type: Type, letter: string | undefined): boolean {
  if (letter === 'T') return isScalarOrVector(type);
  if (letter === 'V') return type.kind === 'vector';
  return !letter || (type.kind === 'matrix' && (letter === 'M' || type.count === type.element.count));
}

function instantiate(letter: string, shape: Type, scalar: Scalar): Type {
  const rows = shape.kind === 'matrix' ? shape.element.count : 1;
  switch (letter) {
    case 'S':
      return scalarType(scalar);
    case 'b':
      return scalarType('bool');
    case 'u':
      return scalarType('u32');
    case 'B':
      return withScalar(shape, 'bool');
    case 'I':
      return withScalar(shape, 'i32');
    case 'U':
      return withScalar(shape, 'u32');
    case 'C':
      return vectorType(rows, scalar);
    case 'R':
      return vectorType(shape.count, scalar);
    case 'X':
      return matrixType(rows, shape.count, scalar);
    default:
      return Number(letter) ? vectorType(Number(letter), scalar) : withScalar(shape, scalar);
  }
}
