apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crd.yaml
  - rbac.yaml
  - operator.yaml
images:
  - name: widget-operator
    # Where you pushed the image, such as registry.example.org/widget-operator.
    newName: widget-operator
    newTag: 0.1.0
