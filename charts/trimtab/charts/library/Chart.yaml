apiVersion: v2
name: library
description: Templates that the other charts share
version: 0.2.0
type: library
