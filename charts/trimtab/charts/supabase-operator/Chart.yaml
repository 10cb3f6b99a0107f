apiVersion: v2
name: supabase-operator
description: Supabase projects
version: 0.1.0
appVersion: 0.1.0
