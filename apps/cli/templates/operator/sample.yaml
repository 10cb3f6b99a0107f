apiVersion: example.com/v1alpha1
kind: Widget
metadata:
  name: sample
spec:
  message: Hello, {who}!
  values:
    who: Ada
