export const soaRecord = {
  primaryNs: 'ns1.example.net.',
  adminEmail: 'hostmaster.example.net.',
  serial: 1,
  refresh: 3600,
  retry: 600,
  expire: 604_800,
  negativeTtl: 60,
};
