{{- if and (not .Chart.IsRoot) (.Values.flux).networkPolicy }}
{{ include "trimtab.fluxNetworkPolicy" (list . "source-controller") }}
{{- end }}
