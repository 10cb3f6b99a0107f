import { describe, expect, it } from '@jest/globals';
import { celRules, defineResource, toCrd } from '@trimtab/reconcile-kit';
import { Command } from 'commander';
import { z } from 'zod';
import { breaks, unsettled } from './breaks.ts';
import { readHelp } from './describe-commands.ts';
import { describeCrd, withDefaults } from './describe-files.ts';
import { describeOpenApi } from './describe-routes.ts';
import { describeSettings } from './describe-settings.ts';

const found = (released, current) => [...breaks(released, current)];
const [text, count] = [z.string(), z.int()];

describe('a CRD', () => {
  const names = { group: 'example.com', version: 'v1', kind: 'Widget', plural: 'widgets', shortNames: ['w'] };
  const crd = (options) => describeCrd(toCrd(defineResource({ ...names, spec: z.object({}), ...options })));
  const withField = (field) => crd({ spec: z.object({ field }) });
  const rule = (source) => text.meta(celRules([source, 'is too long']));

  const narrowed = [
    [z.union([text, count]), text, 'field: no longer takes the type integer'],
    [z.number(), count, 'field: no longer takes the type number'],
    [text.nullable(), text, 'field: no longer takes the type null'],
    [z.enum(['a', 'b']), z.enum(['a']), 'field: no longer takes b'],
    [text, z.enum(['a']), 'field: takes only ["a"]'],
    [count.min(1), count.min(2), 'field: has the minimum 2'],
    [count.max(9), count.max(8), 'field: has the maximum 8'],
    [text, text.min(1), 'field: has the minLength 1'],
    [text.max(9), text.max(8), 'field: has the maxLength 8'],
    [z.array(text), z.array(text).max(3), 'field: has the maxItems 3'],
    [text, text.regex(/^a/), 'field: has the pattern ^a'],
    [text, rule('size(self) < 9'), 'field: has the rule '],
    [text.optional(), text, 'field: is required'],
    [z.array(text), z.array(text.max(1)), 'field[]: has the maxLength 1'],
    [z.record(text, text), z.record(text, text.max(1)), 'field.*: has the maxLength 1'],
    [z.object({ a: text.optional() }), z.object({}), 'field.a: is removed'],
    [z.looseObject({}), z.object({}), 'field: drops unknown fields'],
  ];

  it.each(narrowed.map(([wide, narrow, finding]) => ({ wide, narrow, finding })))(
    'fails with "$finding", and passes the other way round',
    ({ wide, narrow, finding }) => {
      expect(found(withField(wide), withField(narrow))).toEqual([expect.stringContaining(`v1.spec.${finding}`)]);
      expect(found(withField(narrow), withField(wide))).toEqual([]);
    },
  );

  it.each([
    [text.default('a'), text.default('b'), 'field: its default was a, and is b'],
    [text.default('a'), text.optional(), 'field: its default was a, and is gone'],
    [text.regex(/^a/), text.regex(/^b/), 'field: has the pattern ^b'],
    [rule('size(self) < 9'), rule('size(self) < 8'), '(is too long)'],
    [z.object({}), z.object({ a: text }), 'field.a: is required'],
    [z.looseObject({}), z.looseObject({ a: text.optional() }), 'for fields that were free-form'],
    [z.record(text, text), z.object({ a: text.optional() }), 'field: is no longer a map'],
  ])('fails for a changed field (%#)', (before, after, finding) => {
    expect(found(withField(before), withField(after))).toContainEqual(expect.stringContaining(finding));
  });

  it.each([
    [{ shortNames: undefined }, 'shortNames: w is removed'],
    [{ scope: 'Cluster' }, 'scope: was "Namespaced", and is "Cluster"'],
    [{ plural: 'gadgets' }, 'plural: was "widgets", and is "gadgets"'],
    [{ version: 'v2' }, 'v1: is removed'],
  ])('fails with %j', (options, finding) => {
    expect(found(crd({}), crd(options))).toEqual([finding]);
  });

  it('may restate a pattern as a rule', () => {
    const released = withField(text.regex(/^a\.b$/));
    expect(found(released, withField(rule('self.matches("^a[.]b$")')))).toEqual([]);
    expect(found(released, withField(rule('self.matches("^a[.]b$") && size(self) < 2')))).toHaveLength(1);
    expect(found(released, withField(rule('self.matches("^a[.]c$")')))).toHaveLength(1);
  });

  it('may gain names, columns, descriptions, and fields that are optional or have a default', () => {
    const spec = z.object({ field: text.describe('New words.'), a: text.optional(), b: count.default(1) });
    const more = { spec, shortNames: ['w', 'wid'], columns: [{ name: 'A', jsonPath: '.spec.a' }] };
    expect(found(withField(text), crd(more))).toEqual([]);
    expect(found(crd(more), crd({ ...more, columns: [] }))).toEqual(['v1.columns: A is removed']);
  });
});

describe("the chart's values", () => {
  const block = (properties, required = []) => ({ type: 'object', additionalProperties: false, properties, required });
  const values = (schema, defaults) => ({ takes: withDefaults(schema, defaults) });
  const released = values(block({ replicas: { type: 'integer' }, settings: {} }), { replicas: 1 });

  it('may gain a required block that the chart supplies', () => {
    const schema = block({ replicas: { type: 'integer' }, settings: {}, tls: block({}) }, ['tls']);
    expect(found(released, values(schema, { replicas: 1, tls: {} }))).toEqual([]);
    expect(found(released, values(schema, { replicas: 1 }))).toEqual(['.tls: is required']);
  });

  it('keep their names and defaults, and what was free stays free', () => {
    expect(found(released, values(block({ settings: {} }), {}))).toEqual(['.replicas: is removed']);
    const schema = block({ replicas: { type: 'integer' }, settings: block({ port: { type: 'integer' } }) });
    expect(found(released, values(schema, { replicas: 2 }))).toEqual([
      '.replicas: its default was 1, and is 2',
      expect.stringContaining('.settings: no longer takes the type array'),
      expect.stringMatching(/^.settings: has the schemas \w+ for fields that were free-form$/),
      '.settings: refuses unknown fields',
    ]);
  });
});

