apiVersion: v2
name: console
description: The web console, which acts as its user
version: 0.2.0
appVersion: 0.2.0
