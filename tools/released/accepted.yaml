# What the check finds narrowed since the release, and why that breaks nobody. See docs/compatibility.md.

- reason: The chart refuses, at install, values of these settings with which the controller stopped at its start.
  findings:
    - 'values.….settings.CROSS_NAMESPACE_SOURCES: has the …'
    - 'values.….settings.SUPABASE_CHART_VERSION: has the …'
    - 'values.….settings.INGRESS_TLS: has the …'
    - 'values.….settings.DB_SSLMODE: has the …'

- reason: A misspelt field in the components' defaults either stopped the operator at its start, or had no effect.
  findings:
    - 'values.supabase-operator.settings.COMPONENT_DEFAULTS: has the …'

- reason: The setting takes one address as before, or one of each IP family. Only its parsed form is a list now.
  findings:
    - 'dns-zone-controller.settings.parsed.POD_IP…: no longer takes the type …'
