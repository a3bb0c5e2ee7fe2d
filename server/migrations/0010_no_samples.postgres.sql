-- As before, for the tables that are new.
ALTER TABLE subscriptions ALTER COLUMN endpoint SET STATISTICS 0;
ALTER TABLE subscriptions ALTER COLUMN key SET STATISTICS 0;
ALTER TABLE subscriptions ALTER COLUMN auth SET STATISTICS 0;
ALTER TABLE packs ALTER COLUMN lines SET STATISTICS 0;
