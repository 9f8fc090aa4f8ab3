// Reads a stranger's JSON into values of known types, as Go reads it into a struct.

/** The shape of a number that may be null. */
export const maybeNumber = /** @type {number | null} */ (null);

/**
 * @param {string} text
 * @returns {unknown}
 */
export function parseJSON(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("it is cut short, or is not JSON");
  }
}

/**
 * Returns a value with just the fields of a shape, which is an example of it: a list has one item.
 * What is absent becomes empty, and what has another type is refused.
 * @template T
 * @param {unknown} value
 * @param {T} shape
 * @returns {T}
 */
export function conform(value, shape) {
  return /** @type {T} */ (conformField(value, shape, "its content"));
}

/**
 * @param {unknown} given
 * @param {unknown} shape
 * @param {string} name
 * @returns {unknown}
 */
function conformField(given, shape, name) {
  if (Array.isArray(shape)) {
    const list = given ?? [];
    if (Array.isArray(list)) return list.map((item) => conformField(item, shape[0], name));
  } else if (shape !== null && typeof shape === "object") {
    const object = given ?? {};
    if (typeof object === "object" && !Array.isArray(object)) return conformObject(object, shape);
  } else if (given === undefined || given === null || typeof given === typeof (shape ?? 0)) {
    return given ?? shape;
  }
  throw new Error(`${name} is of the wrong type`);
}

/**
 * @param {Record<string, any>} object
 * @param {Record<string, any>} shape
 */
function conformObject(object, shape) {
  // Go would take "FILES" for "files", so the two verifiers could be shown different records.
  for (const name of Object.keys(object)) {
    if (Object.hasOwn(shape, name)) continue;
    if (Object.keys(shape).some((known) => known.toUpperCase() === name.normalize("NFKC").toUpperCase())) {
      throw new Error(`its field "${name}" is misspelt`);
    }
  }
  /** @type {Record<string, unknown>} */
  const result = {};
  for (const name of Object.keys(shape)) result[name] = conformField(object[name], shape[name], `its field "${name}"`);
  return result;
}
