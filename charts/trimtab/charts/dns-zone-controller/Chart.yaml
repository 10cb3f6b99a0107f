apiVersion: v2
name: dns-zone-controller
description: BIND 9 servers, zones and records
version: 0.2.0
appVersion: 0.2.0
