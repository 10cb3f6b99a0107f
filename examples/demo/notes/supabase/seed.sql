insert into notes (body) values ('Hello from the seed');
