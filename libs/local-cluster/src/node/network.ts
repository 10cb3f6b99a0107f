// The node's addresses. They exist only inside its network namespace.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '@trimtab/test-kit/servers';

type IpFamily = 'IPv4' | 'IPv6';
/** One family, or both for a dual-stack cluster. The first is the primary, which a Service gets unless it asks. */
export type IpFamilies = readonly [IpFamily, ...IpFamily[]];

interface FamilyNetwork {
  nodeAddress: string;
  podRange: string;
  serviceRange: string;
  defaultRoute: string;
}

const familiesFile = 'ip-families.json';

const networks: Record<IpFamily, FamilyNetwork> = {
  IPv4: {
    nodeAddress: '10.213.0.1',
    podRange: '10.214.0.0/24',
    serviceRange: '10.215.0.0/16',
    defaultRoute: '0.0.0.0/0',
  },
  IPv6: {
    nodeAddress: 'fd00:213::1',
    podRange: 'fd00:214::/64',
    serviceRange: 'fd00:215::/112',
    defaultRoute: '::/0',
  },
};

/** The address of a node that has IPv4, as the default one does. `LocalNode.address` holds for any node. */
export const nodeAddress: string = networks.IPv4.nodeAddress;

/** One entry for each family, the primary first. */
export type NodeNetwork = readonly [FamilyNetwork, ...FamilyNetwork[]];

/** The families are kept in the state folder, because the node's supervisor and its clients are other processes. */
export function saveIpFamilies(folder: string, families: IpFamilies): void {
  writePrivateFile(join(folder, familiesFile), JSON.stringify(families));
}

/** The network of the node whose state is in this folder. */
export function networkOf(folder: string): NodeNetwork {
  const file = join(folder, familiesFile);
  // A node that an earlier version started has no such file.
  const [primary, ...others]: IpFamilies = existsSync(file)
    ? (JSON.parse(readFileSync(file, 'utf8')) as IpFamilies)
    : ['IPv4'];
  return [networks[primary], ...others.map((family) => networks[family])];
}

/** One field of each family, as Kubernetes' flags take it. */
export function commaSeparated(network: NodeNetwork, field: keyof FamilyNetwork): string {
  return network.map((family) => family[field]).join(',');
}
