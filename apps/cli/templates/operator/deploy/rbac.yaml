# Generated from src/ by `npm run manifests`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: widget-operator
  namespace: widget-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: widget-operator-system:widget-operator
  namespace: widget-operator-system
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: widget-operator-system:widget-operator
  namespace: widget-operator-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: widget-operator-system:widget-operator
subjects:
  - kind: ServiceAccount
    name: widget-operator
    namespace: widget-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: widget-operator-system:widget-operator
rules:
  - apiGroups:
      - example.com
    resources:
      - widgets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - example.com
    resources:
      - widgets/status
    verbs:
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: widget-operator-system:widget-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: widget-operator-system:widget-operator
subjects:
  - kind: ServiceAccount
    name: widget-operator
    namespace: widget-operator-system
