import type { Crd } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';

interface FluxObject {
  kind: string;
}

type FluxCrd = FluxObject & Crd & { spec: { names: { kind: string } } };

/** What Flux installs for its sources and notifications. With no `--version`, it prints the manifests built into it. */
export async function fluxInstallation(): Promise<FluxObject[]> {
  const { stdout } = await execa`flux install --export --components=source-controller,notification-controller`;
  return parseAllDocuments(stdout).flatMap((document) => (document.toJS() as FluxObject | null) ?? []);
}

/** Flux's own CRDs, by kind. */
export async function fluxCrds(): Promise<Record<string, Crd>> {
  const objects = await fluxInstallation();
  const crds = objects.filter((object): object is FluxCrd => object.kind === 'CustomResourceDefinition');
  return Object.fromEntries(crds.map((crd) => [crd.spec.names.kind, crd]));
}
