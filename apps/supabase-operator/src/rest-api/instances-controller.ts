import { Body, Controller, Delete, Get, Inject, Param, Post, Query, StreamableFile } from '@nestjs/common';
import { Manager } from '@trimtab/reconcile-kit';
import { Needs } from './access-guard.ts';
import * as bodies from './bodies.ts';
import type { Of } from './bodies.ts';
import { instanceLogs } from './instance-logs.ts';
import { Instances } from './instances.ts';
import { Answers, AnswersText, Refuses, underBothPrefixes } from './routes.ts';
import { instanceView } from './views.ts';

const missing = { 404: 'No such instance' };

@Controller(underBothPrefixes('instances'))
export class InstancesController {
  @Inject(Instances) private readonly instances!: Instances;
  @Inject(Manager) private readonly manager!: Manager;

  @Post()
  @Needs('create')
  @Answers(202, 'Create an instance', bodies.createdInstanceBody)
  @Refuses({ 400: 'A missing or bad name', 409: 'The name is taken' })
  async create(
    @Body({ schema: bodies.instanceRequest }) body: Of<typeof bodies.instanceRequest>,
  ): Promise<Of<typeof bodies.createdInstanceBody>> {
    const instance = await this.instances.create(body.name, body.export_credentials_to);
    return { instance: instanceView(instance), message: 'Instance provisioning started' };
  }

  @Get()
  @Needs('list')
  @Answers(200, 'List all instances', bodies.instanceListBody)
  async list(): Promise<Of<typeof bodies.instanceListBody>> {
    const instances = await this.instances.list();
    return { instances: instances.map(instanceView), count: instances.length };
  }

  @Get(':name')
  @Needs('get')
  @Answers(200, 'Show an instance', bodies.instanceBody)
  @Refuses(missing)
  async show(@Param('name') name: string): Promise<Of<typeof bodies.instanceBody>> {
    return { instance: instanceView(await this.instances.get(name)) };
  }

  @Delete(':name')
  @Needs('delete')
  @Answers(202, 'Delete an instance and, unless its deletionPolicy is Retain, its data', bodies.messageBody)
  @Refuses(missing)
  async delete(@Param('name') name: string): Promise<Of<typeof bodies.messageBody>> {
    await this.instances.delete(name);
    return { message: 'Instance deletion started' };
  }

  @Post(':name/start')
  @Needs('patch')
  @Answers(200, 'Start a stopped instance', bodies.startedBody)
  @Refuses({ ...missing, 409: 'It is not stopped' })
  async start(@Param('name') name: string): Promise<Of<typeof bodies.startedBody>> {
    await this.instances.setPaused(name, false);
    return { message: 'Instance start initiated', status: 'Starting' };
  }

  @Post(':name/stop')
  @Needs('patch')
  @Answers(200, "Stop an instance's pods, and keep its data", bodies.stoppedBody)
  @Refuses({ ...missing, 409: 'It is already stopped' })
  async stop(@Param('name') name: string): Promise<Of<typeof bodies.stoppedBody>> {
    await this.instances.setPaused(name, true);
    return { message: 'Instance stop initiated', status: 'Stopped' };
  }

  @Post(':name/restart')
  @Needs('patch')
  @Answers(200, "Roll an instance's Deployments, which leaves its database running", bodies.restartedBody)
  @Refuses({ ...missing, 500: 'It has no Deployments yet' })
  async restart(@Param('name') name: string): Promise<Of<typeof bodies.restartedBody>> {
    return {
      message: 'Instance restart initiated',
      status: 'Restarting',
      restarted: await this.instances.restart(name),
    };
  }

  @Get(':name/logs')
  @Needs('get', 'log')
  @AnswersText("Read the logs of an instance's containers")
  @Refuses({ ...missing, 400: 'Too many lines' })
  async logs(
    @Param('name') name: string,
    @Query({ schema: bodies.logsQuery }) { lines }: Of<typeof bodies.logsQuery>,
  ): Promise<StreamableFile> {
    const text = await instanceLogs(this.manager.client, await this.instances.get(name), lines);
    return new StreamableFile(text, { type: 'text/plain; charset=utf-8' });
  }
}
