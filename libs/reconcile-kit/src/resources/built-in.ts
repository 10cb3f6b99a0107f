import type * as models from '@kubernetes/client-node';
import { defineKind, type Kind, type Manifest } from './kind.ts';
import type { KubeObject, Wire } from './objects.ts';

type Body<Model> = Omit<Wire<Model>, 'apiVersion' | 'kind' | 'metadata'>;
type BuiltIn<Model> = Kind<KubeObject & Body<Model>, Manifest<Body<Model>>>;

function namespaced<Model>(apiVersion: string, kind: string, plural: string): BuiltIn<Model> {
  return defineKind({ apiVersion, kind, plural, namespaced: true });
}

function clusterWide<Model>(apiVersion: string, kind: string, plural: string): BuiltIn<Model> {
  return defineKind({ apiVersion, kind, plural, namespaced: false });
}

/** The built-in kinds that controllers use most. Declare any other with `defineKind`. */
export const kinds = {
  ConfigMap: namespaced<models.V1ConfigMap>('v1', 'ConfigMap', 'configmaps'),
  Event: namespaced<models.CoreV1Event>('v1', 'Event', 'events'),
  Namespace: clusterWide<models.V1Namespace>('v1', 'Namespace', 'namespaces'),
  Node: clusterWide<models.V1Node>('v1', 'Node', 'nodes'),
  PersistentVolumeClaim: namespaced<models.V1PersistentVolumeClaim>(
    'v1',
    'PersistentVolumeClaim',
    'persistentvolumeclaims',
  ),
  Pod: namespaced<models.V1Pod>('v1', 'Pod', 'pods'),
  Secret: namespaced<models.V1Secret>('v1', 'Secret', 'secrets'),
  Service: namespaced<models.V1Service>('v1', 'Service', 'services'),
  ServiceAccount: namespaced<models.V1ServiceAccount>('v1', 'ServiceAccount', 'serviceaccounts'),
  CustomResourceDefinition: clusterWide<models.V1CustomResourceDefinition>(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'customresourcedefinitions',
  ),
  DaemonSet: namespaced<models.V1DaemonSet>('apps/v1', 'DaemonSet', 'daemonsets'),
  Deployment: namespaced<models.V1Deployment>('apps/v1', 'Deployment', 'deployments'),
  ReplicaSet: namespaced<models.V1ReplicaSet>('apps/v1', 'ReplicaSet', 'replicasets'),
  StatefulSet: namespaced<models.V1StatefulSet>('apps/v1', 'StatefulSet', 'statefulsets'),
  TokenReview: clusterWide<models.V1TokenReview>('authentication.k8s.io/v1', 'TokenReview', 'tokenreviews'),
  SubjectAccessReview: clusterWide<models.V1SubjectAccessReview>(
    'authorization.k8s.io/v1',
    'SubjectAccessReview',
    'subjectaccessreviews',
  ),
  Job: namespaced<models.V1Job>('batch/v1', 'Job', 'jobs'),
  Lease: namespaced<models.V1Lease>('coordination.k8s.io/v1', 'Lease', 'leases'),
  EndpointSlice: namespaced<models.V1EndpointSlice>('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices'),
  Ingress: namespaced<models.V1Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses'),
  NetworkPolicy: namespaced<models.V1NetworkPolicy>('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'),
  PodDisruptionBudget: namespaced<models.V1PodDisruptionBudget>(
    'policy/v1',
    'PodDisruptionBudget',
    'poddisruptionbudgets',
  ),
  ClusterRole: clusterWide<models.V1ClusterRole>('rbac.authorization.k8s.io/v1', 'ClusterRole', 'clusterroles'),
  ClusterRoleBinding: clusterWide<models.V1ClusterRoleBinding>(
    'rbac.authorization.k8s.io/v1',
    'ClusterRoleBinding',
    'clusterrolebindings',
  ),
  Role: namespaced<models.V1Role>('rbac.authorization.k8s.io/v1', 'Role', 'roles'),
  RoleBinding: namespaced<models.V1RoleBinding>('rbac.authorization.k8s.io/v1', 'RoleBinding', 'rolebindings'),
  StorageClass: clusterWide<models.V1StorageClass>('storage.k8s.io/v1', 'StorageClass', 'storageclasses'),
};
