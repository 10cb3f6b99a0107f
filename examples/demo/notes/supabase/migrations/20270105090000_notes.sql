create table notes (
  id bigint generated always as identity primary key,
  author uuid references auth.users default auth.uid(),
  body text not null
);
alter table notes enable row level security;
create policy "authors manage their notes" on notes using (author = auth.uid());
