// Installs the last release, fills it, and upgrades it to the working tree. All parts share that one upgrade.
import './upgrade/accounts.ts';
import './upgrade/dns.ts';
import './upgrade/metrics.ts';
import './upgrade/project.ts';
import './upgrade/secrets.ts';
import './upgrade/signals.ts';
