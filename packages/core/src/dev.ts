// The double negation lets a minifier fold the flag to a constant, which it then inlines wherever DEV is tested.

/** True in development and false in a production bundle, as decided by `process.env.NODE_ENV`. */
export const DEV: boolean = !!__DEV__;
