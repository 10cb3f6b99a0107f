apiVersion: v2
name: redis
description: Carries events between the controllers, and stores nothing that matters
version: 0.2.0
appVersion: 8.8.0
