-- As before, for the tables that are new.
ALTER TABLE subscriptions ALTER COLUMN endpoint SET STATISTICS 0;
ALTER TABLE subscriptions ALTER COLUMN p256dh SET STATISTICS 0;
ALTER TABLE subscriptions ALTER COLUMN auth SET STATISTICS 0;
