// Passes the page's calls on to the API server, as the user. Only Trimtab's own kinds get through, so that the console is
// no way into the rest of the cluster, even for someone who has stolen a session.
import {
  BadRequestException,
  Body,
  Controller,
  Delete,
  Get,
  Param,
  Patch,
  Post,
  Query,
  UseGuards,
} from '@nestjs/common';
import { kindOf, trimtabKinds, type Manifest } from '@trimtab/console-core';
import type { Kind, KubeClient, KubeObject, ObjectRef } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { SignedIn, UsersClient } from '../sessions/signed-in.ts';
import { objectRef } from './names.ts';

const ownKind = z
  .enum(
    trimtabKinds.map(({ kind }) => kind),
    "the console handles only Trimtab's kinds",
  )
  .transform((kind) => kindOf({ kind }));

const manifest = z.looseObject({ metadata: objectRef.loose() });
const deletion = objectRef.extend({ uid: z.string() });

function placed<Ref extends ObjectRef>({ kind, namespaced }: Kind, ref: Ref): Ref {
  if (namespaced && ref.namespace === undefined) throw new BadRequestException(`A ${kind} needs a namespace.`);
  return ref;
}

@Controller('api/objects/:kind')
@UseGuards(SignedIn)
export class ObjectsController {
  @Get()
  get(
    @UsersClient() client: KubeClient,
    @Param('kind', { schema: ownKind }) kind: Kind,
    @Query({ schema: objectRef }) ref: ObjectRef,
  ): Promise<KubeObject> {
    return client.get(kind, placed(kind, ref));
  }

  @Post()
  create(
    @UsersClient() client: KubeClient,
    @Param('kind', { schema: ownKind }) kind: Kind<KubeObject, Manifest>,
    @Body({ schema: manifest }) body: Manifest,
  ): Promise<KubeObject> {
    return client.create(kind, { ...body, metadata: placed(kind, body.metadata) });
  }

  @Patch()
  patch(
    @UsersClient() client: KubeClient,
    @Param('kind', { schema: ownKind }) kind: Kind,
    @Query({ schema: objectRef }) ref: ObjectRef,
    @Body({ schema: z.looseObject({}) }) patch: object,
  ): Promise<KubeObject> {
    return client.patch(kind, placed(kind, ref), patch);
  }

  @Delete()
  async delete(
    @UsersClient() client: KubeClient,
    @Param('kind', { schema: ownKind }) kind: Kind,
    @Query({ schema: deletion }) { uid, ...ref }: z.infer<typeof deletion>,
  ): Promise<{ deleted: boolean }> {
    return { deleted: await client.delete(kind, placed(kind, ref), { uid }) };
  }
}
