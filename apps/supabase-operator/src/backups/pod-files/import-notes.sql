-- Prints what an imported database has, but cannot use as it is.
select $$select format('the schedule of %s pg_cron jobs: they are switched off', count(*)) from cron.job where active having count(*) > 0$$
where to_regclass('cron.job') is not null \gexec
select $$select format('the files of %s objects in Storage', count(*)) from storage.objects having count(*) > 0$$
where to_regclass('storage.objects') is not null \gexec
select $$select format('the root key of %s secrets in Vault, unless keys.secretRef gave it', count(*)) from vault.secrets having count(*) > 0$$
where to_regclass('vault.secrets') is not null \gexec
