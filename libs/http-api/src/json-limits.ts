/**
 * A limit in bytes does not bound the cost of parsing: `{},` is three bytes on the wire and dozens in memory.
 * The largest real body is a delivery of 5,000 alerts, with 15,000 objects and a few dozen labels in each alert.
 */
const jsonLimits = { depth: 64, containers: 50_000, values: 500_000 };

const [quote, backslash, comma, openList, closeList, openObject, closeObject] = Buffer.from('"\\,[]{}');

/**
 * Says which limit a JSON text passes, if any. It builds nothing, and stops at the first byte that is too much.
 * Whether the text is JSON at all is left to the parser.
 */
export function exceededJsonLimit(json: Uint8Array, limits = jsonLimits): string | undefined {
  let [depth, containers, values, isInString] = [0, 0, 1, false];
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (isInString) {
      if (byte === backslash) index++;
      else if (byte === quote) isInString = false;
    } else if (byte === quote) {
      isInString = true;
    } else if (byte === closeList || byte === closeObject) {
      depth--;
    } else if (byte === openList || byte === openObject) {
      if (++depth > limits.depth) return `at most ${limits.depth} levels of nesting`;
      if (++containers > limits.containers) return `at most ${limits.containers} objects and lists`;
    } else if (byte === comma && ++values > limits.values) {
      // A comma adds one to the innermost values: scalars, and objects or lists that are empty.
      return `at most ${limits.values} values`;
    }
  }
  return undefined;
}
