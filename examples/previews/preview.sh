#!/usr/bin/env bash
# Gives a pull request a preview of a project, or removes it. It needs only `edit` in kubectl's current namespace.
#   preview.sh up|down PROJECT NUMBER
# The preview follows the repository of the project's own GitRepository, at the pull request's head.
set -euo pipefail
action=$1 project=$2 number=$3
[[ $number =~ ^[0-9]+$ ]] || { echo "$number is not the number of a pull request." >&2; exit 1; }
name=$project-pr-$number

if [ "$action" = down ]; then
  kubectl delete --ignore-not-found "supabaseproject/$name" "gitrepository/$name"
  exit
fi

migrations=$(kubectl get supabaseproject "$project" --output 'jsonpath={.spec.migrations}')
repository=$(kubectl get supabaseproject "$project" --output 'jsonpath={.spec.migrations.sourceRef.name}')
spec=$(kubectl get gitrepository "$repository" --output 'jsonpath={.spec}')

# Each manifest begins as the project's own, and the patch makes it the preview's.
apply() { kubectl patch --local --filename - --type merge --patch "$1" --output json | kubectl apply --filename - >&2; }

apply "spec: {ref: {name: refs/pull/$number/head, commit: null}}" <<END
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: $name}
spec: $spec
END

# A branch may lack migrations that were merged after it began, and which the clone has. includeAll allows for that.
apply "spec: {migrations: {sourceRef: {name: $name}, includeAll: true}}" <<END
apiVersion: supacontrol.qubitquilt.com/v1alpha1
kind: SupabaseProject
metadata: {name: $name}
spec:
  className: $(kubectl get supabaseproject "$project" --output 'jsonpath={.spec.className}')
  cloneFrom: {project: $project}
  expiresAfter: 72h
  backup: {suspend: true, finalBackup: false}
  migrations: $migrations
END

kubectl wait "supabaseproject/$name" --for=condition=Ready --timeout=15m >&2 || {
  kubectl get supabaseproject "$name" --output 'jsonpath={.status.conditions[?(@.type=="Ready")].message}{"\n"}' >&2
  exit 1
}
kubectl get supabaseproject "$name" --output 'jsonpath={.status.apiUrl}{"\n"}'
