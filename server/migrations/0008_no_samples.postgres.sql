-- As before, for the tables that are new, and for `facts`, which now holds the gateway's secrets.
ALTER TABLE parties ALTER COLUMN teacher SET STATISTICS 0;
ALTER TABLE members ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE keepsakes ALTER COLUMN body SET STATISTICS 0;
ALTER TABLE facts ALTER COLUMN body SET STATISTICS 0;
