// What the page needs of a project beyond its objects.
import { Controller, Get, NotFoundException, Query, UseGuards } from '@nestjs/common';
import { readKeys, SupabaseInstance, SupabaseProject, type Project, type ProjectKeys } from '@trimtab/console-core';
import { kinds, objectPath, withQuery, type KubeClient, type ObjectRef } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { SignedIn, UsersClient } from '../sessions/signed-in.ts';
import { objectName, objectRef } from './names.ts';

const logQuery = z.object({
  namespace: objectName,
  name: objectName,
  container: objectName,
  previous: z.stringbool().default(false),
});

const logLimits = { tailLines: 500, limitBytes: 2 * 2 ** 20 };

@Controller('api')
@UseGuards(SignedIn)
export class ProjectsController {
  /** The one route that reads a Secret. With no namespace, the name is an instance's. */
  @Get('keys')
  async keys(@UsersClient() client: KubeClient, @Query({ schema: objectRef }) ref: ObjectRef): Promise<ProjectKeys> {
    const project = await client.get<Project>(ref.namespace ? SupabaseProject : SupabaseInstance, ref);
    const keys = await readKeys(client, project);
    if (!keys) throw new NotFoundException(`${ref.name} has no keys yet.`);
    return keys;
  }

  @Get('log')
  async log(
    @UsersClient() client: KubeClient,
    @Query({ schema: logQuery }) { container, previous, ...pod }: z.infer<typeof logQuery>,
  ): Promise<{ text: string }> {
    const path = withQuery(objectPath(kinds.Pod, pod, 'log'), { container, previous, ...logLimits });
    return { text: await client.text({ method: 'GET', path }) };
  }
}
