apiVersion: v2
name: supabase-operator
description: Supabase projects
version: 0.2.0
appVersion: 0.2.0
