apiVersion: v2
name: signal-controller
description: Classifies alerts and the other controllers' failures
version: 0.1.0
appVersion: 0.1.0
