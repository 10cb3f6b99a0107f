apiVersion: v2
name: signal-controller
description: Classifies alerts and the other controllers' failures
version: 0.2.0
appVersion: 0.2.0
