import { z } from 'zod';

/** Any name that the API server might have. It judges the rest, in its own words. */
export const objectName = z.string().regex(/^(?!\.\.?$)[^/]{1,253}$/, 'a name has 1 to 253 characters, and no "/"');

export const objectRef = z.object({ namespace: objectName.optional(), name: objectName });
