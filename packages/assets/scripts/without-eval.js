// Emscripten's bindings compile a function from text for each call between JavaScript and C++, which a
// Content-Security-Policy forbids without unsafe-eval. These closures make the same calls. Their text is pasted into the
// decoder's script, so they may use nothing but their parameters.

/** A function that calls C++. `types` are those of the result, of `this` and of each argument. */
function bindNativeCall(types, isMethod, invoke, target, runDestructors) {
  const inputTypes = types.slice(isMethod ? 1 : 2);
  const collectsDestructors = inputTypes.some((type) => type.destructorFunction === undefined);
  return function (...values) {
    const inputs = isMethod ? [this, ...values] : values;
    const destructors = collectsDestructors ? [] : null;
    const wired = inputTypes.map((type, index) => type.toWireType(destructors, inputs[index]));
    const result = invoke(target, ...wired);
    if (destructors) runDestructors(destructors);
    else for (const [index, type] of inputTypes.entries()) type.destructorFunction?.(wired[index]);
    return types[0].name === 'void' ? undefined : types[0].fromWireType(result);
  };
}

/** A function by which C++ calls JavaScript. */
function bindScriptCall(types, resultType, isConstructor, returnValue) {
  return (object, callee, destructors, firstArgument) => {
    let address = firstArgument;
    const values = types.map((type) => {
      const value = type.readValueFromPointer(address);
      address += type.argPackAdvance;
      return value;
    });
    const result = isConstructor ? new callee(...values) : callee.apply(object, values);
    return resultType.isVoid ? undefined : returnValue(resultType, destructors, result);
  };
}

const REPLACEMENTS = {
  'newFunc(Function,args)(...closureArgs)': `(${bindNativeCall})(argTypes,isClassMethodFunc,cppInvokerFunc,cppTargetFunc,runDestructors)`,
  'newFunc(Function,params)(...args)': `(${bindScriptCall})(types,retType,kind===1,emval_returnValue)`,
};

/** Rewrites a script that was built with Emscripten's embind, so that it compiles no code from text. */
export function withoutEval(script) {
  return Object.entries(REPLACEMENTS).reduce((code, [call, replacement]) => {
    if (!code.includes(call)) throw new Error(`The decoder no longer has "${call}". Update without-eval.js.`);
    return code.replace(call, () => replacement);
  }, script);
}
