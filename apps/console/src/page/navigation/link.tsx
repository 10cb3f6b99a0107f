import { Anchor } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { Resource } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { destinationOf, type Destination } from './paths.ts';

export function TextLink({ to, search, children }: Destination & { children: ReactNode }): ReactNode {
  return (
    <Anchor inherit fw={600} renderRoot={(props) => <Link to={to} search={search ?? {}} {...props} />}>
      {children}
    </Anchor>
  );
}

export function ObjectLink({ object, children }: { object: Resource; children?: ReactNode }): ReactNode {
  const destination = destinationOf(object);
  const text = children ?? object.metadata.name;
  return destination ? <TextLink {...destination}>{text}</TextLink> : <b>{text}</b>;
}

/** A URL from a status, which someone else may have written: `javascript:` must never become a link. */
export function OutsideLink({ url }: { url: string }): ReactNode {
  if (!/^https?:\/\//.test(url)) return url;
  return (
    <Anchor inherit href={url} target="_blank" rel="noreferrer" underline="always">
      {url}
    </Anchor>
  );
}
