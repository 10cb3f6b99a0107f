import { SSM } from '@aws-sdk/client-ssm';
import { allPages, sdkCall } from '../sdk-calls.ts';
import { ownerTag, unlessRefused, type Connection, type Store, type StoreContext } from '../store.ts';
import { awsError, awsTags, ownerIn, type AwsAccount } from './account.ts';

const namesPerRead = 10;

export function connectParameterStore({ account, options }: AwsAccount): Connection {
  const client = new SSM(options);
  return { account, open: (context) => parameterStore(client, context) };
}

function parameterStore(client: SSM, { marks, call: limited }: StoreContext): Store {
  const call = sdkCall(limited, awsError);
  const resource = (ResourceId: string) => ({ ResourceType: 'Parameter', ResourceId }) as const;

  async function valuesOf(Names: string[]): Promise<[string, string | undefined][]> {
    const { Parameters = [] } = await call('read', (abortSignal) =>
      client.getParameters({ Names, WithDecryption: true }, { abortSignal }),
    );
    return Parameters.map(({ Name = '', Value }) => [Name, Value]);
  }

  return {
    async read(name) {
      const [found] = await valuesOf([name]);
      if (found === undefined) return undefined;
      const { TagList } = await call('read', (abortSignal) =>
        client.listTagsForResource(resource(name), { abortSignal }),
      );
      return { value: found[1], owner: ownerIn(TagList) };
    },
    async readValues(names) {
      const values: [string, string | undefined][] = [];
      for (let start = 0; start < names.length; start += namesPerRead) {
        values.push(...((await valuesOf(names.slice(start, start + namesPerRead)).catch(unlessRefused)) ?? []));
      }
      return new Map(values);
    },
    async create(Name, Value) {
      await call('write', (abortSignal) =>
        client.putParameter({ Name, Value, Type: 'String', Tags: awsTags(marks) }, { abortSignal }),
      );
    },
    async update(Name, Value) {
      await call('write', (abortSignal) => client.putParameter({ Name, Value, Overwrite: true }, { abortSignal }));
    },
    async mark(name) {
      await call('write', (abortSignal) =>
        client.addTagsToResource({ ...resource(name), Tags: awsTags(marks) }, { abortSignal }),
      );
    },
    async remove(Name) {
      await call('write', (abortSignal) => client.deleteParameter({ Name }, { abortSignal }));
    },
    listOwned: () =>
      allPages(async (NextToken) => {
        const request = {
          NextToken,
          MaxResults: 50,
          ParameterFilters: [{ Key: `tag:${ownerTag}`, Values: [marks.owner] }],
        };
        const page = await call('read', (abortSignal) => client.describeParameters(request, { abortSignal }));
        return { items: (page.Parameters ?? []).flatMap(({ Name }) => Name ?? []), next: page.NextToken };
      }),
  };
}
