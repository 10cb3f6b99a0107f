// The source is written for Node 24. This gives an older Node the language's newer built-ins, such as iterator helpers.
if (parseInt(process.versions.node) < 24) await import('core-js/es/index.js');
