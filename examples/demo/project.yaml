# A team's project, whose table and first row come from notes/supabase. Its keys arrive in the Secret notes-supabase.
apiVersion: supacontrol.qubitquilt.com/v1alpha1
kind: SupabaseProject
metadata: { name: notes, namespace: team-shop }
spec:
  migrations:
    sourceRef: { kind: GitRepository, name: examples }
    path: demo/notes/supabase