describe('a route', () => {
  const json = (type, io) => z.toJSONSchema(type, { io });
  const route = ({ path = '/widgets/{name}', status = 200, query = { lines: count }, ...bodies }) => {
    const { request = z.object({ size: count }), answer = z.object({ id: count }) } = bodies;
    const post = {
      parameters: Object.entries(query).map(([name, type]) => ({ name, in: 'query', schema: json(type, 'input') })),
      requestBody: { content: { 'application/json': { schema: json(request, 'input') } } },
      responses: { [status]: { content: { 'application/json': { schema: { $ref: '#/components/schemas/Answer' } } } } },
    };
    return describeOpenApi({
      paths: { [path]: { post } },
      components: { schemas: { Answer: json(answer, 'output') } },
    });
  };

  it.each([
    [{ path: '/gadgets/{name}' }, ': is removed'],
    [{ status: 201 }, '.200: is removed'],
    [{ query: {} }, '.query.lines: is removed'],
    [{ request: z.object({ size: count.max(5) }) }, '.body.size: has the maximum 5'],
    [{ request: z.object({ size: count, color: text }) }, '.body.color: is required'],
    [{ request: z.strictObject({ size: count }) }, '.body: refuses unknown fields'],
    [{ answer: z.object({}) }, '.200.id: is removed'],
    [{ answer: z.object({ id: count.optional() }) }, '.200.id: may be absent'],
    [{ answer: z.object({ id: count.nullable() }) }, '.200.id: may have the type null'],
  ])('fails for a change (%#)', (change, finding) => {
    expect(found(route({}), route(change))).toEqual([`POST /widgets/{}${finding}`]);
  });

  it('may take more, and answer with more', () => {
    const request = z.object({ size: z.union([count, text]), color: text.optional() });
    const more = { path: '/widgets/{id}', query: { lines: count, since: text }, request };
    expect(found(route({}), route({ ...more, answer: z.object({ id: count, name: text }) }))).toEqual([]);
  });
});

describe('settings', () => {
  const mode = (...modes) => text.toLowerCase().pipe(z.enum(modes)).default('a');
  const settings = (more) =>
    describeSettings(z.object({ MODE: mode('a', 'b'), TLS: z.stringbool().default(true), ...more }));

  it.each([
    [{ MODE: mode('a') }, 'parsed.MODE: no longer takes b'],
    [{ TLS: z.stringbool().default(false) }, 'parsed.TLS: its default was true, and is false'],
    [{ TOKEN: text }, '.TOKEN: is required'],
  ])('fail for a change (%#)', (change, finding) => {
    expect(found(settings({}), settings(change))).toEqual([finding]);
  });

  it('may be added and widened, but not removed', () => {
    const more = settings({ MODE: mode('a', 'b', 'c'), TOKEN: text.optional(), TTL: text.prefault('1h') });
    expect(found(settings({}), more)).toEqual([]);
    expect(found(more, settings({}))).toContain('.TOKEN: is removed');
  });
});

describe('a command', () => {
  const command = (usage, ...flags) =>
    readHelp(flags.reduce((up, flag) => up.option(flag, 'text'), new Command('up').arguments(usage)).helpInformation())
      .description;
  const released = command('<name>', '-f, --full', '--values <file...>');

  it.each([
    [['<name>', '--full', '--values <file...>'], 'flags: -f is removed'],
    [['<name>', '-f, --full <level>', '--values <file...>'], 'flags: --full is removed'],
    [['<name>', '-f, --full', '--values <file>'], 'flags: --values VALUE VALUE is removed'],
    [['<name> <region>', '-f, --full', '--values <file...>'], 'arguments: has the minItems 2'],
  ])('fails as %j', (definition, finding) => {
    expect(found(released, command(...definition))).toContain(finding);
  });

  it('may gain flags and optional arguments', () => {
    expect(found(released, command('<id> [region]', '-f, --full', '-v, --values <path...>', '--quiet'))).toEqual([]);
  });

  it('names its subcommands', () => {
    const program = new Command('trimtab');
    program.command('up').description('a description that is long enough to be wrapped. '.repeat(4));
    program.command('check-all');
    expect(readHelp(program.helpInformation()).subcommands).toEqual(['up', 'check-all']);
  });
});

it('lets metrics be added, but not removed or changed in kind', () => {
  const released = { runs_total: 'Counter', depth: 'Gauge' };
  expect(found(released, { ...released, age: 'Gauge' })).toEqual([]);
  expect(found(released, { depth: 'Counter' })).toEqual([
    'runs_total: is removed',
    'depth: was "Gauge", and is "Counter"',
  ]);
});

describe('the accepted narrowings', () => {
  const accepted = [{ reason: 'It never worked.', findings: ['crds.….size: has the minimum 1'] }];

  it('settle just what they name', () => {
    const others = ['crds.A.size: has the minimum 10', 'crds.A.sizes: is removed', 'crdsXA.size: has the minimum 1'];
    expect(unsettled(['crds.A.spec.size: has the minimum 1', ...others], accepted)).toEqual(others);
  });

  it('fail if one is not found', () => {
    expect(unsettled([], accepted)).toEqual([expect.stringContaining('no longer found: crds.….size')]);
  });
});
