/** How often a subtree has entered a scene. */
export const arrivals = { count: 0 };
