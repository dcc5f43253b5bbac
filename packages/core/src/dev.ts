/** True in development and false in a production bundle, as decided by `process.env.NODE_ENV`. */
export const DEV: boolean = __DEV__;
