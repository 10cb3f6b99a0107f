import { SSM, type Parameter } from '@aws-sdk/client-ssm';
import { allPages, sdkCall } from '../sdk-calls.ts';
import { ownerTag, unlessRefused, type Connection, type Store, type StoreContext, type Stored } from '../store.ts';
import { awsError, awsTags, ownerIn, type AwsAccount } from './account.ts';

interface Found extends Stored {
  readonly isEncrypted: boolean;
}

const namesPerRead = 10;

export function connectParameterStore({ account, options }: AwsAccount): Connection {
  const client = new SSM(options);
  return { account, open: (context) => parameterStore(client, context) };
}

function parameterStore(client: SSM, { marks, call: limited }: StoreContext): Store<Found> {
  const call = sdkCall(limited, awsError);
  const resource = (ResourceId: string) => ({ ResourceType: 'Parameter', ResourceId }) as const;

  async function parametersOf(Names: string[]): Promise<Parameter[]> {
    const { Parameters = [] } = await call('read', (abortSignal) =>
      client.getParameters({ Names, WithDecryption: true }, { abortSignal }),
    );
    return Parameters;
  }

  async function kmsKeyOf(name: string): Promise<string | undefined> {
    const ParameterFilters = [{ Key: 'Name', Option: 'Equals', Values: [name] }];
    // A filtered listing may begin with empty pages.
    const [found] = await allPages(async (NextToken) => {
      const page = await call('read', (abortSignal) =>
        client.describeParameters({ ParameterFilters, NextToken, MaxResults: 50 }, { abortSignal }),
      );
      return { items: page.Parameters ?? [], next: page.NextToken };
    });
    return found?.KeyId;
  }

  return {
    async read(name) {
      const [found] = await parametersOf([name]);
      if (found === undefined) return undefined;
      const { TagList } = await call('read', (abortSignal) =>
        client.listTagsForResource(resource(name), { abortSignal }),
      );
      return { value: found.Value, isEncrypted: found.Type === 'SecureString', owner: ownerIn(TagList) };
    },
    async readValues(names) {
      const found: Parameter[] = [];
      for (let start = 0; start < names.length; start += namesPerRead) {
        found.push(...((await parametersOf(names.slice(start, start + namesPerRead)).catch(unlessRefused)) ?? []));
      }
      return new Map(found.map(({ Name = '', Value }) => [Name, Value]));
    },
    async create(Name, Value) {
      await call('write', (abortSignal) =>
        client.putParameter({ Name, Value, Type: 'String', Tags: awsTags(marks) }, { abortSignal }),
      );
    },
    async update(Name, Value, { isEncrypted }) {
      // With no key named, AWS would encrypt the new value with the account's default one.
      const kept = isEncrypted ? ({ Type: 'SecureString', KeyId: await kmsKeyOf(Name) } as const) : {};
      await call('write', (abortSignal) =>
        client.putParameter({ Name, Value, Overwrite: true, ...kept }, { abortSignal }),
      );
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
