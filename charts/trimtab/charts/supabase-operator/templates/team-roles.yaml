# What Kubernetes' own roles let a team do with its projects. `admin` includes `edit`, and that includes `view`.
# Nobody gets the right to write a status. No project starts until a SupabaseClass is offered to its namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-projects-view
  labels: {app.kubernetes.io/part-of: trimtab, rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules:
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabaseprojects, supabaseprojectbackups, supabaserestores]
    verbs: [get, list, watch]
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaseprojects/log], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-projects-edit
  labels: {app.kubernetes.io/part-of: trimtab, rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
  - apiGroups: [supacontrol.qubitquilt.com]
    resources: [supabaseprojects, supabaseprojectbackups, supabaserestores]
    verbs: [create, update, patch, delete, deletecollection]
  - {apiGroups: [supacontrol.qubitquilt.com], resources: [supabaseprojects/portforward], verbs: [create]}
---
# The operator binds the next two in a project's own namespace, to whoever has `log` or `portforward` on the project.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-project-logs
  labels: {app.kubernetes.io/part-of: trimtab}
rules:
  - {apiGroups: [""], resources: [pods, services, events], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: trimtab-project-tunnel
  labels: {app.kubernetes.io/part-of: trimtab}
rules:
  - {apiGroups: [""], resources: [pods, services], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
