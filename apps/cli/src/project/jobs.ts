export { backup, clone, create, remove, restore, switchover } from './changes.ts';
export { env, proxy, psql } from './connect.ts';
export { list } from './list.ts';
export { logs } from './logs.ts';
