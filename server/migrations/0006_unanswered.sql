-- A question that a character had no answer to is kept with the texts that were not understood.
ALTER TABLE misunderstood ADD COLUMN asked_of TEXT;
