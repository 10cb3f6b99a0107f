apiVersion: v2
name: secret-sync-controller
description: Secrets from Git into secret stores
version: 0.2.0
appVersion: 0.2.0
