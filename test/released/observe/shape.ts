/** The keys of the objects at these paths are a user's data, such as file names, so each is written as `*`. */
const MAPS = [
  /^ia test $/,
  /^GET \/sessions 200 $/,
  /\.(alert_vars|keyExports|importBaseline|actual_variables|expected_variables|properties|texts)$/,
  /^ia_test answers \.result\.(report|uncovered)$/,
  /\.events\[\]\.outputs$/,
];

/** A program may branch on the values of these keys. Other strings are a user's data or prose. */
const ENUM_KEYS = new Set(
  `action actual_outcome baseSource edit expected_outcome intent kind level match_method mode moduleKind outcome owner phase
  read resolution rule severity shell stage state status system task urgency verdict via web wiki_query_mode`.split(
    /\s+/,
  ),
);

function typeOf(value) {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function* walk(subject, path, value) {
  yield { path, value };
  if (Array.isArray(value)) {
    for (const item of value) yield* walk(subject, `${path}[]`, item);
  } else if (typeOf(value) === 'object') {
    const isMap = MAPS.some((pattern) => pattern.test(`${subject} ${path}`));
    for (const [key, item] of Object.entries(value))
      if (item !== undefined) yield* walk(subject, `${path}.${isMap ? '*' : key}`, item);
  }
}

/** Returns a fact for each key in a JSON value, such as `fault list .sessions[].id string`. */
export function keyFacts(subject, json) {
  return [...walk(subject, '', json)].map(({ path, value }) => `${subject} ${path || '.'} ${typeOf(value)}`);
}

/** Returns a fact for each enum value in a JSON value, such as `fault list .sessions[].state = waiting`. */
export function enumFacts(subject, json) {
  return [...walk(subject, '', json)]
    .filter(({ path, value }) => ENUM_KEYS.has(path.split('.').at(-1)) && typeof value === 'string')
    .filter(({ value }) => /^[a-z][\w-]*$/i.test(value))
    .map(({ path, value }) => `${subject} ${path} = ${value}`);
}

export const shapeFacts = (subject, json) => [...keyFacts(subject, json), ...enumFacts(subject, json)];
