import { isIP } from 'node:net';
import { portSetting } from '@trimtab/controller-host';
import { z } from 'zod';

const address = z.string().refine((text) => isIP(text) !== 0 && !text.includes('%'), 'must be an IP address');
const commaSeparated = z.string().transform((text) => text.split(',').map((entry) => entry.trim()));

export const settings = z
  .object({
    /** A Service with no selector, in the controller's namespace. Pods use its address, and the leader points it at itself. */
    PRIMARY_SERVICE: z.string().optional(),
    /** One address, or on a dual-stack cluster one of each family. */
    POD_IP: commaSeparated.pipe(z.array(address)).optional(),
    /** Where pods reach the controller if there is no such Service. */
    PRIMARY_ADDRESS: address.default('127.0.0.1'),
    PRIMARY_PORTS: commaSeparated
      .pipe(
        z
          .array(portSetting.pipe(z.int().min(1)))
          .refine((ports) => new Set(ports).size === ports.length, 'must differ'),
      )
      .default([5353, 5354]),
    /** A zone with no `instanceNamespaces` then matches only the instances of its own namespace. */
    REQUIRE_INSTANCE_NAMESPACES: z.stringbool().default(false),
    /** Leaves the user and group ids of BIND's pods to OpenShift, which refuses fixed ones. */
    OPENSHIFT: z.stringbool().default(false),
  })
  .refine(({ PRIMARY_SERVICE, POD_IP }) => PRIMARY_SERVICE === undefined || POD_IP !== undefined, {
    path: ['POD_IP'],
    error: 'is needed with PRIMARY_SERVICE',
  });

export type Settings = z.infer<typeof settings>;
