import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { Store } from './store.ts';

const object = (name, version, uid = name) => ({ metadata: { name, uid, resourceVersion: String(version) } });

function recordingStore() {
  const changes = [];
  const store = new Store((batch) => changes.push(...batch));
  const told = () => changes.splice(0).map(({ type, object }) => `${type} ${object.metadata.uid}`);
  return { store, changes, told };
}

describe('the store', () => {
  it('finds on a relist what went, what changed, and what was replaced under its name', () => {
    const { store, told } = recordingStore();
    store.completeList([object('same', 1), object('gone', 2), object('edited', 3), object('reborn', 4)], '4');
    told();
    store.completeList([object('same', 1), object('edited', 5), object('reborn', 7, 'reborn-again')], '7');
    expect(told()).toEqual(['deleted gone', 'updated edited', 'deleted reborn', 'added reborn-again']);
  });

  it('follows a list whose versions have gone back, as after a restore of etcd', () => {
    const { store } = recordingStore();
    store.completeList([], '100');
    store.takeAnswer(object('a', 101));
    store.beginList();
    store.completeList([object('a', 7)], '9');
    expect([...store.objects.values()]).toEqual([object('a', 7)]);
  });

  it('in any order of events, answers and relists: never goes back, and ends as the server does', async () => {
    const step = fc.tuple(fc.constantFrom('write', 'write', 'delete', 'event', 'answer', 'list'), fc.nat(2), fc.nat());
    const property = fc.property(fc.array(step, { maxLength: 50, size: 'max' }), (script) => {
      const { store, changes } = recordingStore();
      const server = new Map();
      const history = [];
      const answers = [];
      let listing;
      const deliver = () => store.takeEvent(...history[Number(store.version)]);
      store.completeList([], '0');

      for (const [action, key, pick] of script) {
        const [name, version] = [`key-${key}`, history.length + 1];
        const uid = server.get(name)?.metadata.uid;
        if (action === 'write') {
          server.set(name, object(name, version, uid ?? `uid-${version}`));
          history.push([uid ? 'MODIFIED' : 'ADDED', server.get(name)]);
          answers.push(server.get(name));
        }
        if (action === 'delete' && server.delete(name)) history.push(['DELETED', object(name, version, uid)]);
        if (action === 'event' && !listing && Number(store.version) < history.length) deliver();
        if (action === 'answer' && answers.length > 0) store.takeAnswer(answers.splice(pick % answers.length, 1)[0]);
        if (action === 'list') {
          if (listing) store.completeList(...listing);
          else store.beginList();
          listing = listing ? undefined : [[...server.values()], String(history.length)];
        }
      }
      if (listing) store.completeList(...listing);
      while (Number(store.version) < history.length) deliver();

      expect(store.objects).toEqual(server);
      const arrivals = changes.filter(({ type }) => type !== 'deleted').map(({ object }) => object.metadata);
      for (const ofKey of Map.groupBy(arrivals, ({ name }) => name).values()) {
        const versions = ofKey.map(({ resourceVersion }) => Number(resourceVersion));
        expect(versions).toEqual([...new Set(versions)].sort((left, right) => left - right));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
