import { conditionOf, type Project } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { OutsideLink } from '../navigation/link.tsx';

/** A project has the address also while Studio is switched off. Only a service that is on has a condition. */
export function StudioLink({ project }: { project: Project }): ReactNode {
  const url = project.status?.studioUrl;
  return url && conditionOf(project, 'StudioReady') ? <OutsideLink url={url} /> : 'Not running in this project';
}
