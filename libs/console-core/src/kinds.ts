// Generated from apps/*/src/api by `npm run generate`.
import type { Kind, KubeObject } from '@trimtab/reconcile-kit/objects';

const ClusterBind9Provider: Kind = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'ClusterBind9Provider',
  plural: 'clusterbind9providers',
  namespaced: false,
};

const Bind9Cluster: Kind = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'Bind9Cluster',
  plural: 'bind9clusters',
  namespaced: true,
};

const Bind9Instance: Kind = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'Bind9Instance',
  plural: 'bind9instances',
  namespaced: true,
};

export interface DNSZone extends KubeObject {
  spec: {
    zoneName: string;
    soaRecord: {
      primaryNs: string;
      adminEmail: string;
      serial: number;
      refresh: number;
      retry: number;
      expire: number;
      negativeTtl: number;
      ttl?: number;
      publishPrimaryNs?: boolean;
    };
    ttl?: number;
    nameServers?: { hostname: string; ipv4Address?: string; ipv6Address?: string }[];
    nameServerIps?: Record<string, string>;
    recordsFrom?: {
      selector: {
        matchLabels?: Record<string, string>;
        matchExpressions?: { key: string; operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist'; values?: string[] }[];
      };
    }[];
    endpointsFrom?: {
      kind: 'SupabaseInstance' | 'Ingress' | 'Service' | 'HTTPRoute' | 'DNSEndpoint';
      selector?: {
        matchLabels?: Record<string, string>;
        matchExpressions?: { key: string; operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist'; values?: string[] }[];
      };
      namespaceSelector?: {
        matchLabels?: Record<string, string>;
        matchExpressions?: { key: string; operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist'; values?: string[] }[];
      };
    }[];
    instances?: { name: string; namespace?: string }[];
    bind9InstancesFrom?: {
      selector: {
        matchLabels?: Record<string, string>;
        matchExpressions?: { key: string; operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist'; values?: string[] }[];
      };
    }[];
    instanceNamespaces?: string[];
    clusterRef?: string;
    clusterProviderRef?: string;
    dnssecPolicy?: string;
    dnssec?: {
      keySecretRef?: { name: string; key: string };
      rollover?: number;
      keyLifetime?: string;
      parentalAgents?: string[];
      parentDsTtl?: number;
    };
    dynamicUpdates?: { keySecretRef: { name: string }; names: string[]; types: string[] }[];
    secondaries?: { address: string; keySecretRef: { name: string } }[];
  };
  status?: {
    serial?: number;
    reservedSerial?: number;
    contentHash?: string;
    publishedApex?: {
      zoneName: string;
      soaRecord: {
        primaryNs: string;
        adminEmail: string;
        serial: number;
        refresh: number;
        retry: number;
        expire: number;
        negativeTtl: number;
        ttl?: number;
        publishPrimaryNs?: boolean;
      };
      ttl?: number;
      nameServers?: { hostname: string; ipv4Address?: string; ipv6Address?: string }[];
      nameServerIps?: Record<string, string>;
    };
    servedBy?: { apiVersion?: string; kind?: string; name: string; namespace?: string }[];
    bind9Instances?: {
      apiVersion?: string;
      kind?: string;
      name: string;
      namespace?: string;
      status?: 'Claimed' | 'Configured' | 'Failed' | 'Unclaimed';
      message?: string;
      lastReconciledAt?: string;
    }[];
    bind9InstancesCount?: number;
    selectionMethod?: 'explicit' | 'label-selector';
    selectedByInstance?: string;
    secondaryIps?: string[];
    records?: { apiVersion?: string; kind?: string; name: string; namespace?: string; recordName?: string }[];
    recordsCount?: number;
    recordCount?: number;
    delegation?: { hostname: string; addresses?: string[] }[];
    dnssec?: {
      signed: boolean;
      dsRecords?: string[];
      keyTag?: number;
      algorithm?: string;
      nextKeyRollover?: string;
      phase?: 'Introducing' | 'AwaitingNewDs' | 'Signed' | 'AwaitingNoDs';
      dnskeys?: string[];
      keyNumber?: number;
      signaturesExpireAt?: string;
      waitUntil?: string;
      longestTtl?: number;
      cachedUntil?: string;
      dsTtl?: number;
      lastKeyRollover?: string;
    };
    updateAddress?: string;
    transferAddress?: string;
    secondaries?: { address: string; state: 'Current' | 'Behind' | 'NoAnswer' }[];
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const DNSZone: Kind<DNSZone> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'DNSZone',
  plural: 'dnszones',
  namespaced: true,
};

export interface ARecord extends KubeObject {
  spec: { name: string; ttl?: number; ipv4Addresses?: string[]; ipv4Address?: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const ARecord: Kind<ARecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'ARecord',
  plural: 'arecords',
  namespaced: true,
};

export interface AAAARecord extends KubeObject {
  spec: { name: string; ttl?: number; ipv6Addresses?: string[]; ipv6Address?: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const AAAARecord: Kind<AAAARecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'AAAARecord',
  plural: 'aaaarecords',
  namespaced: true,
};

export interface CNAMERecord extends KubeObject {
  spec: { name: string; ttl?: number; target: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const CNAMERecord: Kind<CNAMERecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'CNAMERecord',
  plural: 'cnamerecords',
  namespaced: true,
};

export interface MXRecord extends KubeObject {
  spec: { name: string; ttl?: number; priority: number; mailServer: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const MXRecord: Kind<MXRecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'MXRecord',
  plural: 'mxrecords',
  namespaced: true,
};

export interface NSRecord extends KubeObject {
  spec: { name: string; ttl?: number; nameserver: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const NSRecord: Kind<NSRecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'NSRecord',
  plural: 'nsrecords',
  namespaced: true,
};

export interface TXTRecord extends KubeObject {
  spec: { name: string; ttl?: number; text: string[] };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const TXTRecord: Kind<TXTRecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'TXTRecord',
  plural: 'txtrecords',
  namespaced: true,
};

export interface SRVRecord extends KubeObject {
  spec: { name: string; ttl?: number; priority: number; weight: number; port: number; target: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SRVRecord: Kind<SRVRecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'SRVRecord',
  plural: 'srvrecords',
  namespaced: true,
};

export interface CAARecord extends KubeObject {
  spec: { name: string; ttl?: number; flags: number; tag: string; value: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const CAARecord: Kind<CAARecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'CAARecord',
  plural: 'caarecords',
  namespaced: true,
};

export interface PTRRecord extends KubeObject {
  spec: { name: string; ttl?: number; target: string };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const PTRRecord: Kind<PTRRecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'PTRRecord',
  plural: 'ptrrecords',
  namespaced: true,
};

export interface DNSRecord extends KubeObject {
  spec: { name: string; ttl?: number; type: string; values: string[] };
  status?: {
    zone?: string;
    zoneRef?: { apiVersion?: string; kind?: string; name: string; namespace?: string; zoneName?: string };
    publishedName?: string;
    recordHash?: string;
    lastUpdated?: string;
    addresses?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const DNSRecord: Kind<DNSRecord> = {
  apiVersion: 'bindy.firestoned.io/v1beta1',
  kind: 'DNSRecord',
  plural: 'dnsrecords',
  namespaced: true,
};

export interface SecretManagerConfig extends KubeObject {
  spec: {
    sourceRef: {
      name: string;
      namespace?: string;
      kind?: string;
      gitCredentials?: { name: string; namespace?: string };
    };
    provider: {
      type?: 'gcp' | 'aws' | 'azure' | 'vault' | 'kubernetes';
      gcp?: {
        projectId: string;
        location?: string;
        replicaLocations?: string[];
        auth?: {
          authType?: 'workloadIdentity' | 'WorkloadIdentity';
          serviceAccountEmail?: string;
          serviceAccountRef?: { name: string };
          audience?: string;
          secretRef?: { name: string; namespace?: string };
        };
      };
      aws?: {
        region: string;
        auth?: {
          authType?: 'irsa' | 'Irsa' | 'IRSA';
          roleArn?: string;
          serviceAccountRef?: { name: string };
          secretRef?: { name: string; namespace?: string };
        };
      };
      azure?: {
        vaultName: string;
        location?: string;
        auth?: {
          authType?: 'workloadIdentity' | 'WorkloadIdentity';
          clientId?: string;
          tenantId?: string;
          serviceAccountRef?: { name: string };
          secretRef?: { name: string; namespace?: string };
        };
      };
      vault?: {
        address: string;
        mount?: string;
        namespace?: string;
        caBundle?: string;
        auth: {
          tokenSecretRef?: { name: string; namespace?: string; key?: string };
          kubernetes?: { role: string; mount?: string; serviceAccountRef: { name: string } };
        };
      };
      kubernetes?: { secretName?: string; restartWorkloads?: boolean };
    };
    decryption?: {
      secretRef?: { name: string };
      aws?: {
        auth?: {
          authType?: 'irsa' | 'Irsa' | 'IRSA';
          roleArn?: string;
          serviceAccountRef?: { name: string };
          secretRef?: { name: string; namespace?: string };
        };
      };
      gcp?: {
        auth?: {
          authType?: 'workloadIdentity' | 'WorkloadIdentity';
          serviceAccountEmail?: string;
          serviceAccountRef?: { name: string };
          audience?: string;
          secretRef?: { name: string; namespace?: string };
        };
      };
      azure?: {
        vaultName: string;
        auth?: {
          authType?: 'workloadIdentity' | 'WorkloadIdentity';
          clientId?: string;
          tenantId?: string;
          serviceAccountRef?: { name: string };
          secretRef?: { name: string; namespace?: string };
        };
      };
      vault?: {
        address: string;
        namespace?: string;
        caBundle?: string;
        auth: {
          tokenSecretRef?: { name: string; namespace?: string; key?: string };
          kubernetes?: { role: string; mount?: string; serviceAccountRef: { name: string } };
        };
        mounts?: string[];
      };
    };
    secrets: {
      environment?: string;
      files?: {
        path: string;
        format?: 'yaml' | 'json' | 'dotenv' | 'ini' | 'binary';
        name?: string;
        groupBy?: 'key' | 'file';
        quotes?: 'keep' | 'strip';
      }[];
      quotes?: 'keep' | 'strip';
      basePath?: string;
      kustomizePath?: string;
      prefix?: string;
      suffix?: string;
    };
    configs?: {
      enabled?: boolean;
      store?: 'secretManager' | 'SecretManager' | 'parameterManager' | 'ParameterManager';
      parameterPath?: string;
      syntax?: 'literal' | 'java';
      appConfigEndpoint?: string;
    };
    reconcileInterval?: string;
    diffDiscovery?: boolean;
    triggerUpdate?: boolean;
    overwriteUnmanaged?: boolean;
    prune?: boolean;
    pruneLimit?: number;
    deletionPolicy?: 'Retain' | 'Delete';
    suspend?: boolean;
    suspendGitPulls?: boolean;
    notifications?: {
      fluxcd?: { providerRef: { name: string; namespace?: string } };
      argocd?: { subscriptions: { trigger: string; service: string; channel: string }[] };
    };
    gitRepositoryPullInterval?: string;
    otel?: {
      type: 'otlp' | 'Otlp' | 'datadog' | 'Datadog';
      endpoint?: string;
      serviceName?: string;
      serviceVersion?: string;
      environment?: string;
      site?: string;
      apiKey?: string;
    };
    logging?: {
      secrets?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      properties?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      reconciliation?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      git?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      kustomize?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      diffDiscovery?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      sops?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
      provider?: 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
    };
    hotReload?: { enabled?: boolean; configMapName?: string; configMapNamespace?: string };
  };
  status?: {
    phase?: string;
    description?: string;
    sourceRevision?: string;
    secretsSynced?: number;
    sync?: {
      secrets?: Record<string, { exists: boolean; updateCount?: number }>;
      properties?: Record<string, { exists: boolean; updateCount?: number }>;
      omitted?: number;
    };
    failures?: { name?: string; file?: string; line?: number; message: string }[];
    failureCount?: number;
    warnings?: { name?: string; file?: string; line?: number; message: string }[];
    warningCount?: number;
    drifted?: string[];
    attachments?: { kind: string; namespace: string; name: string }[];
    lastReconcileTime?: string;
    nextReconcileTime?: string;
    decryptionStatus?: string;
    lastDecryptionAttempt?: string;
    lastDecryptionError?: string;
    sopsKeyAvailable?: boolean;
    sopsKeySecretName?: string;
    sopsKeyNamespace?: string;
    sopsKeyLastChecked?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SecretManagerConfig: Kind<SecretManagerConfig> = {
  apiVersion: 'secret-management.octopilot.io/v1beta1',
  kind: 'SecretManagerConfig',
  plural: 'secretmanagerconfigs',
  namespaced: true,
};

export interface SignalProcessing extends KubeObject {
  spec: {
    remediationRequestRef: { name: string; apiVersion?: string; kind?: string; namespace?: string; uid?: string };
    signal: {
      fingerprint: string;
      name: string;
      type: string;
      source?: string;
      severity: string;
      targetType: 'kubernetes' | 'aws' | 'azure' | 'gcp' | 'datadog';
      targetResource: { apiVersion?: string; kind: string; name: string; namespace?: string };
      receivedTime: string;
      firingTime?: string;
      labels?: Record<string, string>;
      annotations?: Record<string, string>;
      providerData?: string;
      clusterID?: string;
    };
    enrichmentConfig?: {
      enableClusterState?: boolean;
      enableMetrics?: boolean;
      enableHistorical?: boolean;
      timeout?: string;
    };
    timesOutAt?: string;
  };
  status?: {
    phase?: 'Pending' | 'Enriching' | 'Classifying' | 'Categorizing' | 'Completed' | 'Failed';
    startTime?: string;
    completionTime?: string;
    kubernetesContext?: {
      namespace?: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
      workload?: { kind: string; name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
      ownerChain?: { namespace?: string; kind: string; name: string; api_version?: string }[];
      detectedLabels?: {
        gitOpsManaged?: boolean;
        gitOpsTool?: string;
        helmManaged?: boolean;
        pdbProtected?: boolean;
        hpaEnabled?: boolean;
        stateful?: boolean;
        networkIsolated?: boolean;
        serviceMesh?: string;
        resourceQuotaConstrained?: boolean;
        failedDetections?: string[];
      };
      customLabels?: Record<string, string[]>;
      degradedMode?: boolean;
      clusterID?: string;
      cluster?: { labels?: Record<string, string> };
    };
    environmentClassification?: {
      environment: 'Production' | 'Staging' | 'Development' | 'Test' | 'Unknown';
      source: string;
      classifiedAt: string;
    };
    priorityAssignment?: {
      priority: 'P0' | 'P1' | 'P2' | 'P3';
      source: string;
      policyName?: string;
      assignedAt: string;
    };
    businessClassification?: {
      businessUnit?: string;
      serviceOwner?: string;
      criticality?: 'Critical' | 'High' | 'Medium' | 'Low';
      slaRequirement?: 'Platinum' | 'Gold' | 'Silver' | 'Bronze';
    };
    signalClassification?: {
      severity?: 'critical' | 'high' | 'warning' | 'info' | 'unknown';
      policyHash?: string;
      clusterClassification?: string;
      signalMode?: 'reactive' | 'proactive';
      signalName?: string;
      sourceSignalName?: string;
    };
    failureInfo?: { error?: string; consecutiveFailures?: number; lastFailureTime?: string };
    history?: {
      time: string;
      phase: 'Pending' | 'Enriching' | 'Classifying' | 'Categorizing' | 'Completed' | 'Failed';
      error?: string;
    }[];
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SignalProcessing: Kind<SignalProcessing> = {
  apiVersion: 'kubernaut.ai/v1alpha1',
  kind: 'SignalProcessing',
  plural: 'signalprocessings',
  namespaced: true,
};

export interface SupabaseInstance extends KubeObject {
  spec: {
    projectName: string;
    ingressClass?: string;
    ingressDomain?: string;
    chartVersion?: string;
    paused?: boolean;
    deletionPolicy?: 'Delete' | 'Retain';
    exportCredentialsTo?: string[];
    ingress?: {
      enabled?: boolean;
      apiHost?: string;
      studioHost?: string;
      annotations?: Record<string, string>;
      tls?: boolean;
      issuer?: string;
      tlsSecretName?: string;
    };
    keys?: {
      secretRef?: { name: string };
      rotate?: { jwtSecret?: number; databasePassword?: number; dashboardPassword?: number; apiKeys?: number };
      asymmetric?: boolean;
      replaceLost?: boolean;
      exportJwtSecret?: boolean;
    };
    adopt?: { release?: string; namespace?: string; retainedData?: boolean; discardVaultKey?: boolean };
    backup?: {
      schedule?: string;
      timeZone?: string;
      suspend?: boolean;
      retention?: { count?: number; maxAgeDays?: number };
      beforeUpdate?: boolean;
      finalBackup?: boolean;
      volume?: { size?: string | number; storageClassName?: string };
      s3?: {
        bucket: string;
        region?: string;
        endpoint?: string;
        accessKeyIdSecretRef: { name: string; key: string };
        secretAccessKeySecretRef: { name: string; key: string };
        prefix?: string;
      };
      archive?: { enabled?: boolean; retentionDays?: number; intervalHours?: number; fullEveryDays?: number };
      encryptionKeySecretRef?: { name: string; key: string };
    };
    migrations?: {
      sourceRef: { kind: 'GitRepository' | 'OCIRepository' | 'Bucket'; name: string; namespace?: string };
      path?: string;
      includeAll?: boolean;
    };
    namespaceMetadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
    podMetadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
    database?: {
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      volume?: { size?: string | number; storageClassName?: string };
      allowFrom?: string[];
      replicas?: number;
      synchronous?: boolean;
      parameters?: Record<string, string | number>;
      tls?: { secretRef?: { name: string }; extraNames?: string[] };
      expose?: { sourceRanges: string[]; annotations?: Record<string, string> };
      promote?: { member: number; force?: boolean };
      restoreFrom?: {
        instance?: string;
        time?: string;
        schemaOnly?: boolean;
        backup?: string;
        s3?: {
          bucket: string;
          region?: string;
          endpoint?: string;
          accessKeyIdSecretRef: { name: string; key: string };
          secretAccessKeySecretRef: { name: string; key: string };
          path: string;
        };
        volume?: { claim: string; path: string };
        urlSecretRef?: { name: string; key: string };
        encryptionKeySecretRef?: { name: string; key: string };
      };
      external?: {
        host: string;
        port?: number;
        database?: string;
        sslMode?: 'disable' | 'require' | 'verify-full';
        caSecretRef?: { name: string; key: string };
        username: string;
        passwordSecretRef: { name: string; key: string };
      };
    };
    gateway?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      trustedProxies?: string[];
    };
    auth?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      siteUrl?: string;
      redirectUrls?: string[];
      disableSignup?: boolean;
      autoConfirm?: boolean;
      jwtExpirySeconds?: number;
      smtp?: {
        host: string;
        port?: number;
        username?: string;
        passwordSecretRef?: { name: string; key: string };
        senderEmail: string;
        senderName?: string;
      };
      providers?: { name: string; clientId: string; clientSecretRef: { name: string; key: string }; url?: string }[];
    };
    rest?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      schemas?: string[];
      maxRows?: number;
    };
    realtime?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
    };
    storage?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      volume?: { size?: string | number; storageClassName?: string };
      fileSizeLimitBytes?: number;
      s3?: {
        bucket: string;
        region?: string;
        endpoint?: string;
        accessKeyIdSecretRef: { name: string; key: string };
        secretAccessKeySecretRef: { name: string; key: string };
        forcePathStyle?: boolean;
      };
    };
    imgproxy?: {
      enabled?: boolean;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
    };
    meta?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
    };
    studio?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      volume?: { size?: string | number; storageClassName?: string };
    };
    functions?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      verifyJwt?: boolean;
      sources?: { name: string; configMapRef: { name: string } }[];
    };
    pooler?: {
      enabled?: boolean;
      replicas?: number;
      image?: string;
      resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
      placement?: {
        nodeSelector?: Record<string, string>;
        tolerations?: {
          key?: string;
          operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
          value?: string;
          effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
          tolerationSeconds?: number;
        }[];
        affinity?: Record<string, unknown>;
        topologySpreadConstraints?: {
          maxSkew?: number;
          topologyKey?: string;
          whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
        }[];
        priorityClassName?: string;
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
    };
  };
  status?: {
    phase?:
      | 'Pending'
      | 'Provisioning'
      | 'ProvisioningInProgress'
      | 'Running'
      | 'Paused'
      | 'Deleting'
      | 'DeletingInProgress'
      | 'Failed';
    lastTransitionTime?: string;
    firstRunningTime?: string;
    errorMessage?: string;
    namespace?: string;
    apiUrl?: string;
    studioUrl?: string;
    endpoints?: { hostname: string; targets: string[] }[];
    credentialsSecretRef?: { namespace: string; name: string };
    exportedKeys?: string[];
    credentialsVersion?: string;
    rotations?: { jwtSecret?: number; databasePassword?: number; dashboardPassword?: number; apiKeys?: number };
    adopted?: {
      release: string;
      postgresImage?: string;
      volumes: {
        database?: { claim: string; subPath?: string };
        databaseConfig?: { claim: string; subPath?: string };
        storage?: { claim: string; subPath?: string };
        studio?: { claim: string; subPath?: string };
        functions?: { claim: string; subPath?: string };
      };
      storageEnv: Record<string, string>;
      settings: {
        auth: {
          siteUrl?: string;
          redirectUrls?: string[];
          disableSignup?: boolean;
          autoConfirm?: boolean;
          jwtExpirySeconds?: number;
        };
        rest: { schemas?: string[]; maxRows?: number };
        functions: { verifyJwt?: boolean };
      };
    };
    chartVersion?: string;
    database?: {
      chartVersion: string;
      image: string;
      engine?: 'Patroni';
      primary: number;
      memberNumbers: number[];
      removedNumbers?: number[];
      unverified?: number[];
      keptClaims?: string[];
      dataGeneration?: number;
      fills?: number;
      systemIdentifier?: string;
      hasServed?: boolean;
      closing?: boolean;
      promoting?: number;
      promotion?: { member: number; force: boolean; failed?: boolean };
      switchoverFailedAt?: string;
      update?: { chartVersion: string; image: string; backup: string; members: number[] };
      upgrade?: { chartVersion: string; image: string; backup: string; error?: string };
      lastRestore?: {
        id: string;
        phase: 'Running' | 'Completed' | 'Failed';
        stoppedAt?: string;
        error?: string;
        skipped?: string[];
      };
      restore?: {
        location: string;
        postgresVersion: string;
        plan?: {
          secret: string;
          backup: string;
          postgresVersion: string;
          systemIdentifier: string;
          timeline: number;
          time?: string;
          lastSegment: string;
          isComplete: boolean;
          isCopy: boolean;
          schemaOnly?: boolean;
        };
        completed: boolean;
        skipped?: string[];
        files?: { archive: string; tag: string };
        hosts?: { api: string; studio: string };
      };
      phase?: string;
      recoverableFrom?: string;
      members?: {
        name: string;
        role: 'primary' | 'replica';
        state:
          | 'Starting'
          | 'Ready'
          | 'Streaming'
          | 'CatchingUp'
          | 'Ahead'
          | 'Restoring'
          | 'Stopped'
          | 'Failing'
          | 'DataLost'
          | 'Unknown';
        version?: string;
      }[];
    };
    backup?: {
      lastScheduleTime?: string;
      lastCompleted?: string;
      files?: { snapshotTime?: string; attemptTime: string; error?: string };
      restoredFiles?: { id: string; missing?: number; examples?: string[]; error?: string };
    };
    migrations?: {
      revision?: string;
      phase?: 'Applied' | 'Failed' | 'Blocked' | 'Held';
      reason?: string;
      message?: string;
      failedFile?: string;
      latest?: string;
      warnings?: { reason: string; message: string }[];
      seed: 'Pending' | 'Done' | 'None';
      functions?: string[];
      functionSecrets?: string[];
      observed?: { inputs: string; files?: string; request?: string; restore?: string; isHeld?: boolean };
    };
    helmReleaseName?: string;
    provisioningJobName?: string;
    cleanupJobName?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SupabaseInstance: Kind<SupabaseInstance> = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseInstance',
  plural: 'supabaseinstances',
  namespaced: false,
};

const SupabaseDatabase: Kind = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseDatabase',
  plural: 'supabasedatabases',
  namespaced: false,
};

export interface SupabaseBackup extends KubeObject {
  spec: { instanceRef: { name: string; uid?: string }; deletionPolicy?: 'Delete' | 'Retain' };
  status?: {
    phase?: 'Pending' | 'Running' | 'Completed' | 'Failed';
    errorMessage?: string;
    instanceUid?: string;
    projectName?: string;
    startTime?: string;
    completionTime?: string;
    sizeBytes?: number;
    checksum?: string;
    encrypted?: boolean;
    keyId?: string;
    postgresVersion?: string;
    leftOut?: { count: number; tables: string[] };
    files?: { archive?: string; error?: string };
    location?: string;
    store?: { namespace: string; claim?: string; secret?: string; bucket?: string; path: string };
    copyRemoved?: boolean;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SupabaseBackup: Kind<SupabaseBackup> = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseBackup',
  plural: 'supabasebackups',
  namespaced: false,
};

const SupabaseArchive: Kind = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseArchive',
  plural: 'supabasearchives',
  namespaced: false,
};

export interface SupabaseRestore extends KubeObject {
  spec: {
    instanceRef?: { name: string };
    projectRef?: { name: string };
    time?: string;
    backup?: string;
    encryptionKeySecretRef?: { name: string; key: string };
    force?: boolean;
  };
  status?: {
    phase?: 'Pending' | 'Restoring' | 'Completed' | 'Failed';
    errorMessage?: string;
    instanceUid?: string;
    startTime?: string;
    replacedTime?: string;
    completionTime?: string;
    backupName?: string;
    plan?: {
      secret: string;
      backup: string;
      postgresVersion: string;
      systemIdentifier: string;
      timeline: number;
      time?: string;
      lastSegment: string;
      isComplete: boolean;
      isCopy: boolean;
      schemaOnly?: boolean;
    };
    securedIn?: 'Archive' | 'Backup' | 'Nothing';
    undo?: { time?: string; backup?: string };
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SupabaseRestore: Kind<SupabaseRestore> = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseRestore',
  plural: 'supabaserestores',
  namespaced: true,
};

export interface SupabaseClass extends KubeObject {
  spec: {
    namespaceSelector?: {
      matchLabels?: Record<string, string>;
      matchExpressions?: { key: string; operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist'; values?: string[] }[];
    };
    instance?: {
      ingressClass?: string;
      ingressDomain?: string;
      chartVersion?: string;
      exportCredentialsTo?: string[];
      ingress?: {
        enabled?: boolean;
        annotations?: Record<string, string>;
        tls?: boolean;
        issuer?: string;
        tlsSecretName?: string;
      };
      backup?: {
        schedule?: string;
        timeZone?: string;
        suspend?: boolean;
        retention?: { count?: number; maxAgeDays?: number };
        beforeUpdate?: boolean;
        finalBackup?: boolean;
        volume?: { size?: string | number; storageClassName?: string };
        s3?: {
          bucket: string;
          region?: string;
          endpoint?: string;
          accessKeyIdSecretRef: { name: string; key: string };
          secretAccessKeySecretRef: { name: string; key: string };
          prefix?: string;
        };
        archive?: { enabled?: boolean; retentionDays?: number; intervalHours?: number; fullEveryDays?: number };
        encryptionKeySecretRef?: { name: string; key: string };
      };
      namespaceMetadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
      podMetadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
      database?: {
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        volume?: { size?: string | number; storageClassName?: string };
        allowFrom?: string[];
        replicas?: number;
        synchronous?: boolean;
        parameters?: Record<string, string | number>;
        expose?: { sourceRanges: string[]; annotations?: Record<string, string> };
      };
      gateway?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        trustedProxies?: string[];
      };
      auth?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        siteUrl?: string;
        redirectUrls?: string[];
        disableSignup?: boolean;
        autoConfirm?: boolean;
        jwtExpirySeconds?: number;
        smtp?: {
          host: string;
          port?: number;
          username?: string;
          passwordSecretRef?: { name: string; key: string };
          senderEmail: string;
          senderName?: string;
        };
        providers?: { name: string; clientId: string; clientSecretRef: { name: string; key: string }; url?: string }[];
      };
      rest?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        schemas?: string[];
        maxRows?: number;
      };
      realtime?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
      };
      storage?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        volume?: { size?: string | number; storageClassName?: string };
        fileSizeLimitBytes?: number;
      };
      imgproxy?: {
        enabled?: boolean;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
      };
      meta?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
      };
      studio?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        volume?: { size?: string | number; storageClassName?: string };
      };
      functions?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
        verifyJwt?: boolean;
        sources?: { name: string; configMapRef: { name: string } }[];
      };
      pooler?: {
        enabled?: boolean;
        replicas?: number;
        image?: string;
        resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
        placement?: {
          nodeSelector?: Record<string, string>;
          tolerations?: {
            key?: string;
            operator?: '' | 'Equal' | 'Exists' | 'Gt' | 'Lt';
            value?: string;
            effect?: '' | 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
            tolerationSeconds?: number;
          }[];
          affinity?: Record<string, unknown>;
          topologySpreadConstraints?: {
            maxSkew?: number;
            topologyKey?: string;
            whenUnsatisfiable?: 'DoNotSchedule' | 'ScheduleAnyway';
          }[];
          priorityClassName?: string;
        };
        env?: {
          name: string;
          value?: string;
          valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
        }[];
      };
    };
    limits?: {
      projectsPerNamespace?: number;
      databaseReplicas?: number;
      serviceReplicas?: number;
      volumeSize?: string | number;
      cpu?: string | number;
      memory?: string | number;
      backupsPerNamespace?: number;
      domains?: string[];
    };
  };
  status?: {
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SupabaseClass: Kind<SupabaseClass> = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseClass',
  plural: 'supabaseclasses',
  namespaced: false,
};

export interface SupabaseProject extends KubeObject {
  spec: {
    className?: string;
    paused?: boolean;
    expiresAfter?: string;
    cloneFrom?: {
      project: string;
      time?: string;
      schemaOnly?: boolean;
      sendMail?: boolean;
      fireWebhooks?: boolean;
      runCronJobs?: boolean;
    };
    migrations?: {
      sourceRef: { kind: 'GitRepository' | 'OCIRepository' | 'Bucket'; name: string };
      path?: string;
      includeAll?: boolean;
    };
    ingress?: { apiHost?: string; studioHost?: string };
    keys?: { rotate?: { jwtSecret?: number; databasePassword?: number; dashboardPassword?: number; apiKeys?: number } };
    backup?: {
      schedule?: string;
      timeZone?: string;
      suspend?: boolean;
      retention?: { count?: number; maxAgeDays?: number };
      finalBackup?: boolean;
    };
    database?: {
      replicas?: number;
      synchronous?: boolean;
      parameters?: Record<string, string | number>;
      promote?: { member: number; force?: boolean };
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
      volume?: { size?: string | number };
      restoreFrom?: { backup: string };
    };
    auth?: {
      enabled?: boolean;
      replicas?: number;
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
      siteUrl?: string;
      redirectUrls?: string[];
      disableSignup?: boolean;
      autoConfirm?: boolean;
      jwtExpirySeconds?: number;
      smtp?: {
        host: string;
        port?: number;
        username?: string;
        passwordSecretRef?: { name: string; key: string };
        senderEmail: string;
        senderName?: string;
      };
      providers?: { name: string; clientId: string; clientSecretRef: { name: string; key: string }; url?: string }[];
    };
    rest?: {
      enabled?: boolean;
      replicas?: number;
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
      schemas?: string[];
      maxRows?: number;
    };
    realtime?: {
      enabled?: boolean;
      replicas?: number;
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
    };
    storage?: {
      enabled?: boolean;
      replicas?: number;
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
      volume?: { size?: string | number };
      fileSizeLimitBytes?: number;
      s3?: {
        bucket: string;
        region?: string;
        endpoint?: string;
        accessKeyIdSecretRef: { name: string; key: string };
        secretAccessKeySecretRef: { name: string; key: string };
        forcePathStyle?: boolean;
      };
    };
    functions?: {
      enabled?: boolean;
      replicas?: number;
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
      env?: {
        name: string;
        value?: string;
        valueFrom?: { secretKeyRef?: { name: string; key: string }; configMapKeyRef?: { name: string; key: string } };
      }[];
      verifyJwt?: boolean;
      sources?: { name: string; configMapRef: { name: string } }[];
    };
    studio?: { enabled?: boolean };
    pooler?: {
      enabled?: boolean;
      replicas?: number;
      resources?: {
        requests?: { cpu?: string | number; memory?: string | number };
        limits?: { cpu?: string | number; memory?: string | number };
      };
    };
  };
  status?: {
    phase?:
      | 'Pending'
      | 'Provisioning'
      | 'ProvisioningInProgress'
      | 'Running'
      | 'Paused'
      | 'Deleting'
      | 'DeletingInProgress'
      | 'Failed';
    instanceName?: string;
    namespace?: string;
    secretName?: string;
    apiUrl?: string;
    studioUrl?: string;
    expiresAt?: string;
    limits?: {
      projectsPerNamespace?: number;
      databaseReplicas?: number;
      serviceReplicas?: number;
      volumeSize?: string | number;
      cpu?: string | number;
      memory?: string | number;
      backupsPerNamespace?: number;
      domains?: string[];
    };
    database?: {
      phase?: string;
      recoverableFrom?: string;
      volumeSize?: string;
      members?: {
        name: string;
        role: 'primary' | 'replica';
        state:
          | 'Starting'
          | 'Ready'
          | 'Streaming'
          | 'CatchingUp'
          | 'Ahead'
          | 'Restoring'
          | 'Stopped'
          | 'Failing'
          | 'DataLost'
          | 'Unknown';
        version?: string;
      }[];
      promotion?: { member: number; force: boolean; failed?: boolean };
    };
    backup?: { lastCompleted?: string; finalBackup?: boolean };
    migrations?: {
      revision?: string;
      phase?: 'Applied' | 'Failed' | 'Blocked' | 'Held';
      reason?: string;
      message?: string;
      failedFile?: string;
      latest?: string;
      warnings?: { reason: string; message: string }[];
      seed: 'Pending' | 'Done' | 'None';
      functions?: string[];
    };
    rotations?: { jwtSecret?: number; databasePassword?: number; dashboardPassword?: number; apiKeys?: number };
    resumed?: ('webhooks' | 'cron')[];
    credentialsSecretRef?: { namespace: string; name: string };
    exportedKeys?: string[];
    credentialsVersion?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SupabaseProject: Kind<SupabaseProject> = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseProject',
  plural: 'supabaseprojects',
  namespaced: true,
};

export interface SupabaseProjectBackup extends KubeObject {
  spec: { projectRef: { name: string } };
  status?: {
    phase?: 'Pending' | 'Running' | 'Completed' | 'Failed';
    errorMessage?: string;
    startTime?: string;
    completionTime?: string;
    sizeBytes?: number;
    postgresVersion?: string;
    leftOut?: { count: number; tables: string[] };
    backupName?: string;
    trigger?: string;
    conditions?: {
      type: string;
      status: 'True' | 'False' | 'Unknown';
      reason?: string;
      message?: string;
      lastTransitionTime?: string;
      observedGeneration?: number;
    }[];
    observedGeneration?: number;
    lastHandledReconcileAt?: string;
  };
}
export const SupabaseProjectBackup: Kind<SupabaseProjectBackup> = {
  apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
  kind: 'SupabaseProjectBackup',
  plural: 'supabaseprojectbackups',
  namespaced: true,
};

export const trimtabKinds: Kind[] = [
  ClusterBind9Provider,
  Bind9Cluster,
  Bind9Instance,
  DNSZone,
  ARecord,
  AAAARecord,
  CNAMERecord,
  MXRecord,
  NSRecord,
  TXTRecord,
  SRVRecord,
  CAARecord,
  PTRRecord,
  DNSRecord,
  SecretManagerConfig,
  SignalProcessing,
  SupabaseInstance,
  SupabaseDatabase,
  SupabaseBackup,
  SupabaseArchive,
  SupabaseRestore,
  SupabaseClass,
  SupabaseProject,
  SupabaseProjectBackup,
];
