apiVersion: v2
name: dns-zone-controller
description: BIND 9 servers, zones and records
version: 0.1.0
appVersion: 0.1.0
